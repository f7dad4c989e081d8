package dev.sluice.jdbc.internal.snapshot;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.access.Policy;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.engine.Engine;
import dev.sluice.jdbc.engine.Location;
import dev.sluice.jdbc.internal.connection.Source;
import dev.sluice.jdbc.internal.engine.Engines;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.Programs;
import dev.sluice.jdbc.testing.Relay;
import dev.sluice.jdbc.testing.ServerEngine;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.limit.Limits;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Effect;
import dev.sluice.tool.Tool;
import dev.sluice.tool.ToolSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What was known of a catalog a moment ago is never used once it has changed, and costs little while it has not. */
final class FreshnessTest {
    private static final String SHOP = """
            CREATE TABLE customers (id int PRIMARY KEY, tenant int, name varchar(20), secret varchar(20));
            INSERT INTO customers VALUES (1, 1, 'Ada', 'hush'), (2, 2, 'Bo', 'hush');
            """;

    private static final Policy SUPPORT = Policy.open().hideColumns("*.secret?").rows("customers", "tenant = 1");

    static List<TestEngine> enginesWithVersions() {
        return List.of(
                TestEngines.POSTGRES,
                TestEngines.MYSQL,
                TestEngines.MARIADB,
                TestEngines.SQLITE,
                TestEngines.DUCKDB,
                TestEngines.H2,
                TestEngines.H2_IN_MEMORY);
    }

    static List<TestEngine> engines() {
        return List.of(
                TestEngines.POSTGRES,
                TestEngines.MYSQL,
                TestEngines.MARIADB,
                TestEngines.SQLITE,
                TestEngines.H2_IN_MEMORY);
    }

    private static Caller caller(String url, Policy policy) {
        return Caller.of(JdbcConnection.of(url).withPolicy(policy).withPoolSize(1), Limits.defaults());
    }

    @ParameterizedTest
    @MethodSource("engines")
    void seesEachChangeAtTheNextCall(TestEngine engine) {
        TestDatabase database = engine.createDatabase(SHOP);
        try (Caller caller = caller(database.url(), SUPPORT)) {
            caller.refused(ErrorCode.NOT_FOUND, "run_select", "sql", "SELECT * FROM notes");
            assertThat(caller.call("list_tables").toString()).doesNotContain("notes");

            database.execute("CREATE TABLE notes (id int, body varchar(20))", "INSERT INTO notes VALUES (1, 'hush')");
            assertThat(caller.rows("SELECT * FROM notes")).isEqualTo("[[1,\"hush\"]]");
            assertThat(caller.call("list_tables").toString()).contains("notes");
            assertThat(caller.call("describe_table", "table", "notes").toString())
                    .contains("body");

            database.execute("ALTER TABLE notes RENAME COLUMN body TO secret");
            assertThat(caller.rows("SELECT * FROM notes")).isEqualTo("[[1]]");

            database.execute("ALTER TABLE notes ADD COLUMN author int");
            assertThat(caller.call("describe_table", "table", "notes").toString())
                    .contains("author")
                    .doesNotContain("body");

            database.execute("CREATE VIEW shown AS SELECT 0 AS id");
            assertThat(caller.rows("SELECT * FROM shown")).isEqualTo("[[0]]");
            database.execute("DROP VIEW shown", "CREATE VIEW shown AS SELECT id FROM customers");
            caller.refused(ErrorCode.NOT_FOUND, "run_select", "sql", "SELECT * FROM shown");
        }
    }

    @Test
    void aTableThatIsAttachedTakesItsParentsRulesAtOnce() {
        TestDatabase database = TestEngines.POSTGRES.createDatabase("""
                CREATE TABLE sales (tenant int, year int) PARTITION BY LIST (year);
                CREATE TABLE loose AS SELECT * FROM (VALUES (1, 2020), (2, 2020)) given (tenant, year);
                """);
        try (Caller caller = caller(database.url(), Policy.open().rows("sales", "tenant = 1"))) {
            assertThat(caller.rows("SELECT count(*) FROM loose")).isEqualTo("[[2]]");
            database.execute("ALTER TABLE sales ATTACH PARTITION loose FOR VALUES IN (2020)");
            assertThat(caller.result("run_select", "sql", "SELECT count(*) FROM loose")
                            .json())
                    .doesNotContain("[[2]]");
        }
    }

