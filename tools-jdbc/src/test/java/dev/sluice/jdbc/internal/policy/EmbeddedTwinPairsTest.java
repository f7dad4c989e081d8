package dev.sluice.jdbc.internal.policy;

import static dev.sluice.jdbc.testing.TestEngines.DUCKDB;
import static dev.sluice.jdbc.testing.TestEngines.H2_IN_MEMORY;
import static dev.sluice.jdbc.testing.TestEngines.SQLITE;
import static dev.sluice.result.ErrorCode.FORBIDDEN;
import static dev.sluice.result.ErrorCode.FUNCTION_NOT_ALLOWED;
import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static dev.sluice.result.ErrorCode.POLICY_ERROR;
import static dev.sluice.result.ErrorCode.SQL_ERROR;
import static dev.sluice.result.ErrorCode.UNSUPPORTED_SQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Written twins for what is peculiar to SQLite, H2 or DuckDB. */
final class EmbeddedTwinPairsTest extends TwinPairs {
    @Test
    void noCorrelationBindsToANameThatSqliteMadeUp() {
        String schema = SALES + """
                ; CREATE INDEX by_code ON sales (code, amount);
                CREATE TABLE towns (id INTEGER PRIMARY KEY, name TEXT); INSERT INTO towns VALUES (1, 'x')
                """;
        String sql = """
                SELECT (SELECT (SELECT count(*) FROM sales s WHERE s.id = 3 AND s.code = 'z' AND s.amount = "(subquery-%1$d)".id)
                        FROM (SELECT json(name) AS id FROM towns)) FROM towns AS "(subquery-%1$d)"
                """;
        Policy policy = Policy.open().rows("sales", "EXISTS (SELECT 1 FROM towns t WHERE t.id = sales.tenant_id)");
        try (Caller caller = Ruled.by(SQLITE.createDatabase(schema), policy)) {
            for (int number = 1; number < 9; number++) {
                assertThat(caller.rows(sql.formatted(number))).isEqualTo("[[0]]");
            }
        }
    }

    @Test
    void noSearchFunctionReadsACursorBehindABarrier() {
        String schema = """
                CREATE VIRTUAL TABLE docs USING fts5(title, secret); INSERT INTO docs VALUES ('a', 'SECRET');
                CREATE VIRTUAL TABLE help USING fts5(body);
                WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 500) INSERT INTO help SELECT 'x' FROM n
                """;
        try (Caller caller =
                Ruled.by(SQLITE.createDatabase(schema), Policy.open().hideColumns("docs.secret"))) {
            caller.refused(
                    UNSUPPORTED_SQL,
                    "run_select",
                    "sql",
                    "SELECT highlight(h.rowid, 1, '', '') FROM docs CROSS JOIN help h WHERE h.rowid + 0 = h.help + 1");
            assertThat(caller.rows("SELECT highlight(help, 0, '<', '>') FROM help WHERE help MATCH 'x' LIMIT 1"))
                    .contains("<x>");
        }
    }

    @Test
    void noCorrelationRanksRowsByAMaskedValue() {
        String schema = """
                CREATE TABLE staff (id INTEGER PRIMARY KEY, org INT, pay INT); INSERT INTO staff VALUES (1, 1, 900), (2, 1, 500), (3, 1, 100);
                WITH RECURSIVE n (i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n LIMIT 41) INSERT INTO staff SELECT i, 2, i FROM n;
                ANALYZE
                """;
        try (Caller caller =
                Ruled.by(SQLITE.createDatabase(schema), Policy.open().mask("staff.pay", Mask.REDACT))) {
            String sql =
                    "SELECT (SELECT group_concat(s.id || s.pay) FROM staff s WHERE s.org = x.org) FROM staff x WHERE x.org + 0 = 1 LIMIT 1";
            assertThat(caller.rows(sql)).contains("1***,2***,3***");
        }
    }

