package dev.sluice.jdbc;

import static dev.sluice.jdbc.testing.TestEngines.TRINO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.Role;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.result.ErrorCode;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The guard and policy on Trino. Answers under policy are held against a copy that lacks what is hidden. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class TrinoPolicyTest {
    private static final String SECRET = "a-secret-of-at-least-thirty-two-characters";

    private static final Policy SUPPORT = Policy.open()
            .hideTables("tokens", "tpch.*.customer")
            .hideColumns("people.ssn")
            .mask("people.email", Mask.EMAIL_DOMAIN)
            .mask("people.card", Mask.LAST4)
            .mask("people.tags", Mask.REDACT)
            .rows("people", "tenant = :tenant");

    private TestDatabase real;
    private Caller copy;
    private Caller support;
    private Caller analyst;

    @BeforeAll
    void open() {
        real = TRINO.createDatabase(
                """
                CREATE TABLE people (id, tenant, note, ssn, email, card, tags) AS VALUES
                  (1, 1, '10', 'CANARY', 'a@x.org', '4111111111111234', ARRAY['CANARY']),
                  (2, 1, '20', 'CANARY', 'CANARY', 'CANARY', NULL),
                  (3, 1, NULL, NULL, NULL, NULL, NULL),
                  (4, 2, 'CANARY', 'CANARY', 'CANARY@CANARY', 'CANARY', NULL)""",
                "CREATE TABLE tokens AS SELECT 'CANARY' AS token",
                "CREATE VIEW regions AS SELECT name FROM tpch.tiny.region",
                "CREATE OR REPLACE FUNCTION memory.default.twice(n bigint) RETURNS bigint RETURN 2 * n",
                "CREATE OR REPLACE FUNCTION memory.default.upper(n bigint) RETURNS bigint RETURN n");
        real.execute("CREATE VIEW contacts AS SELECT * FROM memory." + real.name() + ".people");
        copy = Caller.of(TRINO.createDatabase("""
                CREATE TABLE people (id, tenant, note, email, card, tags) AS VALUES
                  (1, 1, '10', '***@x.org', '***1234', '***'), (2, 1, '20', '***', '***', NULL),
                  (3, 1, NULL, NULL, NULL, NULL)""").url());
        TestDatabase vault = TRINO.createDatabase(
                "CREATE TABLE regions AS SELECT 'CANARY' AS name",
                "CREATE VIEW memory." + real.name() + ".short_named AS SELECT * FROM regions");
        support = under(SUPPORT.hideTables(vault.name() + ".regions"), real.url());
        analyst = under(Policy.open(), real.url());
    }

    @AfterAll
    void close() {
        Stream.of(copy, support, analyst).filter(Objects::nonNull).forEach(Caller::close);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM people ORDER BY id",
                "SELECT id FROM people WHERE CAST(note AS integer) > 10 AND id IN (2, 4)",
                "SELECT upper(a.email), count(*) FROM \"PEOPLE\" a LEFT JOIN people b USING (tenant) GROUP BY 1 ORDER BY 1",
                "WITH RECURSIVE t (n) AS (SELECT min(id) FROM people UNION ALL SELECT n + 1 FROM t WHERE n < 2) SELECT max(n) AS tokens FROM t",
                "WITH tokens AS (TABLE people) SELECT count(*) FROM tokens, UNNEST(ARRAY[1, 2]) AS u (n)",
                "SELECT * FROM TABLE(exclude_columns(input => TABLE(people), columns => DESCRIPTOR(note))) ORDER BY id",
                "SELECT * FROM people PIVOT (count(*) FOR id IN (1 AS one) GROUP BY tenant)",
                "SELECT * FROM people MATCH_RECOGNIZE (ORDER BY id MEASURES LAST(id) AS top PATTERN (a+) DEFINE a AS id > 0)",
            })
    void answersAsACopyWould(String sql) {
        assertThat(support.rows(sql)).isEqualTo(copy.rows(sql));
    }

    @Test
    void aBarrierHoldsOverAViewThatHasFewRows() {
        TestDatabase database = TRINO.createDatabase(
                "CREATE TABLE sales (id, tenant, pay) AS VALUES (1, 1, 10), (2, 2, 70), (3, 1, 30), (4, 1, 20)");
        String sales = "memory." + database.name() + ".sales";
        database.execute("CREATE VIEW totals AS SELECT id, max(tenant) AS tenant FROM (SELECT * FROM " + sales
                + " ORDER BY id LIMIT 100) GROUP BY id");
        database.execute("CREATE VIEW ranked AS SELECT id FROM " + sales + " ORDER BY pay DESC LIMIT 100");
        Policy policy =
                Policy.open().hideTables("sales").trustViews("totals", "ranked").rows("totals", "tenant = :tenant");
        try (Caller caller = under(policy, database.url())) {
            String guess = "FROM totals WHERE if(id = 2, fail('right'), true)";
            assertThat(caller.rows("SELECT count(*) " + guess)).isEqualTo("[[3]]");
            assertThat(caller.rows("SELECT id " + guess)).doesNotContain("2");
            assertThat(caller.rows("SELECT array_agg(id) FROM ranked")).isEqualTo("[[[1,2,3,4]]]");
        }
    }

    /** Trino would move the caller's condition below the filter's join. */
    @Test
    void keepsACallersConditionOffFilteredOutRows() {
        String filter = "tenant NOT IN (SELECT regionkey FROM tpch.tiny.region WHERE name = 'ASIA')";
        try (Caller caller = under(Policy.open().rows("people", filter), real.url())) {
            assertThat(caller.rows("SELECT id FROM people WHERE CAST(note AS integer) > 10"))
                    .isEqualTo("[[2]]");
        }
    }

    @Test
    void findsARuledTableUnderEachOfItsNames() {
        assertThat(support.rows(
                        "SELECT count(%1$s.people.id) FROM %1$s.people UNION ALL SELECT count(*) FROM memory.%1$s.people"
                                .formatted(real.name())))
                .isEqualTo("[[3],[3]]");
    }

    @Test
    void hidesWhatReadsARuledTableOrMight() {
        assertThat(support.call("list_tables", "schema", real.name()).findValuesAsText("name"))
                .containsExactly("people", "regions");
        assertThat(support.call("list_tables", "schema", "lake.marts").findValuesAsText("name"))
                .containsExactly("plain");
        support.refused(ErrorCode.NOT_FOUND, "run_select", "sql", "SELECT * FROM tpch.\"sf0.01\".customer");
        support.refused(ErrorCode.SQL_ERROR, "run_select", "sql", "SELECT ssn FROM people");
    }

    @Test
    void appliesARuleToEveryCatalogThatItsPatternReaches() {
        try (Caller caller = under(Policy.open().rows("*.tiny.region", "regionkey = :tenant"), real.url())) {
            assertThat(caller.rows("SELECT name FROM tpch.tiny.region")).isEqualTo("[[\"AMERICA\"]]");
            caller.refused(ErrorCode.SQL_ERROR, "run_select", "sql", "SELECT row_number FROM tpch.tiny.region");
        }
    }

    @Test
    void takesRulesWithoutTheCatalogWhereTheUrlHasNoSchema() {
        try (Caller caller = under(Policy.open().hideTables("tiny.nat*"), TRINO.urlOf("tpch"))) {
            assertThat(caller.call("list_tables", "schema", "tiny").findValuesAsText("name"))
                    .contains("region")
                    .doesNotContain("nation");
        }
    }

    @Test
    void hashesAsEveryEngineDoesAndKeepsRulesOutOfPlansAndErrors() {
        Policy hashed = Policy.open().mask("people.id", Mask.HASH);
        TestDatabase other =
                TestEngines.SQLITE.createDatabase("CREATE TABLE people (id INTEGER); INSERT INTO people VALUES (1)");
        try (Caller trino = under(hashed.rows("people", "tenant = 1 AND note = '10'"), real.url());
                Caller sqlite = under(hashed, other.url());
                Caller failing = under(Policy.open().rows("people", "CAST(ssn AS date) IS NULL"), real.url())) {
            assertThat(trino.rows("SELECT id FROM people")).isEqualTo(sqlite.rows("SELECT id FROM people"));
            assertThat(trino.call("explain_select", "sql", "SELECT id FROM people")
                            .toString())
                    .contains("people")
                    .doesNotContain("tenant", "hmac", "estimated_rows");
            assertThat(failing.refused(ErrorCode.SQL_ERROR, "run_select", "sql", "SELECT id FROM people")
                            .toString())
                    .doesNotContain("CANARY");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM information_schema.columns",
                "SELECT * FROM system.jdbc.tables",
                "SELECT * FROM lake.system.iceberg_tables",
                "SELECT * FROM \"people$partitions\"",
                "SELECT \"$PATH\" FROM regions",
            })
    void closesWhatDescribesTheDataToARestrictedAccount(String sql) {
        support.refused(ErrorCode.FORBIDDEN, "run_select", "sql", sql);
    }

    @Test
    void closesOtherSessionsUnderRolesAndCredentialsAlways() {
        analyst.refused(ErrorCode.FORBIDDEN, "run_select", "sql", "SELECT query FROM \"SYSTEM\".Runtime.queries");
        analyst.refused(ErrorCode.FORBIDDEN, "run_select", "sql", "SELECT * FROM jmx.current.\"*\"");
        copy.refused(ErrorCode.FORBIDDEN, "run_select", "sql", "SELECT * FROM crm.pg_catalog.pg_authid");
        try (Caller inside = under(Policy.open(), TRINO.urlOf("system/runtime"))) {
            inside.refused(ErrorCode.FORBIDDEN, "run_select", "sql", "SELECT query FROM queries");
            inside.refused(ErrorCode.FORBIDDEN, "run_select", "sql", "SELECT query FROM runtime.queries");
        }
        assertThat(copy.rows("SELECT count(*) FROM system.runtime.nodes")).isEqualTo("[[1]]");
        assertThat(analyst.rows("SELECT count(*) > 0 FROM information_schema.schemata"))
                .isEqualTo("[[true]]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM TABLE(crm.system.query(query => 'DELETE FROM t RETURNING 1'))",
                "SELECT * FROM TABLE(system.\"PROCEDURE\"(query => 'wipe'))",
                "SELECT * FROM people, LATERAL (SELECT * FROM (TABLE(crm.system.raw_query('x'))))",
                "SELECT * FROM TABLE(exclude_columns(TABLE(SELECT * FROM TABLE(crm.system.query('x'))), DESCRIPTOR(a)))",
                "SELECT llm.ai.ai_gen(note) FROM people",
                "SELECT memory.default.twice(1)",
                "SELECT twice(1)",
                "SELECT memory.default.upper(1)",
                "SELECT default.upper(1)",
            })
    void refusesFunctionsThatAreNotTrinosOwn(String sql) {
        analyst.refused(ErrorCode.FUNCTION_NOT_ALLOWED, "run_select", "sql", sql);
    }

    @Test
    void runsBuiltInFunctionsAndThoseThatTheOperatorLists() {
        assertThat(analyst.rows("""
                SELECT system.builtin.sum(n) FILTER (WHERE n > 1), CAST(max(s.length()) AS varchar(3)), listagg(s) WITHIN GROUP (ORDER BY n)
                FROM TABLE(sequence(start => 1, stop => 3)) AS t (n), JSON_TABLE('["a"]', 'lax $[*]' COLUMNS (s varchar PATH 'lax $'))""")).isEqualTo("[[5,\"1\",\"aaa\"]]");
        try (Caller trusted = under(Policy.open().allowFunctions("default.twice"), real.url())) {
            assertThat(trusted.rows("SELECT memory.default.twice(2)")).isEqualTo("[[4]]");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WITH SESSION query_max_scan_physical_bytes = '1PB' SELECT 1",
                "WITH FUNCTION f(x varchar) RETURNS varchar RETURN llm.ai.ai_gen(x) SELECT f('a')",
                "SELECT * FROM people CROSS JOIN NEAREST (FROM system.runtime.queries q MATCH q.created < now())",
            })
    void refusesWhatItCannotJudge(String sql) {
        analyst.refused(ErrorCode.UNSUPPORTED_SQL, "run_select", "sql", sql);
    }

    private static Caller under(Policy policy, String url) {
        Sluice sluice = Sluice.builder()
                .provider(JdbcTools.builder()
                        .connection("shop", url)
                        .maskSecret(SECRET)
                        .build())
                .role(Role.named("support").grant("shop", policy))
                .audit(record -> {})
                .build();
        return new Caller(sluice, Account.of("acme", "support", Map.of("tenant", 1)));
    }
}
