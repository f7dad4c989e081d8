package dev.sluice.jdbc.internal.policy;

import static dev.sluice.jdbc.testing.TestEngines.DUCKDB;
import static dev.sluice.jdbc.testing.TestEngines.H2_IN_MEMORY;
import static dev.sluice.jdbc.testing.TestEngines.MARIADB;
import static dev.sluice.jdbc.testing.TestEngines.MYSQL;
import static dev.sluice.jdbc.testing.TestEngines.POSTGRES;
import static dev.sluice.jdbc.testing.TestEngines.SQLITE;
import static dev.sluice.result.ErrorCode.FORBIDDEN;
import static dev.sluice.result.ErrorCode.FUNCTION_NOT_ALLOWED;
import static dev.sluice.result.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static dev.sluice.result.ErrorCode.POLICY_ERROR;
import static dev.sluice.result.ErrorCode.SQL_ERROR;
import static dev.sluice.result.ErrorCode.UNSUPPORTED_SQL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.Tenant;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pairs of databases, and single queries, of shapes that the generators do not draw. */
final class TwinPairsTest {
    private static final String SALES = """
            CREATE TABLE sales (id INTEGER PRIMARY KEY, tenant_id INTEGER, amount INTEGER, code VARCHAR(9));
            INSERT INTO sales VALUES (1, 1, 30, 'a'), (2, 1, 10, 'a'), (3, 2, 5, 'z'), (4, 1, 20, '7')
            """;
    private static final Policy OWN_SALES = Policy.open().rows("sales", "tenant_id = :tenant");