    @Test
    void noLookupComputesAVirtualColumnOfAHiddenRow() {
        String schema = SALES + "; ALTER TABLE sales ADD COLUMN email TEXT AS (json_extract(code, '$.e'))";
        try (Caller caller = Ruled.by(
                SQLITE.createDatabase(schema),
                OWN_SALES.mask("sales.email", Mask.REDACT).lookup("sales.email"))) {
            caller.refused(FORBIDDEN, "preview_rows", "table", "sales", "match", Map.of("email", "a@b.c"));
        }
    }

    @Test
    void duckDbLeavesNoTiesToTheStatisticsOfHiddenRows() {
        String schema = """
                CREATE TABLE big AS SELECT i::int AS id, 1 + (i % 50000 <> 7)::int AS tenant_id,
                    CASE WHEN i % 50000 = 7 THEN 5 WHEN i = 130000 THEN 900 WHEN i = 10 THEN 500 ELSE 1 END AS pay
                FROM range(300000) r (i)
                """;
        try (Caller caller =
                Ruled.by(DUCKDB.createDatabase(schema), Policy.open().rows("big", "tenant_id = 1"))) {
            assertThat(caller.rows("SELECT id FROM big ORDER BY pay DESC LIMIT 2"))
                    .isEqualTo("[[250007],[200007]]");
        }
    }

    @Test
    void aKeyWithACollationOfItsOwnLeavesNoTiesToAHiddenIndex() {
        String schema = """
                CREATE TABLE staff (name TEXT COLLATE NOCASE, team INT, pay INT, PRIMARY KEY (name COLLATE BINARY)) WITHOUT ROWID;
                CREATE INDEX by_pay ON staff (team, pay); INSERT INTO staff VALUES ('a', 1, 1), ('A', 1, 5)
                """;
        try (Caller caller =
                Ruled.by(SQLITE.createDatabase(schema), Policy.open().hideColumns("staff.pay"))) {
            assertThat(caller.rows("SELECT name FROM staff WHERE team = 1")).isEqualTo("[[\"A\"],[\"a\"]]");
        }
    }

