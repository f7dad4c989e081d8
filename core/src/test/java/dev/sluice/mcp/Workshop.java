package dev.sluice.mcp;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.access.Role;
import dev.sluice.audit.AuditRecord;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Effect;
import dev.sluice.tool.Schema;
import dev.sluice.tool.Tool;
import dev.sluice.tool.ToolSpec;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;

/** A Sluice whose tools a test can hold open and watch. */
final class Workshop {
    static final Account ADA = Account.of("ada", "full");
    static final Account BOB = Account.of("bob", "narrow");
    static final int CONCURRENT_CALLS = 2;

    private final BlockingQueue<AuditRecord> trail = new LinkedBlockingQueue<>();
    private final Semaphore entered = new Semaphore(0);
    private final Semaphore released = new Semaphore(0);

    final Sluice sluice = Sluice.builder()
            .tool(Tool.of(spec("echo").optional("values", Schema.map()).build(), Workshop::echo))
            .tool(Tool.of(spec("wait").build(), this::await))
            .tool(Tool.of(spec("report").build(), Workshop::report))
            .role(Role.named("full"))
            .role(Role.named("narrow").withTools("echo"))
            .limits(Limits.defaults().with(Limit.MAX_CONCURRENT_CALLS, CONCURRENT_CALLS))
            .audit(trail::add)
            .build();

    void awaitEntered(int calls) throws InterruptedException {
        assertThat(entered.tryAcquire(calls, 20, SECONDS)).isTrue();
    }

    void release(int calls) {
        released.release(calls);
    }

    /** Waits for the next audit record, and returns its tool and outcome. */
    String nextAudited() throws InterruptedException {
        AuditRecord record = trail.poll(20, SECONDS);
        return record == null ? "nothing" : record.tool() + " " + record.outcome();
    }

    private static ToolSpec.Builder spec(String name) {
        return ToolSpec.builder(name, Effect.READ).description("The " + name + " tool");
    }

    private static ToolResult echo(Call call) {
        Object values = call.arguments().find("values").orElse(Map.of());
        return ToolResult.of(Map.of("account", call.scope().account().name(), "values", values));
    }

    private static ToolResult report(Call call) {
        call.progress("first");
        call.progress("second");
        return ToolResult.of(Map.of("done", true));
    }

    private ToolResult await(Call call) {
        try (Call.Registration stop = call.onStop(released::release)) {
            entered.release();
            released.acquireUninterruptibly();
            call.checkRunning();
            return ToolResult.of(Map.of("done", true));
        }
    }
}
