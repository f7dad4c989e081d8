package dev.sluice.jdbc.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.Scope;
import dev.sluice.jdbc.engine.Engine;
import dev.sluice.jdbc.engine.Location;
import dev.sluice.jdbc.internal.connection.Source;
import dev.sluice.jdbc.internal.engine.Engines;
import dev.sluice.jdbc.internal.query.Database;
import dev.sluice.jdbc.internal.query.Databases;
import dev.sluice.jdbc.internal.semantics.Glossary;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Schema;
import dev.sluice.tool.Tool;
import dev.sluice.tool.ToolProvider;
import dev.sluice.tool.ToolSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each query in {@code rewrites.sql} is sent as that file says, and the engine takes it. */
class ExpectedRewritesTest {
    private static final String SCHEMA = """
            CREATE TABLE customers (id INTEGER PRIMARY KEY, tenant_id INTEGER, name VARCHAR(40));
            CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER, placed DATE, note VARCHAR(40));
            CREATE TABLE staff (id INTEGER PRIMARY KEY, phone VARCHAR(40), pin INTEGER);
            CREATE TABLE wages (id INTEGER PRIMARY KEY, salary INTEGER);
            CREATE INDEX by_name ON customers (name);
            CREATE INDEX by_salary ON wages (salary);
            CREATE TABLE products (id INTEGER PRIMARY KEY);
            CREATE TABLE tokens (id INTEGER PRIMARY KEY);
            CREATE VIEW callable AS SELECT id, substr(phone, 1, 3) AS phone FROM staff WHERE pin > 0;
            """;
    private static final Policy POLICY = Policy.open()
            .rows("customers", "tenant_id = :tenant")
            .rows("orders", "customer_id IN (SELECT id FROM customers WHERE tenant_id = :tenant)")
            .mask("staff.phone", Mask.REDACT)
            .hideColumns("staff.pin", "wages.salary")
            .hideTables("tokens")
            .trustViews("callable");
    private static final Pattern EXAMPLE =
            Pattern.compile("(?ms)^-- on (\\w+):\\n(.*?)\\n-- is sent as:\\n(.*?)(?:\\n\\n|\\z)");

    static Stream<TestEngine> engines() {
        return Stream.of(TestEngines.POSTGRES, TestEngines.MYSQL, TestEngines.SQLITE, TestEngines.DUCKDB);
    }

    @ParameterizedTest
    @MethodSource("engines")
    void eachQueryIsSentAsTheFileSays(TestEngine engine) throws IOException {
        List<MatchResult> examples;
        try (InputStream file = getClass().getResourceAsStream("rewrites.sql")) {
            examples = EXAMPLE.matcher(new String(file.readAllBytes(), UTF_8))
                    .results()
                    .filter(example -> example.group(1).equals(engine.name()))
                    .toList();
        }
        TestDatabase database = engine.createDatabase(SCHEMA);
        try (Caller caller = Ruled.by(new Rewrites(database), POLICY, Map.of("tenant", 1))) {
            assertThat(examples).isNotEmpty().allSatisfy(example -> {
                String sent = caller.call("rewrite", "sql", example.group(2))
                        .path("sql")
                        .asText();
                assertThat(sent.replace(database.name(), "shop")).isEqualToIgnoringWhitespace(example.group(3));
            });
        }
    }

    /** A tool that runs a query, and answers with the statements that were sent for it. */
    private static final class Rewrites implements ToolProvider, Tool {
        private final Databases databases;

        Rewrites(TestDatabase database) {
            Location location = Location.of(database.url(), Path.of(""));
            Engine engine = Engines.of(location);
            Source source = Source.of("shop", engine, engine.endpoint(location), engine.endpoint(location), 1);
            databases = new Databases(List.of(new Database(
                    source,
                    null,
                    new PolicySettings(Policy.open(), Optional.empty(), Optional.empty(), false),
                    new Glossary(List.of()))));
        }

        @Override
        public ToolSpec spec() {
            return Databases.reader("rewrite")
                    .title("Rewrite")
                    .description("Shows what is sent.")
                    .required("sql", Schema.string())
                    .output(Schema.object().required("sql", Schema.string()))
                    .build();
        }

        @Override
        public boolean isOfferedTo(Scope scope) {
            return true;
        }

        @Override
        public ToolResult call(Call call) {
            String sql = call.arguments().string("sql");
            return databases.chosen(call).read(call, accountDatabase -> {
                AccountView view = accountDatabase.view();
                Query parsed = view.guard().parse(sql);
                ReadyQuery ready =
                        view.resolve(parsed, view.guard().check(parsed, false)).rewrite(Long.MAX_VALUE);
                accountDatabase.rows(sql);
                return ToolResult.of(Map.of(
                        "sql",
                        ready.copies().stream().map(copy -> copy + ";\n").collect(Collectors.joining()) + ready.sql()));
            });
        }

        @Override
        public List<Tool> tools() {
            return List.of(this);
        }

        @Override
        public List<String> connections() {
            return List.of("shop");
        }

        @Override
        public void close() {
            databases.close();
        }
    }
}