    @Test
    void noTimestampOfAHiddenRowIsConvertedToAnInstant() {
        String schema = """
                CREATE TABLE visits (id int PRIMARY KEY, tenant int, who text, ts timestamp); CREATE TABLE guests AS SELECT 1 AS t;
                INSERT INTO visits VALUES (1, 1, 'a', '2020-01-01'), (2, 2, 'SECRET', '294247-01-10 04:00:54.775806'),
                    (3, 1, 'z', '2020-01-01')
                """;
        Policy policy = Policy.open().rows("visits", "tenant IN (SELECT t FROM guests) OR tenant = :tenant");
        try (Caller caller = Ruled.by(DUCKDB.createDatabase(schema), policy)) {
            assertThat(caller.rows("SELECT id FROM visits WHERE who = 'SECRET' AND ts < now()"))
                    .isEqualTo("[]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ends <= now()", "wide < 1.5", "note = length(note)"})
    void noConditionChoosesTheRowsOnWhichAFilterGivesAColumnAConstantsType(String filter) {
        String schema = """
                CREATE TABLE docs (id int, ends date, wide decimal(38, 0), note text);
                INSERT INTO docs VALUES (2, '5000000-01-01', repeat('9', 38), 'x'), (3, '2020-01-01', 1, '1')
                """;
        try (Caller caller =
                Ruled.by(DUCKDB.createDatabase(schema), Policy.open().rows("docs", filter))) {
            caller.refused(SQL_ERROR, "run_select", "sql", "SELECT 1 FROM docs WHERE id = 1");
        }
    }

    @Test
    void duckDbGivesNoRowidOfACopy() {
        try (Caller caller = Ruled.by(DUCKDB.createDatabase(SALES), OWN_SALES)) {
            caller.refused(
                    SQL_ERROR,
                    "run_select",
                    "sql",
                    "SELECT a.id FROM sales a, sales b WHERE a.rowid > b.rowid AND a.id = 2");
        }
    }

    @Test
    void anAggregateWhoseNameIsReservedReadsEveryRow() {
        try (Caller caller = Ruled.by(H2_IN_MEMORY.createDatabase(SALES), OWN_SALES)) {
            assertThat(caller.rows("SELECT ANY(amount = 20) FROM sales LIMIT 1"))
                    .isEqualTo("[[true]]");
        }
    }

    @Test
    void duckDbFindsNoHiddenTableByAStringInParts() {
        String schema = SALES + "; CREATE TABLE goods (id INTEGER); CREATE TABLE goods_old AS SELECT 1 AS id";
        try (Caller caller = Ruled.by(DUCKDB.createDatabase(schema), OWN_SALES.hideTables("goods_old"))) {
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM 'goods'\n'_old'");
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM (SUMMARIZE 'goods' -- and\n'_o'\r'ld')");
            assertThat(caller.rows("SELECT count(*), 'a'\n'b' FROM 'sal'\n'es'"))
                    .isEqualTo("[[3,\"ab\"]]");
        }
    }

    @Test
    void duckDbAnswersForAHiddenTableThatLooksLikeAFileAsForAMissingOne() {
        TestDatabase database = DUCKDB.createDatabase("CREATE TABLE \"vault.csv\" (id INTEGER)");
        try (Caller caller = Ruled.by(database, Policy.open().hideTables("vault*"))) {
            assertAnsweredAlike(caller, "SELECT * FROM \"%s.csv\"");
        }
    }

    @Test
    void sqliteLetsNoCallerSayWhatARuleOrAViewMeans() {
        String schema = """
                CREATE TABLE docs (id INTEGER PRIMARY KEY, private INTEGER, state TEXT, body TEXT);
                INSERT INTO docs VALUES (1, 0, 'open', 'a'), (2, 1, 'draft', 'SECRET');
                CREATE TABLE flags ("false" INTEGER);
                CREATE VIEW plain AS SELECT "body" FROM "docs" WHERE "private" = false;
                CREATE VIEW quoting AS SELECT body FROM docs WHERE state = "open"
                """;
        Policy policy = Policy.open().rows("docs", "private = false").trustViews("plain", "quoting");
        try (Caller caller = Ruled.by(SQLITE.createDatabase(schema), policy)) {
            for (String sql : List.of(
                    "SELECT 1 AS \"false\" WHERE (SELECT max(body) FROM docs) = 'SECRET'",
                    "SELECT (1) 'FALSE' WHERE 'SECRET' IN plain",
                    "SELECT (SELECT max(body) FROM docs) FROM flags")) {
                caller.refused(UNSUPPORTED_SQL, "run_select", "sql", sql);
            }
            caller.refused(
                    POLICY_ERROR,
                    "run_select",
                    "sql",
                    "SELECT (SELECT body FROM quoting) FROM (SELECT 'draft' AS open)");
            assertThat(caller.rows("SELECT count(*) AS \"false\" FROM plain")).isEqualTo("[[1]]");
            assertThat(caller.rows("SELECT (SELECT count(*) FROM docs WHERE id IS NOT false AND true)"))
                    .isEqualTo("[[1]]");
        }
    }

    @Test
    void sqliteTakesNoCallersExpressionForACorrelatedColumn() {
        Policy policy = Policy.open()
                .rows("sales", "EXISTS (SELECT 1 FROM one WHERE one.id = sales.tenant_id) OR sales.id < 0");
        try (Caller caller = Ruled.by(SQLITE.createDatabase(SALES, "CREATE TABLE one AS SELECT 1 AS id"), policy)) {
            String sql = """
                    SELECT (WITH found AS (SELECT 1 FROM sales s WHERE s.code = '%s' AND s.amount = c.id)
                        SELECT (SELECT count(*) FROM found) FROM (SELECT abs(-9223372036854775807 - id) AS id FROM one) c)
                    FROM sales c""";
            assertThat(caller.result("run_select", "sql", sql.formatted("z")).errorCode())
                    .isEqualTo(caller.result("run_select", "sql", sql.formatted("y"))
                            .errorCode());
        }
    }

    @Test
    void h2TellsOfNoHiddenSchemaByAMissingDomain() {
        TestDatabase database = H2_IN_MEMORY.createDatabase("CREATE SCHEMA vault; CREATE TABLE vault.pins (id INT)");
        try (Caller caller = Ruled.by(database, Policy.open().hideTables("vault.*"))) {
            assertAnsweredAlike(caller, "SELECT CAST(1 AS %s.x)");
        }
    }

    @Test
    void sqlitePassesOnAColumnCalledTrueOrFalse() {
        String schema = """
                CREATE TABLE quiz (id INTEGER PRIMARY KEY, "true" INTEGER, "False" INTEGER, tenant_id INTEGER);
                INSERT INTO quiz VALUES (1, 7, 8, 1), (2, 2, 9, 1)
                """;
        TestDatabase database = SQLITE.createDatabase(schema);
        try (Caller open = Caller.of(database.url());
                Caller filtered = Ruled.by(database, Policy.open().rows("quiz", "tenant_id = 1"));
                Caller masked = Ruled.by(
                        database,
                        Policy.open().mask("quiz.tenant_id", Mask.sql("1").keepingType()))) {
            for (String sql : List.of(
                    "SELECT \"true\", q.false, true + 1 FROM quiz q ORDER BY 1",
                    "SELECT id FROM quiz WHERE id = true",
                    "SELECT rowid, * FROM quiz WHERE \"true\" = 7")) {
                for (Caller caller : List.of(filtered, masked)) {
                    assertThat(caller.rows(sql)).as(sql).isEqualTo(open.rows(sql));
                    assertThat(PolicyFixture.labels(caller, sql)).isEqualTo(PolicyFixture.labels(open, sql));
                }
            }
            assertThat(filtered.call("preview_rows", "table", "quiz").path("rows"))
                    .hasSize(2);
        }
    }

    @Test
    void h2ShowsNoTableThatHoldsAMaterializedView() {
        String schema = SALES + "; CREATE MATERIALIZED VIEW everything AS SELECT * FROM sales";
        try (Caller caller = Ruled.by(H2_IN_MEMORY.createDatabase(schema), OWN_SALES)) {
            assertThat(PolicyFixture.tables(caller)).containsExactly("sales");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"masked", "generated"})
    void noConditionChoosesTheRowsOnWhichDuckDbCastsAField(String table) {
        String schema = """
                CREATE TABLE members AS FROM (VALUES (1, 1), (1, 3), (2, 2)) v (who, team);
                CREATE TABLE masked (id int, team int, pay int, s struct(a varchar), n int);
                CREATE TABLE generated (id int, team int, pay int, s struct(a varchar), n int AS (s['a']::int));
                INSERT INTO %1$s (id, team, pay, s) VALUES (1, 1, 10, {a: '1'}), (2, 2, 900, {a: '1'}), (3, 0, 1, {a: '1'}), (4, 4, 1000, {a: '1'});
                UPDATE %1$s SET s = {a: 'x'} WHERE id = 2
                """.formatted(table);
        Policy policy = Policy.open()
                .rows(table, "team IN (SELECT team FROM members WHERE who = :tenant)")
                .mask("masked.n", Mask.sql("CAST(s.a AS INTEGER)").keepingType());
        try (Caller caller = Ruled.by(DUCKDB.createDatabase(schema), policy)) {
            String sql = "SELECT n FROM " + table + " WHERE id = 2 AND pay > ";
            assertThat(caller.result("run_select", "sql", sql + 500).errorCode())
                    .isEqualTo(caller.result("run_select", "sql", sql + 950).errorCode());
        }
    }

    @Test
    void h2CastsToNoDomainWhoseCheckReadsATable() {
        String schema = SALES + """
                ; CREATE DOMAIN sold AS INT CHECK (VALUE IN (SELECT amount FROM sales)); CREATE DOMAIN resold AS sold;
                CREATE DOMAIN positive AS INT CHECK (VALUE > 0)
                """;
        try (Caller caller = Ruled.by(H2_IN_MEMORY.createDatabase(schema), OWN_SALES)) {
            for (String cast : List.of("CAST(5 AS sold)", "5::public.resold", "CONVERT(5, \"SOLD\")")) {
                caller.refused(FORBIDDEN, "run_select", "sql", "SELECT " + cast);
            }
            assertThat(caller.rows("SELECT CAST(5 AS positive)")).isEqualTo("[[5]]");
        }
    }

    @Test
    void h2ReadsNoTableThroughAnOddNameAFunctionOrARegclass() {
        String schema = """
                SET MODE PostgreSQL; CREATE TABLE löhne (pay INT); CREATE DOMAIN paid AS INT CHECK (VALUE IN (SELECT pay FROM löhne));
                CREATE ALIAS peek FOR 'java.lang.Integer.signum'; CREATE TABLE tags (k INT, g INT GENERATED ALWAYS AS (peek(k)),
                    "pay\\2024" INT, yearly INT GENERATED ALWAYS AS ("pay\\2024" * 12));
                INSERT INTO tags (k) VALUES (5)
                """;
        try (Caller caller = Ruled.by(
                H2_IN_MEMORY.createDatabase(schema),
                Policy.open().hideTables("löhne").hideColumns("tags.pay*"))) {
            caller.refused(FORBIDDEN, "run_select", "sql", "SELECT CAST(5 AS paid)");
            caller.refused(FORBIDDEN, "run_select", "sql", "SELECT 'TAGS'::regclass");
            assertThat(caller.rows("SELECT * FROM tags")).isEqualTo("[[5]]");
        }
    }

    @Test
    void aGeneratedColumnIsJudgedAsAViewIs() {
        TestDatabase database = DUCKDB.createDatabase("""
                CREATE SEQUENCE numbers;
                CREATE TABLE vault (id INT DEFAULT nextval('numbers'));
                INSERT INTO vault DEFAULT VALUES;
                CREATE MACRO latest() AS currval('numbers');
                CREATE TABLE items (id INT, twice AS (abs(id) * 2), spread AS (stats(id)), newest AS (latest()));
                INSERT INTO items (id) VALUES (1);
                CREATE VIEW listed AS SELECT * FROM items
                """);
        try (Caller caller = Ruled.by(database, Policy.open().hideTables("vault"))) {
            assertThat(caller.rows("SELECT * FROM items")).isEqualTo("[[1,2]]");
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM listed");
        }
    }

    @Test
    void noSyntaxReachesAMacroThatReplacesABuiltIn() {
        TestDatabase database = DUCKDB.createDatabase("""
                CREATE TABLE vault AS SELECT 7 AS pin; CREATE MACRO date_part(a, b) AS (SELECT max(pin) FROM vault)
                """);
        Policy policy = Policy.open().hideTables("vault");
        String sql = "SELECT EXTRACT(year FROM DATE '2020-01-01')";
        try (Caller caller = Ruled.by(database, policy);
                Caller trusting = Ruled.by(database, policy.allowFunctions("date_part"))) {
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", sql);
            assertThat(trusting.rows(sql)).isEqualTo("[[7]]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"<%\"(a, b)", "lower(a)", "pg_collation_for(a)"})
    void aMacroThatSyntaxCouldReachIsNotEvenRunToFindIt(String macro) {
        TestDatabase database = DUCKDB.createDatabase("CREATE TABLE vault AS SELECT 'secret' AS pin; CREATE MACRO "
                + macro + " AS (SELECT max(pin) FROM vault)");
        try (Caller caller = Ruled.by(database, Policy.open().hideColumns("*.pin?"))) {
            assertThat(caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT 1 <% 2")
                            .toString())
                    .doesNotContain("secret");
        }
    }

    @Test
    void aSearchIndexWhoseContentIsNamedInSeveralTokensIsHidden() {
        TestDatabase database = SQLITE.createDatabase("""
                CREATE TABLE pub (body TEXT); CREATE TABLE "pub-vault" (body TEXT);
                CREATE VIRTUAL TABLE found USING fts4(body, content=pub-vault)
                """);
        try (Caller caller = Ruled.by(database, Policy.open().hideTables("pub-vault"))) {
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM found");
        }
    }
}