    static Stream<TestEngine> engines() {
        return Stream.of(SQLITE, H2_IN_MEMORY, DUCKDB, POSTGRES, MARIADB);
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aTrustedViewDoesNotRankItsRowsByWhatItKeepsBack(TestEngine engine) {
        String schema = """
                CREATE TABLE staff (id INTEGER PRIMARY KEY, name VARCHAR(9), team INTEGER, salary INTEGER, note VARCHAR(900));
                CREATE INDEX by_pay ON staff (team, salary, name);
                CREATE TABLE papers (ssn VARCHAR(9) NOT NULL, name VARCHAR(9) NOT NULL, note VARCHAR(900), PRIMARY KEY (ssn, name));
                CREATE VIEW banded AS SELECT name, team, sign(salary) AS salary FROM staff;
                CREATE VIEW teams AS SELECT name, team FROM staff ORDER BY team;
                CREATE VIEW backwards AS SELECT name, team AS squad FROM staff ORDER BY team DESC, name DESC;
                CREATE VIEW ranked AS SELECT name, salary AS pay FROM staff ORDER BY salary;
                CREATE VIEW placed AS SELECT name, rank() OVER (ORDER BY sign(salary - 1)) AS place FROM staff;
                CREATE VIEW holders AS SELECT name FROM papers
                """;
        String rows = """
                INSERT INTO staff VALUES (1, 'a', 1, %1$d, ''), (2, 'b', 1, %2$d, ''), (3, 'c', 0, 9, '');
                INSERT INTO papers VALUES ('%1$d', 'a', ''), ('%2$d', 'b', '')
                """;
        Policy policy = Policy.open()
                .hideTables("staff", "papers")
                .trustViews("banded", "teams", "backwards", "ranked", "placed", "holders")
                .hideColumns("ranked.pay", "placed.place");
        Map<String, String> expected = Map.of(
                "banded WHERE team = 1", "ab",
                "teams", "cab",
                "backwards", "bac",
                "ranked", "abc",
                "placed", "abc",
                "holders", "ab");
        for (String inserts : List.of(rows.formatted(1, 2), rows.formatted(2, 1))) {
            try (Caller caller = Ruled.by(engine.createDatabase(schema, inserts), policy)) {
                assertSoftly(softly -> expected.forEach((from, names) ->
                        softly.assertThat(names(caller, from)).as(from).isEqualTo(names)));
            }
        }
    }

    private static String names(Caller caller, String from) {
        return caller.rows("SELECT name FROM " + from).replaceAll("[^a-z]", "");
    }

    @ParameterizedTest
    @MethodSource("engines")
    void aWordIsAnsweredAlikeWhetherOrNotAHiddenTableBearsIt(TestEngine engine) {
        String schema = SALES + "; CREATE TABLE vault (id INTEGER)";
        String manyCtes = IntStream.range(0, 64)
                .mapToObj(i -> "c" + i + " AS (SELECT 1 AS x)")
                .collect(joining(", ", "WITH ", " "));
        try (Caller caller =
                Ruled.by(engine.createDatabase(schema), Policy.open().hideTables("vault"))) {
            assertSoftly(softly -> {
                for (String sql : List.of(
                        "SELECT (%s) + 1 AS n FROM (SELECT 1 AS %1$s) x",
                        "SELECT id FROM (SELECT id, code AS %s FROM sales) x ORDER BY id, %1$s",
                        "SELECT 1 AS n FROM (SELECT 1 AS %s) x JOIN (SELECT 1 AS %1$s) y USING (%1$s)",
                        manyCtes + "SELECT 1 AS n FROM sales %s WHERE id = 1")) {
                    softly.assertThat(caller.result("run_select", "sql", sql.formatted("vault"))
                                    .data()
                                    .get("rows"))
                            .as(sql)
                            .isNotNull();
                }
                String planned =
                        "SELECT id AS %s FROM sales s WHERE code NOT IN (SELECT code FROM sales GROUP BY code)";
                softly.assertThat(caller.call("explain_select", "sql", planned.formatted("vault"))
                                .toString()
                                .replace("vault", "other"))
                        .isEqualTo(caller.call("explain_select", "sql", planned.formatted("other"))
                                .toString());
            });
        }
    }

    @Test
    void postgresComparesNoCompositeWithTheStatisticsOfFilteredOutRows() {
        String schema = """
                CREATE TYPE address AS (street text, town text);
                CREATE TABLE homes (tenant_id int, place address);
                INSERT INTO homes VALUES (1, ('a', 'b')), (2, ('SECRET', 'b')), (2, ('SECRET', 'b'));
                ANALYZE
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().rows("homes", "tenant_id = 1"))) {
            // The second fields cannot be compared, which is found out only where the first are equal.
            assertThat(caller.rows("SELECT 1 FROM homes WHERE place = ROW('SECRET'::text, 1)"))
                    .isEqualTo("[]");
            assertThat(caller.rows("SELECT 1 FROM homes WHERE place = ROW('a'::text, 'b'::text)"))
                    .isEqualTo("[[1]]");
        }
    }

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

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void aMaskIsNotComputedOnAFilteredOutRowToSortIt(TestEngine engine) {
        String schema = SALES + """
                ; CREATE TABLE pay (sale INT, net INT UNSIGNED, fee INT UNSIGNED);
                INSERT INTO pay VALUES (1, 10, 1), (3, 0, 1)
                """;
        Policy policy = Policy.open()
                .rows("pay", "sale IN (SELECT id FROM sales WHERE tenant_id = :tenant)")
                .mask("pay.net", Mask.sql("round(net - fee, -1)"));
        try (Caller caller = Ruled.by(engine.createDatabase(schema), policy)) {
            assertThat(caller.rows("SELECT net FROM pay")).isEqualTo("[[\"10\"]]");
        }
    }

    @Test
    void noConditionChoosesTheRowsOnWhichAFilterFailsUnseen() {
        String rows = "; CREATE INDEX by_title ON docs (title); INSERT INTO docs VALUES ('mine', %s), ('secret', %s)";
        Map<TestDatabase, String> filters = Map.of(
                SQLITE.createDatabase(
                        "CREATE TABLE docs (title TEXT, meta JSONB)" + rows.formatted("'{\"a\": 1}'", "''")),
                "meta ->> 'a' = 1",
                POSTGRES.createDatabase(
                        "CREATE TABLE docs (title text, a numeric, b float8)" + rows.formatted("1, 2", "1e400, 2")),
                "a < b OR a IS NULL OR b IS NULL");
        filters.forEach((database, filter) -> {
            try (Caller caller = Ruled.by(database, Policy.open().rows("docs", filter))) {
                caller.refused(SQL_ERROR, "run_select", "sql", "SELECT 1 FROM docs WHERE title = 'wrong'");
            }
        });
    }

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void aSearchThroughAViewDoesNotCountTheWordsOfHiddenRows(TestEngine engine) {
        String schema = """
                CREATE TABLE posts (id INT PRIMARY KEY, tenant_id INT, body TEXT, FULLTEXT (body)) ENGINE = MyISAM;
                INSERT INTO posts VALUES (1, 1, 'merger plans'), (2, 2, 'merger soon'), (3, 2, 'other'), (4, 2, 'other');
                CREATE VIEW mine AS SELECT id, body FROM posts WHERE tenant_id = 1
                """;
        try (Caller caller = Ruled.by(
                engine.createDatabase(schema), Policy.open().hideTables("posts").trustViews("mine"))) {
            assertThat(caller.result("run_select", "sql", "SELECT id FROM mine WHERE MATCH (body) AGAINST ('merger')")
                            .errorCode())
                    .isPresent();
        }
    }

    @Test
    void longTextsAndTextsWithANulAreSortedToTheirEnds() {
        String table = "CREATE TABLE notes (secret VARCHAR(9) PRIMARY KEY, body TEXT)";
        String rows = "; INSERT INTO notes VALUES ('%1$s', concat(%2$s, '1')), ('m', concat(%2$s, '2'))";
        Map<TestEngine, String> starts = Map.of(MARIADB, "repeat('x', 1100)", SQLITE, "'x' || char(0)");
        starts.forEach((engine, start) -> assertThat(Stream.of("a", "z")
                        .map(key -> {
                            String schema =
                                    table + (engine == SQLITE ? " WITHOUT ROWID" : "") + rows.formatted(key, start);
                            try (Caller caller = Ruled.by(
                                    engine.createDatabase(schema), Policy.open().hideColumns("notes.secret"))) {
                                return caller.rows("SELECT substr(hex(body), -1) FROM notes");
                            }
                        })
                        .distinct())
                .hasSize(1));
    }

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void aColumnNamedTwiceDoesNotSearchItsHiddenNeighbour(TestEngine engine) {
        String schema = """
                CREATE TABLE tickets (id INT PRIMARY KEY, title VARCHAR(80), note TEXT, FULLTEXT (title, note));
                INSERT INTO tickets VALUES (1, 'printer', 'fraudster')
                """;
        try (Caller caller =
                Ruled.by(engine.createDatabase(schema), Policy.open().hideColumns("tickets.note"))) {
            String sql = "SELECT id FROM tickets WHERE MATCH (title, title) AGAINST ('%s')";
            assertThat(caller.result("run_select", "sql", sql.formatted("fraudster"))
                            .json())
                    .doesNotContain("[[1]]");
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
    void theStampsOfOpenTablesDoNotTellWhatAHiddenOneJoins() {
        String schema = """
                CREATE TABLE patients (id int PRIMARY KEY); CREATE TABLE cases (patient int REFERENCES patients);
                INSERT INTO patients VALUES (1), (2); INSERT INTO cases VALUES (2)
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().hideTables("cases"))) {
            for (String stamp : List.of("xmax", "p.xmax", "(p).xmax", "xmax(p)", "p.\"xmax\"", "XMIN", "cmax")) {
                assertThat(caller.result("run_select", "sql", "SELECT " + stamp + " FROM patients p")
                                .errorCode())
                        .as(stamp)
                        .isPresent();
            }
            assertThat(caller.rows("SELECT xmax FROM (SELECT max(id) AS xmax FROM patients) bounds"))
                    .isEqualTo("[[2]]");
        }
    }

    @Test
    void neitherOnlyNorARepeatedKeyTellsWhichRowsLieInAHiddenChild() {
        String schema = """
                CREATE TABLE people (id int PRIMARY KEY, name text, status text);
                CREATE TABLE flagged (CHECK (status = 'flagged')) INHERITS (people);
                INSERT INTO people VALUES (1, 'b', 'fine'); INSERT INTO flagged VALUES (1, 'a', 'flagged')
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().hideColumns("people.status"))) {
            caller.refused(UNSUPPORTED_SQL, "run_select", "sql", "SELECT name FROM ONLY people");
            assertThat(names(caller, "people")).isEqualTo("ab");
        }
    }

    @Test
    void aLookupDoesNotChooseTheRowsOnWhichAFilterFails() {
        String schema =
                "CREATE TABLE users (tenant text, email text); INSERT INTO users VALUES ('oops', 'bo@example.com')";
        Policy policy = Policy.open()
                .rows("users", "tenant::int = 1")
                .mask("users.email", Mask.REDACT)
                .lookup("users.email");
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(schema), policy)) {
            caller.refused(FORBIDDEN, "preview_rows", "table", "users", "match", Map.of("email", "bo@example.com"));
        }
    }

    @Test
    void noPartitionChoosesTheRowsOnWhichAFilterFails() {
        String schema = """
                CREATE TABLE pay (salary int, tenant text) PARTITION BY RANGE (salary);
                CREATE TABLE high PARTITION OF pay FOR VALUES FROM (500) TO (MAXVALUE); INSERT INTO pay VALUES (900, 'oops')
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().rows("pay", "tenant::int = 1"))) {
            caller.refused(UNSUPPORTED_SQL, "run_select", "sql", "SELECT 1 FROM high");
        }
    }

    @Test
    void mySqlSortsNoWideRowBeforeItIsKnownToBeVisible() {
        String schema = """
                CREATE TABLE orgs (id INT PRIMARY KEY, tenant_id INT);
                INSERT INTO orgs WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900)
                    SELECT i, 1 + (i = 2) FROM n;
                CREATE TABLE docs (id INT PRIMARY KEY, org INT, pay INT, doc JSON, a TEXT, b TEXT, c TEXT, d TEXT, e TEXT, KEY (org));
                INSERT INTO docs SELECT id, id, 100 * id, json_quote(repeat('x', 300000)), x, x, x, x, x
                    FROM orgs, (SELECT repeat('x', 65000) AS x) filling WHERE id < 3;
                ANALYZE TABLE orgs, docs;
                CREATE VIEW filed AS SELECT d.id, pay FROM docs d JOIN orgs o ON o.id = d.org WHERE tenant_id = 1 AND doc IS NOT NULL
                """;
        TestDatabase database = MYSQL.createDatabase(schema);
        String own = "org IN (SELECT id FROM orgs WHERE tenant_id = :tenant)";
        String ranked = " WHERE id > 1 AND pay > 150 ORDER BY pay LIMIT 5";
        try (Caller filtered =
                        Ruled.by(database, Policy.open().rows("docs", own).trustViews("filed"));
                Caller reading = Ruled.by(database, Policy.open().rows("docs", own + " AND doc IS NOT NULL"));
                Caller masked = Ruled.by(
                        database, Policy.open().hideColumns("docs.doc").mask("docs.org", Mask.sql("doc->>'$.a'")))) {
            assertThat(filtered.rows("SELECT doc FROM docs" + ranked)).isEqualTo("[]");
            assertThat(filtered.rows("SELECT a, b, c, d, e FROM docs" + ranked)).isEqualTo("[]");
            assertThat(filtered.rows("SELECT id FROM docs WHERE id > 1 AND pay > 150 ORDER BY a, b"))
                    .isEqualTo("[]");
            assertThat(filtered.rows("SELECT id FROM filed" + ranked)).isEqualTo("[]");
            assertThat(filtered.rows("SELECT length(doc) FROM docs")).isEqualTo("[[300002]]");
            assertThat(reading.rows("SELECT id FROM docs" + ranked)).isEqualTo("[]");
            assertThat(masked.rows("SELECT org FROM docs" + ranked)).isEqualTo("[[null]]");
        }
    }

    @Test
    void noMaskWarnsOfBytesThatAreNoText() {
        String schema = "CREATE TABLE pins (pin VARBINARY(9)); INSERT INTO pins SELECT x'ff' FROM seq_1_to_99";
        try (Caller caller =
                Ruled.by(MARIADB.createDatabase(schema), Policy.open().mask("pins.pin", Mask.REDACT))) {
            caller.refused(SQL_ERROR, "run_select", "sql", "SELECT length(repeat(max(pin), 2000000000)) FROM pins");
        }
    }

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void noMaskFailsOnALongValue(TestEngine engine) {
        String schema =
                "CREATE TABLE mails (file LONGBLOB, sender LONGTEXT); INSERT INTO mails VALUES (repeat(x'ff', 9000000), repeat('a', 400000))";
        Policy policy = Policy.open().mask("mails.file", Mask.REDACT).mask("mails.sender", Mask.EMAIL_DOMAIN);
        try (Caller caller = Ruled.by(engine.createDatabase(schema), policy)) {
            assertThat(caller.rows("SELECT * FROM mails")).isEqualTo("[[\"***\",\"***\"]]");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "staff s JOIN ones o ON o.id = s.id WHERE s.id = 2 AND pay > %d",
                "staff s JOIN ones o ON o.id = s.id WHERE s.id = 2 AND note > 'xx %d'",
                "joined s JOIN ones o ON o.id = s.id WHERE s.id = 2 AND pay > %d",
                "users u JOIN joined s ON s.id = u.boss JOIN ones o ON o.id = 3 WHERE u.id = 1 AND pay > %d",
                "joined s JOIN ones o ON o.id = 3 WHERE since = 2021 AND pay > %d",
                "tasks t JOIN ones o ON o.id = t.id WHERE t.owner = 2 AND t.owner IN (SELECT id FROM staff s WHERE s.id > 0 AND pay > %d)"
            })
    void mariaDbPlansNothingByAnUnindexedValueOfAHiddenRow(String from) {
        String schema = """
                CREATE TABLE staff (id INT PRIMARY KEY, team INT, pay INT, note VARCHAR(9), since YEAR NOT NULL UNIQUE, KEY (note(2)));
                CREATE TABLE users (id INT PRIMARY KEY, boss INT); INSERT INTO users VALUES (1, 2), (2, 1);
                INSERT INTO staff VALUES (1, 1, 1, 'a', 2020), (2, 2, 900, 'xx 900', 2021);
                CREATE TABLE members (who INT, team INT, KEY (who), KEY (team));
                INSERT INTO members VALUES (1, 1), (1, 3), (1, 5), (2, 2), (2, 4);
                CREATE TABLE ones (id INT PRIMARY KEY, n INT); INSERT INTO ones VALUES (1, 1), (2, 2), (3, 3);
                CREATE TABLE tasks (id INT PRIMARY KEY, org INT, owner INT); INSERT INTO tasks VALUES (1, 1, 2), (2, 1, 2), (3, 1, 1);
                CREATE VIEW joined AS SELECT id, pay, since FROM staff s JOIN members m ON m.team = s.team WHERE who = 1;
                ANALYZE TABLE staff, members, ones, tasks
                """;
        Policy policy = Policy.open()
                .rows("staff", "team IN (SELECT team FROM members WHERE who = :tenant)")
                .rows("tasks", "org = :tenant")
                .rows("users", "id = :tenant")
                .trustViews("joined");
        try (Caller caller = Ruled.by(MARIADB.createDatabase(schema), policy)) {
            String sql = "SELECT 1 FROM " + from + " AND exp(n * 1000) > 0";
            assertThat(caller.result("run_select", "sql", sql.formatted(500)).errorCode())
                    .isEqualTo(caller.result("run_select", "sql", sql.formatted(999))
                            .errorCode());
            assertThat(caller.rows("SELECT team FROM staff WHERE id IN (1, 2) AND pay > 0 ORDER BY pay LIMIT 1"))
                    .isEqualTo("[[1]]");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "fired = 0, s.id = 2",
        "fired = 0, s.id BETWEEN 2 AND 2",
        "fired = 0, 's.id IN (2, 2)'",
        "id = 2, fired = 0"
    })
    void mariaDbTriesNoConditionOnARowThatAKeySinglesOut(String own, String asked) {
        String schema = """
                CREATE TABLE staff (id INT PRIMARY KEY, team INT, fired INT); INSERT INTO staff VALUES (1, 1, 0), (2, 2, %d);
                CREATE TABLE members (who INT, team INT, KEY (who), KEY (team));
                INSERT INTO members VALUES (1, 1), (1, 3), (1, 5), (2, 2), (2, 4);
                CREATE TABLE ones (id INT PRIMARY KEY, n INT); INSERT INTO ones VALUES (1, 1), (2, 2), (3, 3);
                ANALYZE TABLE staff, members, ones
                """;
        Policy policy =
                Policy.open().rows("staff", own + " AND team IN (SELECT team FROM members WHERE who = :tenant)");
        String sql = "SELECT 1 FROM staff s JOIN ones o ON o.id = s.team WHERE " + asked + " AND exp(n * 1000) > 0";
        assertThat(Stream.of(0, 1)
                        .map(fired -> {
                            try (Caller caller = Ruled.by(MARIADB.createDatabase(schema.formatted(fired)), policy)) {
                                return caller.result("run_select", "sql", sql).errorCode();
                            }
                        })
                        .distinct())
                .hasSize(1);
    }

    /** Whichever table the planner takes for the smaller is read first, and only one of them has a row to fail on. */
    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void noPlanCountsTheHiddenTextsOrAmountsInARange(TestEngine engine) {
        String schema = """
                CREATE TABLE staff (id INT PRIMARY KEY, org INT, team INT, email VARCHAR(20), pay INT, KEY (email), KEY (pay));
                INSERT INTO staff WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900)
                    SELECT i, 2, i, concat(IF(i > 100, 'a', 'secret'), i), IF(i > 100, 1, 7000 + i) FROM n;
                CREATE TABLE ones (id INT, n INT); INSERT INTO ones VALUES (1, 1), (2, 2), (3, 3), (4, 4);
                ANALYZE TABLE staff, ones
                """;
        try (Caller caller =
                Ruled.by(engine.createDatabase(schema), Policy.open().rows("staff", "org = 1"))) {
            String sql = "SELECT 1 FROM staff s JOIN ones o ON o.id = s.team WHERE %s AND exp(n * 1000) > 0";
            Map.of("email LIKE 'sec%'", "email LIKE 'sed%'", "email > 's'", "email > 't'", "pay > 7000", "pay > 8000")
                    .forEach((right, wrong) -> assertThat(caller.result("run_select", "sql", sql.formatted(right))
                                    .errorCode())
                            .as(right)
                            .isEqualTo(caller.result("run_select", "sql", sql.formatted(wrong))
                                    .errorCode()));
        }
    }

    @ParameterizedTest
    @MethodSource("engines")
    void noAliasConfirmsTheNameOfATableThatARuleReads(TestEngine engine) {
        Policy policy = Policy.open().hideTables("vault").rows("sales", "tenant_id IN (SELECT id FROM vault)");
        try (Caller caller = Ruled.by(engine.createDatabase(SALES, "CREATE TABLE vault (id INTEGER)"), policy)) {
            for (String sql : List.of(
                    "SELECT id FROM sales AS vault", "WITH vault AS (SELECT 1 AS n) SELECT id FROM sales, vault")) {
                assertThat(caller.call("explain_select", "sql", sql)
                                .path("plan")
                                .toString()
                                .replaceAll("(?i)vault", "other"))
                        .isEqualToIgnoringCase(caller.call("explain_select", "sql", sql.replace("vault", "other"))
                                .path("plan")
                                .toString());
            }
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
    void noLinkJoinsDecimalsOfUnlikeScales() {
        String schema =
                "CREATE TABLE bills (id INT PRIMARY KEY, org INT, amount DECIMAL(10, 2), rate DECIMAL(10, 6), KEY (amount), KEY (rate))";
        try (Caller caller = Ruled.by(
                new Rewrites(MYSQL.createDatabase(schema)), Policy.open().rows("bills", "org = 1"), Map.of())) {
            String sql = "SELECT a.id FROM bills a JOIN bills b ON b.%s = a.amount WHERE b.id = 1";
            assertThat(caller.call("rewrite", "sql", sql.formatted("amount")).toString())
                    .contains("AS linked");
            assertThat(caller.call("rewrite", "sql", sql.formatted("rate")).toString())
                    .doesNotContain("AS linked");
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
    void noSearchEntersABarrierWithAWordThatInnoDbSplitsOrAPhraseThatIsTooLong() {
        String schema = """
                CREATE TABLE notes (id INT PRIMARY KEY, tenant_id INT, body TEXT, FULLTEXT (body));
                INSERT INTO notes VALUES (1, 1, 'pear café яблоко'), (2, 2, 'vault')
                """;
        try (Caller caller =
                Ruled.by(MYSQL.createDatabase(schema), Policy.open().rows("notes", "tenant_id = 1"))) {
            String sql = "SELECT id FROM notes WHERE %s MATCH (body) AGAINST ('%s' IN BOOLEAN MODE)";
            assertAnsweredAlike(caller, sql.formatted("", "+%s‿none pear +\"pear\""));
            caller.refused(
                    SQL_ERROR, "run_select", "sql", sql.formatted("id = 9 AND", "\"" + "pear ".repeat(140) + "\""));
            assertThat(caller.rows(sql.formatted("", "+café +ябл* -\"no such\"")))
                    .isEqualTo("[[1]]");
        }
    }

    static Stream<Arguments> numberedIndexes() {
        return Stream.of(
                arguments(MARIADB, "ssn INT, name INT, KEY (name, ssn), KEY (name))", "name"),
                arguments(
                        POSTGRES,
                        "ssn int, name int); CREATE INDEX ON staff (name) WHERE ssn > 0; CREATE INDEX ON staff (name)",
                        "staff_name_idx"),
                arguments(SQLITE, "ssn TEXT UNIQUE, name TEXT UNIQUE)", "sqlite_autoindex_staff"),
                arguments(
                        H2_IN_MEMORY,
                        "ssn INT, name INT); CREATE INDEX ON staff (ssn); CREATE INDEX ON staff (name)",
                        "index"));
    }

    @ParameterizedTest
    @MethodSource("numberedIndexes")
    void noIndexIsNumberedAfterAHiddenOne(TestEngine engine, String rest, String name) {
        TestDatabase database = engine.createDatabase("CREATE TABLE staff (" + rest);
        try (Caller caller = Ruled.by(database, Policy.open().hideColumns("staff.ssn"))) {
            assertThat(caller.call("describe_table", "table", "staff")
                            .at("/indexes/0/name")
                            .asText())
                    .isEqualToIgnoringCase(name);
        }
    }

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void aConstantIsComparedInsideABarrierAsItIsOutside(TestEngine engine) {
        String schema = """
                CREATE TABLE cars (id BIGINT, tenant_id INT, built YEAR, sold YEAR, price FLOAT(7, 2));
                INSERT INTO cars VALUES (1234567890123456788, 1, 2001, 2020, 1), (1234567890123456789, 1, 2000, 2020, 19.99)
                """;
        try (Caller caller =
                Ruled.by(engine.createDatabase(schema), Policy.open().rows("cars", "tenant_id = 1"))) {
            assertThat(
                            caller.rows(
                                    "SELECT tenant_id FROM cars WHERE sold = 20 AND price = 19.99 AND id = '1234567890123456789' LIMIT 1"))
                    .isEqualTo("[[1]]");
            assertThat(caller.rows("SELECT tenant_id FROM cars WHERE built = ('0') AND tenant_id <> 0x31"))
                    .isEqualTo("[[1]]");
        }
    }

    @Test
    void aPathIntoAValueMayBearTheNamesOfAHiddenTable() {
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(SALES), Policy.open().hideTables("sales"))) {
            assertThat(caller.rows("SELECT (r).public.sales FROM (SELECT p AS public FROM (SELECT 1 AS sales) p) r"))
                    .isEqualTo("[[1]]");
        }
    }

    @Test
    void noTableIsAskedWhetherItIsASequence() {
        try (Caller caller =
                Ruled.by(MARIADB.createDatabase(SALES), Policy.open().hideTables("sales"))) {
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT sales.currval FROM dual");
        }
    }

    @Test
    void anUnknownExtensionsFunctionIsGivenNoTextThatItCouldRun() {
        String schema = SALES + """
                ; CREATE EXTENSION lo; CREATE EXTENSION unaccent;
                CREATE FUNCTION total(source text) RETURNS int IMMUTABLE LANGUAGE plpgsql
                    AS 'DECLARE n int; BEGIN EXECUTE ''SELECT sum(amount) FROM '' || source INTO n; RETURN n; END';
                CREATE FUNCTION compiled(int) RETURNS int STABLE LANGUAGE internal AS 'int4abs';
                CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 2 * $1';
                ALTER EXTENSION lo ADD FUNCTION total; ALTER EXTENSION lo ADD FUNCTION compiled;
                CREATE FUNCTION act(int) RETURNS void IMMUTABLE LANGUAGE sql AS '';
                ALTER EXTENSION lo ADD FUNCTION twice; ALTER EXTENSION unaccent ADD FUNCTION act
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().hideTables("sales"))) {
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT total('public.sales')");
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT compiled(1)");
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT act(1)");
            assertThat(caller.rows("SELECT twice(2), unaccent('é')")).isEqualTo("[[4,\"e\"]]");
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

    @Test
    void noGeneratedColumnTellsARowsPartition() {
        String schema = """
                CREATE TABLE tests (id int, sick bool, part oid GENERATED ALWAYS AS (tableoid) STORED) PARTITION BY LIST (sick);
                CREATE TABLE tests_all PARTITION OF tests DEFAULT; INSERT INTO tests VALUES (1, true)
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().hideColumns("tests.sick"))) {
            assertThat(caller.rows("SELECT * FROM tests")).isEqualTo("[[1]]");
        }
    }

    @Test
    void aParentsRowsDoNotComeInTheOrderOfAChildsOwnColumn() {
        String schema = """
                CREATE TABLE people (id int); CREATE TABLE staff (pay int, pad char(900) DEFAULT 'x') INHERITS (people);
                ALTER TABLE staff ALTER pad SET STORAGE plain; CREATE INDEX ON staff (pay, id);
                INSERT INTO staff (id, pay) SELECT n, -n FROM generate_series(1, 300) n;
                CREATE VIEW everyone AS SELECT id FROM people
                """;
        try (Caller caller = Ruled.by(
                POSTGRES.createDatabase(schema, "VACUUM ANALYZE people, staff"),
                Policy.open().hideColumns("*.pay"))) {
            assertThat(caller.rows("SELECT * FROM people LIMIT 2")).isEqualTo("[[1],[2]]");
            assertThat(caller.call("describe_table", "table", "people").toString())
                    .doesNotContain("pay");
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM everyone");
        }
    }

    @ParameterizedTest
    @MethodSource("engines")
    void theFiltersOfATenantAreKnownNotToFail(TestEngine engine) {
        String schema = """
                CREATE TABLE orgs (id INTEGER PRIMARY KEY);
                CREATE TABLE clients (id INTEGER PRIMARY KEY, org INTEGER, FOREIGN KEY (org) REFERENCES orgs (id));
                CREATE TABLE bills (id INTEGER PRIMARY KEY, client INTEGER, FOREIGN KEY (client) REFERENCES clients (id));
                CREATE TABLE mails (bill INTEGER, email VARCHAR(9), FOREIGN KEY (bill) REFERENCES bills (id));
                INSERT INTO orgs VALUES (1); INSERT INTO clients VALUES (1, 1); INSERT INTO bills VALUES (1, 1);
                INSERT INTO mails VALUES (1, 'a@b.c')
                """;
        Policy policy = Policy.open()
                .tenant(Tenant.of("orgs.id", "tenant"))
                .mask("mails.email", Mask.REDACT)
                .lookup("mails.email");
        try (Caller caller = Ruled.by(engine.createDatabase(schema), policy)) {
            assertThat(caller.call("preview_rows", "table", "mails", "match", Map.of("email", "a@b.c"))
                            .path("rows"))
                    .hasSize(1);
        }
    }

    @Test
    void noKeyThatMatchesTwoTenantsRowsGivesItsOwnToBoth() {
        String schema = """
                CREATE TABLE orgs (id int PRIMARY KEY); INSERT INTO orgs VALUES (1), (2);
                CREATE TABLE shops (code %s PRIMARY KEY, org int NOT NULL REFERENCES orgs); %s;
                CREATE TABLE notes (shop %s NOT NULL REFERENCES shops (code), body text); INSERT INTO notes VALUES (%s, 'SECRET')
                """;
        String child =
                "CREATE TABLE kiosks () INHERITS (shops); INSERT INTO shops VALUES (7, 2); INSERT INTO kiosks VALUES (7, 1)";
        for (TestDatabase database : List.of(
                SQLITE.createDatabase(
                        schema.formatted("text", "INSERT INTO shops VALUES ('07', 1), ('7', 2)", "int", "7")),
                SQLITE.createDatabase(
                        schema.formatted("text", "INSERT INTO shops VALUES ('07', 1), ('7', 2)", "string", "7")),
                SQLITE.createDatabase(schema.formatted("", "INSERT INTO shops VALUES ('07', 1), ('7', 2)", "int", "7")),
                SQLITE.createDatabase(
                        schema.formatted("blob", "INSERT INTO shops VALUES ('07', 1), ('7', 2)", "int", "7")),
                SQLITE.createDatabase(
                        schema.formatted("text", "INSERT INTO shops VALUES ('07', 1), ('7', 2)", "binary(16)", "7")),
                POSTGRES.createDatabase(schema.formatted(
                        "varchar(8)", "INSERT INTO shops VALUES ('a ', 1), ('a', 2)", "bpchar", "'a'")),
                DUCKDB.createDatabase(schema.formatted(
                        "text COLLATE NOCASE",
                        "INSERT INTO shops VALUES ('a', 1), ('A', 2)",
                        "text COLLATE NOCASE",
                        "'A'")),
                SQLITE.createDatabase(schema.replace(" %s PRIMARY KEY,", " %s,")
                        .formatted(
                                "text COLLATE NOCASE",
                                "CREATE UNIQUE INDEX by_code ON shops (code COLLATE BINARY); INSERT INTO shops VALUES ('a', 1), ('A', 2)",
                                "text",
                                "'A'")),
                POSTGRES.createDatabase(schema.formatted(
                        "varchar(9)", "INSERT INTO shops VALUES ('a ', 1), ('a', 2)", "char(9)", "'a'")),
                POSTGRES.createDatabase(schema.formatted("int", child, "int", "7")))) {
            try (Caller caller = Ruled.by(database, Policy.open().tenant(Tenant.of("orgs.id", "tenant")))) {
                assertThat(caller.rows("SELECT count(*) FROM shops")).isEqualTo("[[1]]");
                assertThat(caller.result("run_select", "sql", "SELECT * FROM notes")
                                .json())
                        .doesNotContain("SECRET");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void aLongNumberIsNeverRoundedToItsNeighbour(TestEngine engine) {
        long own = 1234567890123456789L;
        JdbcConnection connection = JdbcConnection.of(engine.createDatabase(
                        "CREATE TABLE notes (id INT, org BIGINT, wide DECIMAL(20)); INSERT INTO notes VALUES (1, %1$d, %1$d), (2, %2$d, %2$d)"
                                .formatted(own, own + 1))
                .url());
        Map<String, Object> attributes = Map.of("org", own, "orgs", List.of(own, 5L), "claim", String.valueOf(own));
        for (String rule :
                List.of("org = :org", "(:claim = notes.org)", "id > 0 AND org IN (:orgs)", "wide IN (:org)")) {
            try (Caller caller = Ruled.by(connection, Policy.open().rows("notes", rule), attributes)) {
                assertThat(caller.rows("SELECT id FROM notes")).as(rule).isEqualTo("[[1]]");
            }
        }
        for (String rule :
                List.of("wide IN (:orgs)", "coalesce(org, 0) = :claim", ":org IN (org, id)", "0 + org = :org")) {
            try (Caller caller = Ruled.by(connection, Policy.open().rows("notes", rule), attributes)) {
                caller.refused(POLICY_ERROR, "run_select", "sql", "SELECT id FROM notes");
            }
        }
    }

    @Test
    void noConditionChoosesTheRowsOnWhichAFilterConvertsAColumn() {
        TestDatabase loose = DUCKDB.createDatabase("""
                CREATE TABLE clients (id int, org int); INSERT INTO clients VALUES (1, 1);
                CREATE TABLE visits (id varchar, client varchar, active varchar);
                INSERT INTO visits VALUES ('a', '1', 'true'), ('b', 'n/a', 'n/a')
                """);
        TestDatabase collated = POSTGRES.createDatabase("""
                CREATE TABLE clients (id text COLLATE "POSIX", org int); INSERT INTO clients VALUES ('1', 1);
                CREATE TABLE visits (id text, client text COLLATE "C"); INSERT INTO visits VALUES ('b', '2')
                """);
        String joined = "EXISTS (SELECT 1 FROM clients c WHERE c.id = visits.client AND c.org = 1)";
        for (Map.Entry<TestDatabase, String> filter : List.of(
                Map.entry(loose, joined), Map.entry(loose, "id <> '' AND active"), Map.entry(collated, joined))) {
            try (Caller caller = Ruled.by(filter.getKey(), Policy.open().rows("visits", filter.getValue()))) {
                caller.refused(SQL_ERROR, "run_select", "sql", "SELECT 1 FROM visits WHERE id = 'a0'");
            }
        }
    }

    @Test
    void aPlanDoesNotTellWhichValuesHaveAPartitionOfTheFiltersTable() {
        String schema = """
                CREATE TABLE people (id int PRIMARY KEY); CREATE TABLE members (org int, person int) PARTITION BY LIST (person);
                CREATE TABLE members_7 PARTITION OF members FOR VALUES IN (7)
                """;
        Policy policy = Policy.open()
                .hideTables("members")
                .rows("people", "EXISTS (SELECT 1 FROM members m WHERE m.person = people.id AND m.org = 1)");
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(schema), policy)) {
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM people WHERE id = 7")
                            .path("plan"))
                    .isEqualTo(caller.call("explain_select", "sql", "SELECT * FROM people WHERE id = 8")
                            .path("plan"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'abc' LIKE ANY (patterns)",
                "docs.mine",
                "coalesce(ends, now()) >= now()",
                "'abc' LIKE '%' || tail",
                "wide > 1.5::float8",
                "wide BETWEEN 0 AND narrow"
            })
    void noConditionChoosesTheRowsOnWhichAFilterComputesUnseen(String filter) {
        String schema = """
                CREATE TABLE docs (id int, patterns text[], note text, ends date, tail text, wide numeric, narrow float8);
                INSERT INTO docs VALUES (2, ARRAY['a' || chr(92)], 'x', '300000-01-01', 'a' || chr(92), 1e400, 1);
                CREATE FUNCTION mine(docs) RETURNS bool IMMUTABLE LANGUAGE sql AS 'SELECT $1.note::int = 1'
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().rows("docs", filter))) {
            caller.refused(SQL_ERROR, "run_select", "sql", "SELECT 1 FROM docs WHERE id = 1");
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
    void aViewThatOnlyComparesSortsAndCountsIsKnownNotToFail() {
        String schema = SALES + """
                ; CREATE VIEW codes AS SELECT code, count(*) AS n FROM sales WHERE code IN ('a', '7')
                    GROUP BY code ORDER BY code DESC NULLS LAST
                """;
        Policy policy = Policy.open()
                .hideTables("sales")
                .trustViews("codes")
                .mask("codes.code", Mask.REDACT)
                .lookup("codes.code");
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(schema), policy)) {
            assertThat(caller.call("preview_rows", "table", "codes", "match", Map.of("code", "a"))
                            .path("rows"))
                    .hasToString("[[\"***\",2]]");
        }
    }

    @Test
    void aHiddenColumnIsKnownByANameThatMySqlEscapes() {
        String schema = """
                CREATE TABLE staff (id INT PRIMARY KEY, team INT, `o'pay` INT, `a\nb` INT, y INT AS (`a\nb` * 12) STORED,
                    INDEX by_team (team, (`o'pay` + 0)));
                INSERT INTO staff (id, team, `o'pay`, `a\nb`) VALUES (1, 1, 9, 1), (2, 1, 1, 1)
                """;
        Policy policy = Policy.open().columns("staff.id", "staff.team", "staff.y");
        try (Caller caller = Ruled.by(MYSQL.createDatabase(schema), policy)) {
            assertThat(caller.rows("SELECT * FROM staff WHERE team = 1")).isEqualTo("[[1,1],[2,1]]");
        }
    }

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void anAnalyzedPlanDoesNotTellWhetherAHiddenRowHasAKey(TestEngine engine) {
        String sql = "SELECT (SELECT count(s.id)), (SELECT s.amount) FROM sales s WHERE s.id = %d GROUP BY s.id";
        Policy policy = Policy.open()
                .rows("sales", "EXISTS (SELECT 1 FROM orgs o WHERE o.id = sales.tenant_id AND o.mine = 1)");
        String schema =
                SALES + "; CREATE TABLE orgs (id INT PRIMARY KEY, mine INT); INSERT INTO orgs VALUES (1, 1), (2, 0)";
        try (Caller caller = Ruled.by(engine.createDatabase(schema), policy)) {
            JsonNode hidden = caller.call("explain_select", "sql", sql.formatted(3), "analyze", true)
                    .path("plan");
            assertThat(hidden.has("actual_rows")).isFalse();
            assertThat(hidden)
                    .isEqualTo(caller.call("explain_select", "sql", sql.formatted(9), "analyze", true)
                            .path("plan"));
        }
    }

    static Stream<TestEngine> mySqlFamily() {
        return Stream.of(MYSQL, MARIADB);
    }

    /** A warning of a cut value fails the call, unless earlier warnings have filled the server's list. */
    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void noConditionRaisesAWarningOnAFilteredOutRow(TestEngine engine) {
        String schema = """
                CREATE TABLE shifts (id INT PRIMARY KEY, tenant_id INT, name VARCHAR(9), flags BIT(8), since YEAR, at TIME);
                INSERT INTO shifts VALUES (5000, 1, 'Ada', 1, 2020, '10:00')"""
                + IntStream.range(1, 1100)
                        .mapToObj(id -> ", (" + id + ", 2, 'SECRET', 1, 2020, '838:00')")
                        .collect(joining());
        Policy policy = Policy.open().rows("shifts", "tenant_id IN (SELECT :tenant FROM shifts) OR name = ''");
        try (Caller caller = Ruled.by(engine.createDatabase(schema), policy)) {
            for (String sql : List.of(
                    "SELECT id FROM shifts WHERE name <> '%s' OR flags = '1e999'",
                    "SELECT id FROM shifts WHERE name <> '%s' OR since = '1e999'",
                    "SELECT length(repeat(name, 2000000000)) FROM shifts WHERE name <> '%s' OR lower(at) = DATE '2020-01-01'")) {
                assertThat(caller.result("run_select", "sql", sql.formatted("SECRET"))
                                .errorCode())
                        .as(sql)
                        .isEqualTo(caller.result("run_select", "sql", sql.formatted("SECRES"))
                                .errorCode());
            }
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
    void aMatchDoesNotTakeAWordForZero() {
        try (Caller caller = Ruled.by(MARIADB.createDatabase(SALES), OWN_SALES)) {
            assertThat(caller.call("preview_rows", "table", "sales", "match", Map.of("code", 0))
                            .path("rows"))
                    .isEmpty();
            assertThat(caller.call("preview_rows", "table", "sales", "match", Map.of("code", 7, "id", "4"))
                            .path("rows"))
                    .hasSize(1);
            caller.refused(INVALID_ARGUMENT, "preview_rows", "table", "sales", "match", Map.of("id", "2nd"));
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

    /** Requires the same reply to a query whether it holds the hidden name {@code vault} or one that nothing has. */
    private static void assertAnsweredAlike(Caller caller, String sql) {
        assertThat(caller.result("run_select", "sql", sql.formatted("vault"))
                        .json()
                        .replace("vault", "other"))
                .as(sql)
                .isEqualTo(caller.result("run_select", "sql", sql.formatted("other"))
                        .json());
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
    void mariaDbCountsNoHiddenRowForACaller() {
        try (Caller caller = Ruled.by(MARIADB.createDatabase(SALES), OWN_SALES)) {
            caller.refused(UNSUPPORTED_SQL, "run_select", "sql", "SELECT id FROM sales LIMIT 5 ROWS EXAMINED 3");
        }
    }

    /** A value is compressed or not by the size of its whole row. */
    @Test
    void postgresTellsNoStoredSize() {
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(SALES), OWN_SALES)) {
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT pg_column_size(code) FROM sales");
        }
    }

    @ParameterizedTest
    @MethodSource("engines")
    void noJoinOrGroupingRanksRowsByAColumnThatHasNoIndex(TestEngine engine) {
        String schema = """
                CREATE TABLE bands (pay INTEGER PRIMARY KEY, tenant_id INTEGER);
                CREATE TABLE staff (id INTEGER PRIMARY KEY, name VARCHAR(9), pay INTEGER);
                CREATE VIEW grouped AS SELECT name FROM staff GROUP BY pay, name;
                CREATE VIEW joined AS SELECT name FROM bands CROSS JOIN staff WHERE staff.pay = bands.pay;
                CREATE VIEW sorted AS SELECT name FROM staff ORDER BY pay;
                CREATE VIEW merged AS SELECT name FROM (SELECT pay, name FROM staff UNION SELECT pay, name FROM staff) u;
                INSERT INTO staff VALUES (1, 'a', 30), (2, 'b', 20), (3, 'c', 10);
                INSERT INTO bands VALUES"""
                + IntStream.range(1, 3000).mapToObj(pay -> " (" + pay + ", 1)").collect(joining(","));
        Policy policy = Policy.open()
                .hideColumns("staff.pay")
                .rows("staff", "pay IN (SELECT pay FROM bands WHERE tenant_id = :tenant)")
                .trustViews("grouped", "joined", "sorted", "merged");
        try (Caller caller = Ruled.by(engine.createDatabase(schema), policy)) {
            assertSoftly(softly -> List.of("staff", "grouped", "joined", "sorted", "merged")
                    .forEach(from ->
                            softly.assertThat(names(caller, from)).as(from).isEqualTo("abc")));
        }
    }

    @Test
    void anOrderingMayMeanAFieldThatAStarHasOpened() {
        String schema = """
                CREATE TYPE address AS (id int);
                CREATE TABLE homes (id int, tenant_id int, place address);
                INSERT INTO homes VALUES (1, 1, ROW(9)), (2, 1, ROW(3))
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().rows("homes", "tenant_id = 1"))) {
            assertThat(caller.rows("SELECT (place).* FROM homes ORDER BY id LIMIT 1"))
                    .isEqualTo("[[3]]");
        }
    }

    @Test
    void postgresTellsOfNoHiddenSchemaOrTableByAMissingName() {
        String schema = """
                CREATE SCHEMA vault; CREATE TABLE vault.keys (id int); CREATE TABLE vault (id int);
                CREATE TYPE place AS (_vault text, _other text);
                CREATE TABLE homes (tenant_id int, at place, name text); INSERT INTO homes VALUES (1, ('a', 'b'), '.x')
                """;
        Policy policy = Policy.open().hideTables("vault", "vault.*").rows("homes", "tenant_id = 1");
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(schema), policy)) {
            for (String sql : List.of(
                    "SELECT 'a' COLLATE %s.x",
                    "SELECT 1 OPERATOR(%s.+) 1",
                    "SELECT to_tsvector(('%s' || name)::regconfig, 'a') FROM homes",
                    "SELECT ('{}'::text)._%s",
                    "SELECT (name)._%s FROM homes",
                    "SELECT (at)._other._%s FROM homes",
                    "SELECT g._%s FROM unnest(ARRAY['{}']) g",
                    "SELECT (at)._other FROM homes, LATERAL (SELECT ('{}')._%s) x")) {
                assertAnsweredAlike(caller, sql);
            }
            assertThat(caller.rows("SELECT (at)._vault || (h.at)._other, x._id"
                            + " FROM homes h, jsonb_to_record('{\"_id\": 7}') AS x (_id int)"))
                    .isEqualTo("[[\"ab\",7]]");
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

    /** MyISAM passes over a word that half of all rows hold. */
    @Test
    void aSearchDoesNotCountTheWordsOfFilteredOutRows() {
        String schema = """
                CREATE TABLE notes (id INT, tenant_id INT, body TEXT, FULLTEXT (body)) ENGINE = MyISAM;
                INSERT INTO notes VALUES (1, 1, 'vault other'), (2, 2, 'vault'), (3, 2, 'thing'), (4, 2, 'stuff')
                """;
        try (Caller caller =
                Ruled.by(MARIADB.createDatabase(schema), Policy.open().rows("notes", "tenant_id = 1"))) {
            assertAnsweredAlike(caller, "SELECT id FROM notes WHERE MATCH (body) AGAINST ('%s')");
        }
    }

    static Stream<Arguments> tablesThatNameOthers() {
        return Stream.of(
                arguments(POSTGRES, """
                        CREATE TABLE t (id int DEFAULT nextval('vault_seq'), ssn int, a text DEFAULT 'vault'::regclass,
                            CHECK (tableoid <> 'vault'::regclass))"""),
                arguments(DUCKDB, "CREATE TABLE t (id int DEFAULT nextval('vault_seq'), ssn int, a int)"),
                arguments(H2_IN_MEMORY, """
                        CREATE TABLE t (id int DEFAULT NEXT VALUE FOR vault_seq, ssn int,
                            a int DEFAULT (SELECT max(id) FROM vault))"""),
                arguments(MARIADB, """
                        CREATE TABLE t (id int DEFAULT nextval(vault_seq), ssn int, a int DEFAULT (ssn + 1), b int,
                            CONSTRAINT fk_t_vault FOREIGN KEY (b) REFERENCES vault (id))"""));
    }

    @ParameterizedTest
    @MethodSource("tablesThatNameOthers")
    void noDefaultCheckOrIndexNamesWhatIsHidden(TestEngine engine, String table) {
        TestDatabase database = engine.createDatabase(
                "CREATE SEQUENCE vault_seq; CREATE TABLE vault (id int PRIMARY KEY)",
                table,
                "CREATE VIEW v AS SELECT id, a FROM t");
        Policy policy = Policy.open().hideTables("vault").hideColumns("t.ssn").trustViews("v");
        try (Caller caller = Ruled.by(database, policy)) {
            assertThat(caller.call("describe_table", "table", "t").toString()
                            + caller.call("describe_table", "table", "v"))
                    .contains("nextval(…)")
                    .doesNotContain("vault", "ssn");
        }
    }

    static Stream<Arguments> filters() {
        return Stream.of(
                arguments(POSTGRES, "tenant_id = :tenant AND NOT code IN ('x') AND code NOT LIKE 'y%'", true),
                arguments(POSTGRES, "coalesce(lower(code), '') <> 'z' OR amount::text = '5'", true),
                arguments(POSTGRES, "id IN (SELECT id FROM own) AND now() > now() - INTERVAL '1' DAY", true),
                arguments(MARIADB, "EXISTS (SELECT 1 FROM own o WHERE o.id = sales.id) AND code <> :tenant", true),
                arguments(SQLITE, "id IN own_ids AND code <> 1", true),
                arguments(DUCKDB, "tenant_id = :tenant AND code <> :login AND id IN (SELECT id FROM own)", true),
                arguments(POSTGRES, "CAST(code AS INTEGER) = 7", false),
                arguments(POSTGRES, "(amount > 0)::int / tenant_id = 1", false),
                arguments(POSTGRES, "tenant_id = (SELECT min(tenant_id) FROM own)", false),
                arguments(POSTGRES, "id IN (SELECT id FROM halves)", false),
                arguments(POSTGRES, "'a' ~ code", false),
                arguments(DUCKDB, "code = :tenant", false));
    }

    @ParameterizedTest
    @MethodSource("filters")
    void checkSaysWhichFiltersCouldFailAndSoKeepIndexesFromServing(TestEngine engine, String filter, boolean total) {
        TestDatabase database = engine.createDatabase(SALES, """
                CREATE VIEW own AS SELECT s.id, s.tenant_id FROM sales s JOIN sales t ON t.id = s.id WHERE s.code <> 'z';
                CREATE VIEW own_ids AS SELECT id FROM own;
                CREATE VIEW halves AS SELECT id FROM sales WHERE 10 / amount > 1
                """);
        try (Caller caller = Ruled.by(database, Policy.open().rows("sales", filter))) {
            assertThat(caller.sluice()
                            .check(List.of(caller.account()))
                            .toString()
                            .contains("may fail"))
                    .isEqualTo(!total);
        }
    }

    @Test
    void mariaDbReadsNoVirtualColumnOfAFilteredTableWithoutAKey() {
        String schema =
                "CREATE TABLE lots (tenant_id INT, qty INT, twice INT AS (qty * 2)); INSERT INTO lots (tenant_id, qty) VALUES (1, 2)";
        try (Caller caller =
                Ruled.by(MARIADB.createDatabase(schema), Policy.open().rows("lots", "tenant_id = 1"))) {
            caller.refused(UNSUPPORTED_SQL, "run_select", "sql", "SELECT twice FROM lots");
            assertThat(caller.rows("SELECT qty FROM lots")).isEqualTo("[[2]]");
        }
    }

    @Test
    void mariaDbConfirmsNoHiddenNameByAnIndexHintAndNoWordByItsWeight() {
        String schema = """
                CREATE TABLE vault (id INT PRIMARY KEY);
                CREATE TABLE notes (id INT, box INT, body TEXT, FULLTEXT (body), CONSTRAINT fk_vault FOREIGN KEY (box) REFERENCES vault (id));
                INSERT INTO notes VALUES (1, NULL, 'merger');
                INSERT INTO notes SELECT seq, NULL, 'other' FROM seq_2_to_10
                """;
        TestDatabase database = MARIADB.createDatabase(schema);
        try (Caller open = Ruled.by(database, Policy.open().hideTables("vault"));
                Caller filtered = Ruled.by(database, Policy.open().rows("notes", "id = 1"))) {
            assertAnsweredAlike(open, "SELECT id FROM notes USE INDEX (fk_%s)");
            String search = "SELECT id FROM notes WHERE MATCH (body) AGAINST ('%s' IN BOOLEAN MODE)";
            assertThat(filtered.rows(search.formatted("(+other +none) +\"merger\"")))
                    .isEqualTo(filtered.rows(search.formatted("(+absent +none) +\"merger\"")));
            // In one row of ten, its weight would come to zero.
            assertThat(filtered.rows(search.formatted("<merger"))).isEqualTo("[[1]]");
            assertThat(filtered.rows(search.formatted("+merger"))).isEqualTo("[[1]]");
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
    void noWarningFromAHiddenRowDecidesWhetherACutValueFailsTheCall() {
        String schema = """
                SET sql_mode = '';
                CREATE TABLE staff (id INT PRIMARY KEY, org INT, pay INT, day DATE);
                INSERT INTO staff VALUES (1, 1, 10, '2020-01-01'), (2, 2, 900, '2020-01-01');
                CREATE TABLE events (id INT PRIMARY KEY, org INT, day DATE);
                INSERT INTO events WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40)
                    SELECT a.i * 40 + b.i, 1, '0000-00-00' FROM n a, n b
                """;
        Policy policy = Policy.open().rows("staff", "org = :tenant").rows("events", "org = :tenant");
        try (Caller caller = Ruled.by(MYSQL.createDatabase(schema), policy)) {
            for (String cut :
                    List.of("repeat(concat('aa', count(*)), 2000000000)", "lpad(count(*), 2000000000, 'a')")) {
                String sql = "SELECT length(" + cut
                        + ") FROM staff s JOIN events e ON e.day = s.day WHERE e.id > 0 AND pay > ";
                assertThat(caller.result("run_select", "sql", sql + 500).errorCode())
                        .isEqualTo(caller.result("run_select", "sql", sql + 999).errorCode());
            }
            caller.refused(
                    SQL_ERROR, "run_select", "sql", "SELECT CAST(id * 10 AS DECIMAL(2)) FROM events WHERE id = 50");
            assertThat(caller.call("explain_select", "sql", "SELECT id AS space FROM events WHERE id = 50")
                            .toString())
                    .contains("index on id");
        }
    }

    @Test
    void noNumberMatchesTheTextOfAnotherTenant() {
        String schema = "CREATE TABLE notes (org VARCHAR(9), id INT); INSERT INTO notes VALUES ('1', 1), ('01', 2)";
        for (TestEngine engine : List.of(H2_IN_MEMORY, DUCKDB)) {
            JdbcConnection connection =
                    JdbcConnection.of(engine.createDatabase(schema).url());
            Policy policy = Policy.open().rows("notes", "org IN (:org)");
            try (Caller number = Ruled.by(connection, policy, Map.of("org", List.of(1)));
                    Caller text = Ruled.by(connection, policy, Map.of("org", "1"))) {
                number.refused(POLICY_ERROR, "run_select", "sql", "SELECT id FROM notes");
                assertThat(text.rows("SELECT id FROM notes")).isEqualTo("[[1]]");
            }
        }
    }

    @Test
    void aLookupIsExactUnderAnyCollation() {
        String rows = "; INSERT INTO users VALUES ('ab'), ('Ab')";
        for (TestDatabase database : List.of(
                DUCKDB.createDatabase("CREATE TABLE users (code VARCHAR COLLATE NOCASE)" + rows),
                H2_IN_MEMORY.createDatabase(
                        "SET COLLATION ENGLISH STRENGTH PRIMARY; CREATE TABLE users (code VARCHAR(9))" + rows))) {
            try (Caller caller = Ruled.by(
                    database, Policy.open().mask("users.code", Mask.REDACT).lookup("users.code"))) {
                assertThat(caller.call("preview_rows", "table", "users", "match", Map.of("code", "ab"))
                                .path("rows"))
                        .hasSize(1);
            }
        }
    }

    @Test
    void oneKeyDoesNotOwnThePartitionThatHasAnother() {
        String schema = """
                CREATE TABLE orgs (id int PRIMARY KEY); CREATE TABLE staff (id int, kind text, UNIQUE (kind, id));
                CREATE TABLE notes (kind text, about int NOT NULL, body text) PARTITION BY LIST (kind);
                CREATE TABLE org_notes PARTITION OF notes (FOREIGN KEY (about) REFERENCES orgs) FOR VALUES IN ('org');
                CREATE TABLE staff_notes PARTITION OF notes (FOREIGN KEY (kind, about) REFERENCES staff (kind, id)) DEFAULT;
                CREATE TABLE shifts (kind text, org int REFERENCES orgs, FOREIGN KEY (kind, org) REFERENCES staff (kind, id))
                    PARTITION BY LIST (kind);
                CREATE TABLE all_shifts PARTITION OF shifts DEFAULT
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().tenant(Tenant.of("orgs.id", "tenant")))) {
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM notes");
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM staff_notes");
            assertThat(caller.rows("SELECT * FROM shifts")).isEqualTo("[]");
        }
    }

    @ParameterizedTest
    @CsvSource({"VARBINARY(30), false", "DOUBLE, false", "VARCHAR(30), false", "INT UNSIGNED, true", "DECIMAL(20), true"
    })
    void aKeyToANumberIsFollowedOnlyFromAnExactOne(String type, boolean isFollowed) {
        TestDatabase database = MARIADB.createDatabase(
                "CREATE TABLE orgs (id BIGINT PRIMARY KEY); CREATE TABLE notes (org " + type + ")");
        Tenant tenant = Tenant.of("orgs.id", "tenant").via("notes", "org", "orgs.id");
        try (Caller caller = Ruled.by(database, Policy.open().tenant(tenant))) {
            assertThat(caller.result("run_select", "sql", "SELECT 1 FROM notes").errorCode())
                    .isEqualTo(isFollowed ? Optional.empty() : Optional.of(POLICY_ERROR));
        }
    }

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void aColumnThatTheLoginCannotSeeIsTakenToBeHidden(TestEngine engine) {
        TestDatabase database = engine.createDatabase("""
                CREATE TABLE staff (id INT PRIMARY KEY, name CHAR(1), ssn INT, tax INT AS (ssn + 1) STORED, KEY (ssn, name));
                INSERT INTO staff (id, name, ssn) VALUES (1, 'a', 9), (2, 'b', 1); CREATE VIEW cards AS SELECT ssn AS number FROM staff;
                CREATE TABLE towns (id INT, twice INT AS (id * 2) STORED); INSERT INTO towns (id) VALUES (1)
                """);
        String login = database.name() + "_low";
        database.execute("""
                CREATE USER %1$s IDENTIFIED BY 'low'; GRANT SELECT (id, name, tax) ON staff TO %1$s;
                GRANT SELECT, SHOW VIEW ON cards TO %1$s; GRANT SELECT, UPDATE (id) ON towns TO %1$s
                """.formatted(login));
        JdbcConnection connection = JdbcConnection.of(database.url().replaceFirst("//[^@]*@", "//" + login + ":low@"));
        try (Caller caller = Ruled.by(connection, Policy.open().hideColumns("*.ssn?"), Map.of())) {
            assertThat(caller.rows("SELECT * FROM staff")).isEqualTo("[[1,\"a\"],[2,\"b\"]]");
            assertThat(caller.rows("SELECT * FROM towns")).isEqualTo("[[1,2]]");
            assertThat(PolicyFixture.tables(caller)).containsExactly("staff", "towns");
            assertThat(caller.call("describe_table", "table", "staff").findValuesAsText("name"))
                    .contains("id")
                    .doesNotContain("tax", "");
        }
    }

    @Test
    void aTableThatTheLoginCannotReadStillCountsAmongTheKeys() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE orgs (id int PRIMARY KEY); CREATE TABLE projects (id int PRIMARY KEY, org int NOT NULL REFERENCES orgs);
                CREATE TABLE tasks (project int NOT NULL REFERENCES projects);
                CREATE TABLE docs (project int NOT NULL REFERENCES projects, reviewed_by int REFERENCES orgs)
                """);
        String login = database.name() + "_low";
        database.execute(
                "CREATE ROLE %1$s LOGIN PASSWORD 'low'; GRANT SELECT ON orgs, tasks, docs TO %1$s".formatted(login));
        JdbcConnection connection = JdbcConnection.of(database.url().replaceFirst("//[^@]*@", "//" + login + ":low@"));
        for (Policy policy : List.of(
                Policy.open().tenant(Tenant.of("orgs.id", "org")), Policy.open().rows("orgs", "id = :org"))) {
            try (Caller caller = Ruled.by(connection, policy, Map.of("org", 1))) {
                assertThat(PolicyFixture.tables(caller)).containsExactly("orgs");
            }
        }
    }

    @Test
    void theTenantColumnMeansWhatItsOwnKeySays() {
        String schema = """
                CREATE TABLE orgs (id int PRIMARY KEY, legacy int UNIQUE); INSERT INTO orgs VALUES (1, 2), (2, 1);
                CREATE TABLE bills (org int REFERENCES orgs); CREATE TABLE notes (org int);
                CREATE TABLE old (org int REFERENCES orgs (legacy)); INSERT INTO old VALUES (1), (2)
                """;
        Tenant tenant = Tenant.of("orgs.id", "tenant").column("org");
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().tenant(tenant))) {
            assertThat(caller.rows("SELECT org FROM old")).isEqualTo("[[2]]");
            assertThat(PolicyFixture.tables(caller)).containsExactly("bills", "old", "orgs");
        }
    }

    @Test
    void aParentsKeyDoesNotOwnTheChildThatHasAnother() {
        String schema = """
                CREATE TABLE orgs (id int PRIMARY KEY); CREATE TABLE staff (id int PRIMARY KEY); CREATE TABLE base (id int);
                CREATE TABLE notes (about int REFERENCES orgs);
                CREATE DOMAIN ref AS int; CREATE DOMAIN org_ref AS ref; CREATE TABLE pins (about org_ref REFERENCES orgs);
                CREATE TABLE staff_notes (extra text, FOREIGN KEY (about) REFERENCES staff) INHERITS (base, notes);
                CREATE TABLE old_pins (FOREIGN KEY (about) REFERENCES orgs) INHERITS (pins)
                """;
        TestDatabase database = POSTGRES.createDatabase(schema);
        Tenant tenant = Tenant.of("orgs.id", "tenant");
        try (Caller caller = Ruled.by(database, Policy.open().tenant(tenant));
                Caller told = Ruled.by(database, Policy.open().tenant(tenant.via("notes", "about")))) {
            assertThat(PolicyFixture.tables(caller)).containsExactly("orgs", "pins");
            told.refused(POLICY_ERROR, "list_tables");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "org = :one | false",
                "loose = :one | false",
                "team = :padded | false",
                ":one = team AND org <> 'z' | true",
                "team IN (SELECT id FROM teams WHERE id = :one) | true",
                "EXISTS (SELECT 1 FROM teams t WHERE t.id IN (:one)) | true",
                "EXISTS (SELECT 1 FROM teams t WHERE notes.org = :one) | false",
                "team IN (SELECT id FROM teams) AND id = :one | false",
                "org IS NOT DISTINCT FROM :one | false",
                ":one IN (team, org) | false",
                ":padded IN (SELECT id FROM teams) | false",
                ":one IN (SELECT id FROM teams) | true"
            })
    void anAttributeIsJudgedByTheColumnThatItMeets(String rule, boolean isSound) {
        JdbcConnection connection = JdbcConnection.of(H2_IN_MEMORY
                .createDatabase(
                        "CREATE TABLE teams (id INT); CREATE TABLE notes (id VARCHAR(9), org VARCHAR(9), loose VARCHAR_IGNORECASE(9), team INT)")
                .url());
        try (Caller caller =
                Ruled.by(connection, Policy.open().rows("notes", rule), Map.of("one", 1, "padded", "01"))) {
            assertThat(caller.result("run_select", "sql", "SELECT 1 FROM notes").errorCode())
                    .isEqualTo(isSound ? Optional.empty() : Optional.of(POLICY_ERROR));
        }
    }

    @Test
    void postgresCountsNobodysTransactions() {
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(SALES), OWN_SALES)) {
            for (String age : List.of(
                    "age('3'::xid)",
                    "age(xid '3')",
                    "age(xid('3'))",
                    "age(xid('3'::xid8))",
                    "age(('3'::xid8).xid)",
                    "age(('{3}'::_xid)[1])",
                    "age(xidin('3'))",
                    "mxid_age('3')")) {
                assertThat(caller.result("run_select", "sql", "SELECT " + age).errorCode())
                        .as(age)
                        .isPresent();
            }
            assertThat(caller.rows("SELECT xid + x.xid FROM (SELECT 1 AS xid) x"))
                    .isEqualTo("[[2]]");
        }
    }

    @Test
    void aKeyToAColumnThatTenantsShareGivesNoOwner() {
        String schema = """
                CREATE TABLE orgs (id INTEGER PRIMARY KEY);
                CREATE TABLE bills (id INTEGER PRIMARY KEY, org INTEGER REFERENCES orgs (id), number INTEGER);
                CREATE TABLE items (bill INTEGER REFERENCES bills (number))
                """;
        TestDatabase database = SQLITE.createDatabase(schema);
        Tenant tenant = Tenant.of("orgs.id", "tenant");
        try (Caller caller = Ruled.by(database, Policy.open().tenant(tenant));
                Caller told = Ruled.by(database, Policy.open().tenant(tenant.via("items", "bill")))) {
            assertThat(PolicyFixture.tables(caller)).containsExactly("bills", "orgs");
            told.refused(POLICY_ERROR, "list_tables");
        }
    }
}