    /** After many calls to a database that nobody writes to, the proof takes its shorter form. */
    @ParameterizedTest
    @ValueSource(ints = {1, 40})
    void aFunctionThatIsReplacedDoesNotRunEvenOnce(int callsBefore) {
        TestDatabase database = TestEngines.POSTGRES.createDatabase(
                "CREATE FUNCTION answer() RETURNS int STABLE LANGUAGE sql AS 'SELECT 42'");
        try (Caller caller = caller(database.url(), Policy.open())) {
            for (int call = 0; call < callsBefore; call++) {
                assertThat(caller.rows("SELECT answer()")).isEqualTo("[[42]]");
            }
            database.execute("CREATE OR REPLACE FUNCTION answer() RETURNS int VOLATILE LANGUAGE sql"
                    + " AS 'SELECT pg_advisory_lock(4242); SELECT 0'");
            caller.refused(ErrorCode.FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT answer()");
            assertThat(database.value("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 4242"))
                    .isEqualTo("0");
        }
    }

    @Test
    void aTableThatIsOldEnoughToCountByItsAgeIsStillSeenToChange() {
        TestDatabase database = TestEngines.MYSQL.createDatabase(
                "SET timestamp = 1700000000",
                SHOP,
                "CREATE TABLE notes (id int, body text); INSERT INTO notes VALUES (1, 'hush')");
        assertThat(database.value(
                        "SELECT YEAR(MAX(create_time)) FROM information_schema.tables WHERE table_schema = DATABASE()"))
                .isEqualTo("2023");
        try (Caller caller = caller(database.url(), SUPPORT)) {
            assertThat(caller.rows("SELECT * FROM notes")).contains("hush");
            database.execute("ALTER TABLE notes RENAME COLUMN body TO secret");
            assertThat(caller.rows("SELECT * FROM notes")).isEqualTo("[[1]]");
            database.execute("ALTER TABLE notes RENAME COLUMN secret TO body");
            assertThat(caller.rows("SELECT * FROM notes")).contains("hush");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 16_382})
    void mySqlPreparesItsProofOnceIfItMayAndSeesChangesEitherWay(int mostPrepared) {
        TestDatabase database = TestEngines.MYSQL.createDatabase(
                SHOP,
                "CREATE TABLE `it's\\` (id int)",
                "CREATE TABLE notes (id int, body text); INSERT INTO notes VALUES (1, 'hush')",
                "SET GLOBAL max_prepared_stmt_count = " + mostPrepared);
        Supplier<List<List<String>>> preparations = () -> database.query("SHOW GLOBAL STATUS LIKE 'Com_prepare_sql'");
        try (Caller caller = caller(database.url(), SUPPORT)) {
            caller.rows("SELECT * FROM notes");
            caller.rows("SELECT * FROM notes");
            List<List<String>> before = preparations.get();
            assertThat(caller.rows("SELECT * FROM notes")).contains("hush");
            assertThat(preparations.get()).isEqualTo(before);
            assertThat(database.value("SELECT COUNT(*) > 0 FROM performance_schema.prepared_statements_instances"
                            + " WHERE sql_text LIKE '%''" + database.name() + "''%'"))
                    .isEqualTo(mostPrepared > 0 ? "1" : "0");

            database.execute("ALTER TABLE notes RENAME COLUMN body TO secret");
            assertThat(caller.rows("SELECT * FROM notes")).isEqualTo("[[1]]");
        } finally {
            database.execute("SET GLOBAL max_prepared_stmt_count = DEFAULT");
        }
    }

    /** A version that cannot be read is no error, so only this shows that each engine's can. */
    @ParameterizedTest
    @MethodSource("enginesWithVersions")
    void aValueIsWorkedOutOnceWhileTheCatalogStands(TestEngine engine) {
        Location location = Location.of(engine.createDatabase(SHOP).url(), Path.of(""));
        Engine driver = Engines.of(location);
        AtomicInteger loads = new AtomicInteger();
        try (Source source = Source.of("shop", driver, driver.endpoint(location), driver.endpoint(location), 1)) {
            Snapshots snapshots = new Snapshots(source);
            Tool keeper = Tool.of(
                    ToolSpec.builder("keep", Effect.READ)
                            .description("Keeps a value")
                            .build(),
                    call -> snapshots.read(call, snapshot -> {
                        snapshot.session().query("SELECT 1", row -> true);
                        return ToolResult.of(Map.of("loads", snapshot.keep("key", loads::incrementAndGet)));
                    }));
            try (Caller caller =
                    new Caller(Sluice.builder().tool(keeper).audit(record -> {}).build(), Account.local())) {
                caller.call("keep");
                JsonNode kept = caller.call("keep");
                assertThat(caller.call("keep")).isEqualTo(kept);
            }
        }
    }

    @Test
    void anotherDatabaseOfTheServerCountsOnceItIsRead() {
        TestDatabase home = TestEngines.MARIADB.createDatabase(SHOP);
        TestDatabase other = TestEngines.MARIADB.createDatabase(
                "CREATE TABLE notes (id int, body text); INSERT INTO notes VALUES (1, 'hush')");
        try (Caller caller = caller(home.url(), SUPPORT.tables("*", other.name() + ".*"))) {
            String sql = "SELECT * FROM " + other.name() + ".notes";
            assertThat(caller.rows(sql)).contains("hush");
            other.execute("ALTER TABLE notes RENAME COLUMN body TO secret");
            assertThat(caller.rows(sql)).isEqualTo("[[1]]");
        }
    }

    @Test
    void listsEveryKeyInAFewRoundTripsAndThenInFewer() throws Exception {
        TestDatabase database = TestEngines.POSTGRES.createDatabase(
                SHOP,
                IntStream.range(0, 150)
                        .mapToObj(n -> "CREATE TABLE t" + n + " (owner int REFERENCES customers, secret text);")
                        .collect(joining()));
        ServerEngine.Address address = TestEngines.POSTGRES.address();
        int port = Programs.freePort();
        try (Relay relay = new Relay(address, port);
                Caller caller = caller(
                        database.url().replace(":" + address.port() + "/", ":" + port + "/"),
                        SUPPORT.rows("t*", "true"))) {
            assertThat(caller.call("list_tables").findValues("references")).hasSize(150);
            assertThat(relay.roundTrips()).isLessThan(30);
            caller.rows("SELECT upper(name) FROM customers WHERE id = 1");

            // Rows and temporary tables are no change to the catalog.
            database.execute(
                    "INSERT INTO customers VALUES (3, 1, 'Cy', '')", "CREATE TEMP TABLE scratch (id int PRIMARY KEY)");
            int before = relay.roundTrips();
            caller.call("list_tables");
            assertThat(caller.rows("SELECT upper(name) FROM customers WHERE id = 3"))
                    .isEqualTo("[[\"CY\"]]");
            assertThat(relay.roundTrips() - before).isLessThanOrEqualTo(3);
        }
    }
}
