package dev.sluice.jdbc.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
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
}
