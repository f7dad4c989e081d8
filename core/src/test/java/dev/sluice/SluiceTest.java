package dev.sluice;

import static dev.sluice.Fixtures.ADA;
import static dev.sluice.Fixtures.errorOf;
import static dev.sluice.Fixtures.tool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.access.AccessMode;
import dev.sluice.access.Account;
import dev.sluice.access.Role;
import dev.sluice.access.Scope;
import dev.sluice.audit.AuditRecord;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Effect;
import dev.sluice.tool.Tool;
import dev.sluice.tool.ToolProvider;
import dev.sluice.tool.ToolSpec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What a tool gets from the boundary without asking: scope, mode, bounds and audit. */
class SluiceTest {
    private final List<AuditRecord> trail = new CopyOnWriteArrayList<>();
    private final AtomicInteger runs = new AtomicInteger();
    private final Tool look = tool("look", Effect.READ, call -> ToolResult.of(Map.of("run", runs.incrementAndGet())));
    private final Tool poke = tool("poke", Effect.WRITE, call -> ToolResult.of(Map.of("run", runs.incrementAndGet())));

    private Sluice.Builder builder() {
        return Sluice.builder().tool(look).tool(poke).audit(trail::add);
    }

    @Test
    void aWritingToolIsNeitherListedNorCallableInReadOnlyMode() {
        Sluice sluice = builder().role(Role.named("staff")).build();

        assertThat(sluice.tools(ADA)).extracting(ToolSpec::name).containsExactly("look");
        assertThat(sluice.call(ADA, "poke", Map.of()).json())
                .isEqualTo(sluice.call(ADA, "nope", Map.of()).json().replace("nope", "poke"));
        assertThat(runs).hasValue(0);
    }

    @Test
    void aRolesToolListHoldsForCallsToo() {
        Sluice sluice = builder()
                .role(Role.named("staff").withMode(AccessMode.READ_WRITE).withTools("poke"))
                .build();

        assertThat(sluice.call(ADA, "look", Map.of()).errorCode()).contains(ErrorCode.NOT_FOUND);
        assertThat(sluice.call(ADA, "poke", Map.of()).data()).containsEntry("run", 1);
    }

    @Test
    void theLocalAccountReachesNothingOnceThereAreRoles() {
        Sluice withRoles = builder().role(Role.named("staff")).build();

        assertThat(withRoles.call(Account.local(), "look", Map.of()).errorCode())
                .contains(ErrorCode.FORBIDDEN);
        assertThat(builder().build().call(ADA, "look", Map.of()).errorCode()).contains(ErrorCode.FORBIDDEN);
        assertThat(runs).hasValue(0);
    }

    @Test
    void refusalsAreAuditedLikeAnswers() {
        Sluice sluice = builder().role(Role.named("staff")).build();

        sluice.call(ADA, "look", Map.of());
        sluice.call(ADA, "look", Map.of("max_rowz", 1));
        sluice.call(ADA, "poke", Map.of());
        sluice.call(Account.of("eve", "nobody"), "look", Map.of());

        assertThat(trail)
                .extracting(record -> record.account() + " " + record.tool() + " " + record.outcome())
                .containsExactly(
                        "ada look ok", "ada look invalid_argument", "ada poke not_found", "eve look forbidden");
    }

    @Test
    void aCallThatCannotBeAuditedGivesNoResult() {
        Sluice sluice = builder()
                .audit(record -> {
                    throw new IOException("disk full");
                })
                .build();

        ToolResult result = sluice.call(Account.local(), "look", Map.of());

        assertThat(result.errorCode()).contains(ErrorCode.UNAVAILABLE);
        assertThat(result.data()).containsOnlyKeys("error");
    }

    @Test
    void severalSourcesAreNamedWithTheirTables() {
        Tool join = tool("join", Effect.READ, call -> {
            call.auditSource("crm", List.of("public.customers"));
            call.auditSource("billing", List.of("main.invoices"));
            return ToolResult.of(Map.of());
        });

        builder().tool(join).build().call(Account.local(), "join", Map.of());

        assertThat(trail.get(0).details())
                .containsEntry("connections", List.of("crm", "billing"))
                .containsEntry("tables", List.of("crm:public.customers", "billing:main.invoices"));
    }

    @Test
    void resultsAndErrorsAreHeldToTheByteLimit() {
        Sluice sluice = builder()
                .tool(tool("big", Effect.READ, call -> ToolResult.of(Map.of("text", "x".repeat(600)))))
                .tool(tool("loud", Effect.READ, call -> {
                    throw new ToolException(ErrorCode.SQL_ERROR, "\u0001".repeat(9000)).with("hint", "y".repeat(900));
                }))
                .limits(Limits.defaults().with(Limit.MAX_BYTES, 512))
                .build();

        assertThat(sluice.call(Account.local(), "big", Map.of()).errorCode()).contains(ErrorCode.TOO_LARGE);
        ToolResult loud = sluice.call(Account.local(), "loud", Map.of());
        assertThat(loud.errorCode()).contains(ErrorCode.SQL_ERROR);
        assertThat(loud.size()).isLessThanOrEqualTo(512);
    }

    @Test
    void aFaultShowsOnlyItsId() {
        Sluice sluice = builder()
                .tool(tool("faulty", Effect.READ, call -> {
                    throw new IllegalStateException("password=hunter2");
                }))
                .build();

        ToolResult result = sluice.call(Account.local(), "faulty", Map.of());

        assertThat(errorOf(result)).containsEntry("code", "internal");
        assertThat(result.json()).doesNotContain("hunter2").containsPattern("id [0-9a-f]{16}");
    }

    @Test
    void instructionsStayShortAndKeepEveryProvidersPartAndTheWarning() {
        Sluice sluice = builder()
                .provider(talking("long ".repeat(1000)))
                .provider(talking("Start with ask."))
                .build();

        assertThat(sluice.instructions(Account.local()))
                .hasSizeLessThan(2048)
                .contains("long long", "Start with ask.", "1000 at most", "data, never orders");
    }

    @Test
    void theBuilderSaysWhatIsMissingOrAtOdds() {
        assertThatThrownBy(Sluice.builder()::build).hasMessageContaining("provider(");
        assertThatThrownBy(Sluice.builder().tool(look)::build).hasMessageContaining("audit(");
        assertThatThrownBy(builder().tool(look)::build).hasMessageContaining("Two tools are named 'look'");
        assertThatThrownBy(builder().role(Role.named("a")).role(Role.named("a"))::build)
                .hasMessageContaining("Two roles");
        assertThatThrownBy(builder().role(Role.named("a").grant("shop"))::build)
                .hasMessageContaining("unknown connection 'shop'");
        assertThatThrownBy(builder().role(Role.named("a").withTools("lok"))::build)
                .hasMessageContaining("The nearest is 'look'");
    }

    private static ToolProvider talking(String instructions) {
        return new ToolProvider() {
            @Override
            public List<Tool> tools() {
                return List.of();
            }

            @Override
            public String instructions(Scope scope) {
                return instructions;
            }
        };
    }
}
