package dev.sluice.jdbc.internal.policy;

import static dev.sluice.result.ErrorCode.FUNCTION_NOT_ALLOWED;
import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static dev.sluice.result.ErrorCode.POLICY_ERROR;
import static dev.sluice.result.ErrorCode.UNSUPPORTED_SQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.Role;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.JdbcTools;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.result.ErrorCode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class PostgresPolicyTest extends PolicySuite {
    @Override
    TestEngine engine() {
        return TestEngines.POSTGRES;
    }

    @Override
    String failsUnlessNumber(String text) {
        return text + "::int";
    }

    @Override
    String schema() {
        return "public";
    }

    @Override
    void analyze(TestDatabase database) {
        database.execute("ANALYZE");
    }

    @Test
    void answersItsOwnSyntax() {
        assertThat(support.rows("SELECT count(*) FROM ONLY people TABLESAMPLE SYSTEM (100)"))
                .isEqualTo("[[2]]");
        assertThat(support.rows("SELECT count(*) FROM (TABLE sales) t")).isEqualTo("[[2]]");
        assertThat(support.rows("(WITH a AS (TABLE sales) SELECT count(*) FROM a)"))
                .isEqualTo("[[2]]");
        assertThat(support.rows("SELECT d FROM people p (a, b, c, d) WHERE a = 1"))
                .isEqualTo("[[\"***\"]]");
        assertThat(support.rows("SELECT p::text FROM people p WHERE id = 1 GROUP BY id"))
                .isEqualTo("[[\"(1,1,Ada,***,1)\"]]");
        assertThat(labels(support, "SELECT " + shop.name() + ".public.sales.* FROM sales"))
                .hasSize(4);
        refusal(support, UNSUPPORTED_SQL, "SELECT * FROM people TABLESAMPLE SYSTEM ((SELECT count(*) FROM sales))");
    }

    @Test
    void groupsByAKeyBesideColumnsThatHaveNoEquality() {
        TestDatabase database = engine().createDatabase(
                        "CREATE TABLE notes (id int PRIMARY KEY, tenant_id int, body json); INSERT INTO notes VALUES (1, 1, '{\"a\":2}')");
        try (Caller caller = Ruled.by(database, Policy.open().rows("notes", "tenant_id = :tenant"))) {
            assertThat(caller.rows("SELECT n.*, count(*) FROM notes n GROUP BY n.id"))
                    .isEqualTo("[[1,1,{\"a\":2},1]]");
            String sql = "SELECT id AS k, body, body ->> 'a' body FROM notes GROUP BY k";
            assertThat(caller.rows(sql)).isEqualTo("[[1,{\"a\":2},\"2\"]]");
            assertThat(labels(caller, sql)).containsExactly("k", "body", "body");
        }
    }

    @Test
    void groupsByAKeyThatAJoinMergesOrAStarHolds() {
        assertAnswersAsWithoutRules("""
                WITH s AS (SELECT note AS id, n FROM marks) SELECT id, name, sum(n) FROM notes LEFT JOIN s USING (id) GROUP BY id
                SELECT id, name FROM notes NATURAL JOIN (SELECT note AS id FROM marks) s GROUP BY 1
                SELECT id, count(name) FROM notes RIGHT JOIN (VALUES (1, 'a'), (1, 'x')) v (id, name) USING (id, name) GROUP BY id
                SELECT id, count(notes.name) FROM notes FULL JOIN (VALUES (1, 'x')) v (id, name) USING (id, name) GROUP BY id
                SELECT m.*, count(*) FROM marks m GROUP BY 1
                SELECT *, count(*) FROM marks GROUP BY 1
                SELECT m.*, t.id, t.name FROM marks m JOIN notes t ON t.id = m.note GROUP BY 1, 4
                """);
    }

    @Test
    void groupsByAKeyBesideAColumnWithNoEquality() {
        assertAnswersAsWithoutRules("""
                SELECT DISTINCT ON (id) doc FROM notes GROUP BY id
                SELECT id, doc ->> 'a' AS doc FROM notes GROUP BY id ORDER BY name, doc DESC
                SELECT id, spot FROM notes GROUP BY id ORDER BY doc ->> 'a', json_typeof(doc)
                """);
    }

    /** Runs each line under filters that let every row through, and with none. */
    private void assertAnswersAsWithoutRules(String queries) {
        TestDatabase database = engine().createDatabase("""
                CREATE TABLE notes (id int PRIMARY KEY, name text, doc json, spot point);
                CREATE TABLE marks (id int PRIMARY KEY, note int, n int);
                INSERT INTO notes VALUES (1, 'a', '{"a": [1, 2]}', '(1,2)'), (2, 'b', '{"a": []}', NULL);
                INSERT INTO marks VALUES (1, 1, 2), (2, 1, 3), (3, 2, 4);
                """);
        try (Caller ruled = Ruled.by(database, Policy.open().rows("*", "id > 0"));
                Caller free = Ruled.by(database, Policy.open())) {
            assertThat(queries.lines()).allSatisfy(sql -> {
                JsonNode expected = free.call("run_select", "sql", sql);
                JsonNode actual = ruled.call("run_select", "sql", sql);
                assertThat(actual.path("rows")).containsExactlyInAnyOrderElementsOf(expected.path("rows"));
                assertThat(actual.path("columns")).isEqualTo(expected.path("columns"));
            });
        }
    }

    @Test
    void schemasKeepTheirNamesakesApart() {
        TestDatabase database = engine().createDatabase(
                        SHOP,
                        "CREATE SCHEMA old; CREATE TABLE old.sales AS TABLE sales; CREATE SCHEMA board; CREATE TABLE board.pay ()");
        try (Caller caller =
                Ruled.by(database, SUPPORT.rows("old.sales", "id = 1").hideTables("board.*"))) {
            assertThat(caller.rows("SELECT public.sales.id, old.sales.id FROM sales, old.sales ORDER BY 1"))
                    .isEqualTo("[[1,1],[2,1]]");
            assertThat(caller.call("list_schemas").findValuesAsText("name")).containsExactly("public", "old");
        }
    }

    @Test
    void anInnerNamesakeDoesNotCaptureAColumnThatNamesItsSchema() {
        TestDatabase database =
                engine().createDatabase(SHOP, "CREATE SCHEMA old; CREATE TABLE old.sales AS SELECT 1 id");
        String unmatched = " FROM public.sales WHERE NOT EXISTS (SELECT FROM %s WHERE sales.id = public.sales.id)";
        try (Caller caller = Ruled.by(database, SUPPORT)) {
            for (String inner : List.of("old.sales", "(SELECT 1 AS id) sales")) {
                assertThat(caller.rows("SELECT id, sales.code, sales.*" + unmatched.formatted(inner)))
                        .isEqualTo("[[2,\"20\",2,1,1,\"20\"]]");
            }
        }
    }

    @Test
    void partitionsAndChildrenTakeTheirParentsRules() {
        TestDatabase database = engine().createDatabase("""
                CREATE TABLE pay (tenant_id int, card text) PARTITION BY LIST (tenant_id);
                CREATE TABLE pay_all PARTITION OF pay DEFAULT;
                CREATE TABLE logs (line text); CREATE TABLE old_logs () INHERITS (logs);
                INSERT INTO pay VALUES (1, 'SECRET'), (2, 'SECRET');
                CREATE VIEW direct AS TABLE pay_all;
                """);
        Policy onParents = Policy.open()
                .mask("pay.card", Mask.REDACT)
                .rows("pay", "pay.tenant_id = :tenant")
                .hideTables("logs");
        try (Caller caller = Ruled.by(database, onParents)) {
            assertThat(caller.rows("SELECT * FROM pay_all")).isEqualTo("[[1,\"***\"]]");
            refusal(caller, NOT_FOUND, "SELECT * FROM old_logs");
            refusal(caller, NOT_FOUND, "SELECT * FROM direct");
        }
        for (Policy onChild : List.of(
                Policy.open().mask("pay_all.card", Mask.REDACT), Policy.open().hideTables("old_*"))) {
            try (Caller caller = Ruled.by(database, onChild)) {
                refusal(caller, POLICY_ERROR, "SELECT * FROM pay");
            }
        }
    }

    @Test
    void whatReadsUnseenIsHidden() {
        TestDatabase database = engine().createDatabase(SHOP, """
                CREATE FUNCTION peek() RETURNS text STABLE LANGUAGE sql AS 'SELECT min(combination) FROM vault';
                CREATE VIEW by_function AS SELECT peek();
                CREATE VIEW by_xml AS SELECT query_to_xml('TABLE vault', true, true, '');
                CREATE VIEW by_catalog AS SELECT relname FROM pg_class;
                CREATE MATERIALIZED VIEW kept AS TABLE people;
                CREATE SEQUENCE counter;
                """);
        try (Caller caller = Ruled.by(database, SUPPORT)) {
            assertThat(tables(caller)).containsExactly("goods", "people", "sales");
            refusal(caller, NOT_FOUND, "SELECT last_value FROM counter");
        }
    }

    @Test
    void noFunctionLooksAnObjectUpWhateverItsVolatility() {
        String vault = shop.value("SELECT 'vault'::regclass::oid");
        for (String call : List.of(
                "satisfies_hash_partition(" + vault + ", 1, 0, 1)",
                "regclasssend('vault')",
                "regtypesend('vault')",
                "regrolesend('postgres')",
                "regnamespacesend('public')",
                "regcollationsend('public.x')",
                "('vault').regclasssend",
                "hash_aclitem('postgres=r/postgres')")) {
            refusal(support, FUNCTION_NOT_ALLOWED, "SELECT " + call);
        }
        assertThat(support.rows("SELECT min(id), int8(max(id)), ts_lexize('simple', 'A'), textin('a') FROM goods"))
                .isEqualTo("[[1,2,[\"a\"],\"a\"]]");
    }

    @Test
    void aTypeIsJudgedByWhatItIsMadeOf() {
        TestDatabase database = engine().createDatabase(SHOP, """
                CREATE DOMAIN ref AS regclass; CREATE DOMAIN refs AS ref[]; CREATE TYPE pair AS (r refs, n int);
                CREATE TYPE span AS RANGE (subtype = regclass); CREATE DOMAIN safe AS vault;
                CREATE FUNCTION opens(text) RETURNS bool STABLE LANGUAGE sql AS 'SELECT $1 IN (SELECT combination FROM vault)';
                CREATE DOMAIN guess AS text CHECK (opens(VALUE));
                CREATE DOMAIN amount AS int CHECK (VALUE > 0); CREATE TYPE point3 AS (x amount, y int);
                CREATE TABLE audit (id amount, target ref, old_row people, at point3, language regconfig);
                """);
        try (Caller caller = Ruled.by(database, SUPPORT)) {
            String missing = refusal(caller, ErrorCode.SQL_ERROR, "SELECT NULL::absent");
            for (String type : List.of("ref", "refs", "_refs", "pair", "span", "span_multirange", "safe", "guess")) {
                assertThat(refusal(caller, ErrorCode.SQL_ERROR, "SELECT NULL::" + type))
                        .isEqualTo(missing.replace("absent", type));
            }
            assertThat(refusal(caller, ErrorCode.SQL_ERROR, "SELECT ('{}')._vault")
                            .replace("vault", "absent"))
                    .isEqualTo(refusal(caller, ErrorCode.SQL_ERROR, "SELECT ('{}')._absent"));
            assertThat(caller.rows("SELECT ('(1,2)'::point3).x + 1::amount")).isEqualTo("[[2]]");
            assertThat(labels(caller, "SELECT * FROM audit")).containsExactly("id", "at", "language");
        }
    }

    @Test
    void aHiddenTableThatIsNamedAsAKeywordAnswersAsAMissingType() {
        try (Caller caller = Ruled.by(
                engine().createDatabase("CREATE TABLE password (id int)"),
                Policy.open().hideTables("password"))) {
            for (String form : List.of("SELECT NULL::%s", "SELECT %s '(1)'")) {
                assertThat(refusal(caller, ErrorCode.SQL_ERROR, form.formatted("password")))
                        .isEqualTo(refusal(caller, ErrorCode.SQL_ERROR, form.formatted("session"))
                                .replace("session", "password"));
            }
            assertThat(caller.rows("""
                    SELECT 1::double precision, character varying 'a' LIKE 'a' ESCAPE '!', U&'d!0061' UESCAPE '!',
                        count(*) OVER (PARTITION BY 'a' ORDER BY current_date RANGE '1 day' PRECEDING),
                        count(*) OVER (ROWS '1' PRECEDING), xmlparse(CONTENT 'a') IS DOCUMENT
                    FETCH FIRST '1' ROW ONLY
                    """)).endsWith("true,\"da\",1,1,false]]");
        }
    }

    @Test
    void aViewOfValuesIsJudgedByWhatItReads() {
        assertJudgesViewsOfValues();
    }

    @Test
    void thePlannerDoesNotTryAPatternOnFilteredOutValues() {
        TestDatabase database =
                engine().createDatabase(SHOP, "INSERT INTO sales VALUES (4, 2, 3, 'SECRET-4'); ANALYZE");
        try (Caller caller = Ruled.by(database, SUPPORT)) {
            assertThat(caller.rows("SELECT id FROM sales WHERE code LIKE '%SECRET\\'"))
                    .isEqualTo("[]");
        }
    }

    @Test
    void aDatabaseRoleAndSettingsLastForOneCall() {
        TestDatabase database = engine().createDatabase(SHOP);
        String role = database.name() + "_reader";
        database.execute("""
                CREATE ROLE %1$s; GRANT SELECT ON sales TO %1$s; ALTER TABLE sales ENABLE ROW LEVEL SECURITY;
                CREATE POLICY own ON sales USING (tenant_id = current_setting('app.tenant')::int);
                CREATE VIEW whose AS SELECT current_setting('app.tenant', true) AS tenant;
                """.formatted(role));
        JdbcTools tools = JdbcTools.builder()
                .connection("shop", JdbcConnection.of(database.url()).withPoolSize(1))
                .build();
        try (Sluice sluice = Sluice.builder()
                .provider(tools)
                .role(Role.named("tenant")
                        .grant("shop", Policy.open().databaseRole(role).setting("app.tenant", ":tenant")))
                .role(Role.named("lost").grant("shop", Policy.open().databaseRole(":role")))
                .role(Role.named("owner").grant("shop"))
                .audit(record -> {})
                .build()) {
            Caller tenant = new Caller(sluice, Account.of("a", "tenant", Map.of("tenant", 1)));
            assertThat(tenant.rows("SELECT count(*) FROM sales")).isEqualTo("[[2]]");
            refusal(tenant, ErrorCode.FORBIDDEN, "SELECT * FROM vault");
            assertThat(new Caller(sluice, Account.of("b", "owner")).rows("SELECT count(*), (TABLE whose) FROM sales"))
                    .isEqualTo("[[3,\"\"]]");
            for (String unusable : List.of("nobody", "none")) {
                refusal(
                        new Caller(sluice, Account.of("c", "lost", Map.of("role", unusable))),
                        POLICY_ERROR,
                        "SELECT 1");
            }
        }
    }

    @Test
    void noFigureCountsTheRowsThatRowLevelSecurityHides() {
        TestDatabase database = engine().createDatabase("""
                CREATE TABLE pay (org int, salary int) PARTITION BY LIST (org); CREATE TABLE pay_all PARTITION OF pay DEFAULT;
                INSERT INTO pay VALUES (1, 5), (2, 9000); CREATE TABLE towns AS SELECT 1 AS id; ANALYZE
                """);
        String role = database.name() + "_reader";
        database.execute("""
                CREATE ROLE %1$s; GRANT SELECT ON pay, towns TO %1$s; ALTER TABLE pay ENABLE ROW LEVEL SECURITY;
                CREATE POLICY own ON pay USING (org = 1)
                """.formatted(role));
        try (Caller caller = Ruled.by(database, Policy.open().databaseRole(role))) {
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM pay WHERE salary > 99", "analyze", true)
                            .path("plan"))
                    .hasToString("{\"operation\":\"Seq Scan\",\"table\":\"pay_all\",\"children\":[]}");
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM towns")
                            .path("plan")
                            .has("cost"))
                    .isFalse();
            assertThat(caller.call("list_tables").findValues("estimated_rows")).hasToString("[1]");
        }
    }

    @Test
    void settingsThatClashStopTheStart() {
        JdbcConnection connection =
                JdbcConnection.of(shop.url()).withPolicy(Policy.open().setting("app.x", "1"));
        for (Policy grant : List.of(
                Policy.open().setting("App.X", "2"), Policy.open().setting("standard_conforming_strings", "off"))) {
            assertThatIllegalStateException().isThrownBy(() -> Ruled.by(connection, grant, Map.of()));
        }
    }

    @Test
    void groupingByAKeyKeepsSubtotalsAndWholeRows() {
        for (String sets : List.of("ROLLUP (name)", "CUBE (p.name)", "GROUPING SETS ((name), ())")) {
            assertThat(support.rows(
                            "SELECT name, email FROM people p WHERE id = 1 GROUP BY id, " + sets + " ORDER BY 1"))
                    .isEqualTo("[[\"Ada\",\"***\"],[null,\"***\"]]");
        }
        assertThat(support.rows("SELECT id, name FROM people WHERE id = 1 GROUP BY id, ROLLUP (2) ORDER BY 2"))
                .isEqualTo("[[1,\"Ada\"],[1,null]]");
        assertThat(support.rows("SELECT sales.count FROM sales LIMIT 1")).isEqualTo("[[2]]");
        assertThat(support.rows("SELECT row_to_json(p.*) ->> 'name' FROM people p WHERE id = 1 GROUP BY id"))
                .isEqualTo("[[\"Ada\"]]");
    }

    @Test
    void aQueryInParenthesesMayHaveAListAndAnOrdering() {
        assertThat(support.rows("(WITH a AS (TABLE sales) SELECT id FROM a) ORDER BY 1 DESC LIMIT 1"))
                .isEqualTo("[[2]]");
    }

    @Test
    void anOrderingAfterParenthesesMayCallAFunctionAndTellsOfNoTable() {
        assertThat(support.rows("(WITH a AS (TABLE people) SELECT name FROM a) ORDER BY lower(name) DESC"))
                .isEqualTo("[[\"Bo\"],[\"Ada\"]]");
        for (String label : List.of("vault", "other")) {
            String sql = "(WITH a AS (SELECT 1) SELECT 1 AS " + label + ") ";
            assertThat(support.rows(sql + "ORDER BY (1)")).isEqualTo("[[1]]");
            assertThat(support.rows(sql + "FOR READ ONLY")).isEqualTo("[[1]]");
            refusal(support, UNSUPPORTED_SQL, sql + "LIMIT (SELECT 1)");
        }
        assertThat(support.rows("(SELECT 1) LIMIT (SELECT count(*) FROM sales)"))
                .isEqualTo("[[1]]");
    }
}
