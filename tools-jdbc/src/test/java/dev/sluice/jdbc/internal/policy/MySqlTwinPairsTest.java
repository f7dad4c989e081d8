package dev.sluice.jdbc.internal.policy;

import static dev.sluice.jdbc.testing.TestEngines.MARIADB;
import static dev.sluice.jdbc.testing.TestEngines.MYSQL;
import static dev.sluice.result.ErrorCode.FUNCTION_NOT_ALLOWED;
import static dev.sluice.result.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.result.ErrorCode.SQL_ERROR;
import static dev.sluice.result.ErrorCode.UNSUPPORTED_SQL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Written twins for what is peculiar to MySQL and MariaDB. */
final class MySqlTwinPairsTest extends TwinPairs {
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
    void noTableIsAskedWhetherItIsASequence() {
        try (Caller caller =
                Ruled.by(MARIADB.createDatabase(SALES), Policy.open().hideTables("sales"))) {
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT sales.currval FROM dual");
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
    void mariaDbCountsNoHiddenRowForACaller() {
        try (Caller caller = Ruled.by(MARIADB.createDatabase(SALES), OWN_SALES)) {
            caller.refused(UNSUPPORTED_SQL, "run_select", "sql", "SELECT id FROM sales LIMIT 5 ROWS EXAMINED 3");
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

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void onlyAColumnThatAViewTakesStraightFromAnIndexIsShownToThePlanner(TestEngine engine) {
        TestDatabase database = engine.createDatabase("""
                CREATE TABLE probes (id INT PRIMARY KEY); INSERT INTO probes VALUES (1), (2);
                CREATE TABLE members (org INT, person INT, KEY (person)); INSERT INTO members VALUES (1, 1), (3, 1), (2, 2);
                CREATE TABLE staff (id INT PRIMARY KEY, org INT, name VARCHAR(20), nick VARCHAR(20), KEY (org), KEY (name));
                INSERT INTO staff VALUES (1, 1, 'ada', 'a'), (2, 2, 'kim', 'k');
                CREATE VIEW latest AS SELECT max(org) AS org, max(name) AS name FROM staff;
                CREATE VIEW plain AS SELECT s.org, s.name AS called, s.nick FROM staff s;
                CREATE VIEW nested AS SELECT * FROM plain;
                CREATE VIEW joined AS SELECT p.id, s.name FROM staff s RIGHT JOIN probes p ON s.id = p.id
                """);
        String filter = "org IN (SELECT m.org FROM members m WHERE m.person = :tenant)";
        Policy policy = Policy.open()
                .hideTables("staff", "plain")
                .trustViews("latest", "nested", "joined")
                .rows("latest", filter)
                .rows("nested", filter);
        try (Caller caller = Ruled.by(database, policy)) {
            String guess = "SELECT p.id FROM probes p, latest WHERE exp(1000 * p.id) > 0 AND name = ";
            assertThat(caller.result("run_select", "sql", guess + "'kim'").isError())
                    .isEqualTo(
                            caller.result("run_select", "sql", guess + "'bob'").isError());
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM nested WHERE called = 'x' AND nick = 'x'")
                            .toString())
                    .contains("An index on called can serve");
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM joined WHERE name = 'x' AND id = 1")
                            .toString())
                    .contains("An index on id can serve");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    day < '2023-01-01' OR EXISTS (SELECT 1 FROM admins a WHERE a.org = :tenant)          | id
                    day < '2023-01-01' OR :tenant IN (SELECT a.org FROM admins a)                        | id
                    day < '2023-01-01' OR EXISTS (SELECT 1 FROM admins a WHERE 1 = 1 OR a.org = reports.org)  | id
                    day < '2023-01-01' OR EXISTS (SELECT 1 FROM admins a WHERE a.org = reports.id)       | day or id
                    day < '2023-01-01' AND id IN (SELECT a.id FROM admins a WHERE a.org = :tenant)       | day or id
                    """)
    void aSubqueryThatIsTheSameForEveryRowKeepsTheFiltersColumnsFromThePlanner(String filter, String served) {
        TestDatabase database = MARIADB.createDatabase("""
                CREATE TABLE admins (id INT PRIMARY KEY, org INT, KEY (org)); INSERT INTO admins VALUES (1, 1), (2, 2);
                CREATE TABLE reports (id INT PRIMARY KEY, org INT, day DATE, KEY (day))
                """);
        try (Caller caller = Ruled.by(database, Policy.open().rows("reports", filter))) {
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM reports WHERE day > '1980-01-01' AND id = 1")
                            .toString())
                    .contains("An index on " + served + " can serve");
        }
    }

    @Test
    void noConditionMeetsAMaximumThatThePlannerComputes() {
        TestDatabase database = MARIADB.createDatabase("""
                CREATE TABLE probes (id INT PRIMARY KEY); INSERT INTO probes VALUES (1), (2);
                CREATE TABLE pay (id INT PRIMARY KEY, amount INT, KEY (amount)); INSERT INTO pay VALUES (1, 70), (2, 5);
                CREATE TABLE bands (id INT PRIMARY KEY, top INT); INSERT INTO bands VALUES (1, 1), (2, 2), (3, 200)
                """);
        try (Caller caller = Ruled.by(database, Policy.open().rows("bands", "top IN (SELECT max(amount) FROM pay)"))) {
            String guess = "SELECT p.id FROM probes p, bands WHERE exp(1000 * p.id) > 0 AND top >= ";
            assertThat(caller.result("run_select", "sql", guess + 60).isError())
                    .isEqualTo(caller.result("run_select", "sql", guess + 80).isError());
        }
    }

    @ParameterizedTest
    @CsvSource({"id <= 0, false", "id >= 255, false", "id BETWEEN 0 AND 9, true", "id > 0, true"})
    void aRangeThatLeavesOneKeyIsNotShownToThePlanner(String range, boolean served) {
        TestDatabase database =
                MARIADB.createDatabase("CREATE TABLE reports (id TINYINT UNSIGNED PRIMARY KEY, org INT)");
        try (Caller caller = Ruled.by(database, Policy.open().rows("reports", "org = :tenant"))) {
            String plan = caller.call("explain_select", "sql", "SELECT * FROM reports WHERE " + range)
                    .toString();
            assertThat(plan.contains("An index on id can serve")).isEqualTo(served);
        }
    }

    @Test
    void aViewWithASubqueryAtAnyDepthShowsThePlannerNoCondition() {
        TestDatabase database = MARIADB.createDatabase("""
                CREATE TABLE admins (org INT, KEY (org)); INSERT INTO admins VALUES (1), (2);
                CREATE TABLE reports (id INT PRIMARY KEY, org INT); INSERT INTO reports VALUES (1, 1), (2, 2);
                CREATE VIEW tied AS SELECT id FROM reports JOIN admins USING (org);
                CREATE VIEW marked AS SELECT id, org, org IN (SELECT org FROM admins) AS is_admin FROM reports;
                CREATE VIEW either AS SELECT id FROM marked WHERE org = 1 OR is_admin
                """);
        try (Caller caller =
                Ruled.by(database, Policy.open().hideTables("reports").trustViews("tied", "either"))) {
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM tied WHERE id = 2")
                            .toString())
                    .contains("An index on id can serve");
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM either WHERE id = 2")
                            .toString())
                    .doesNotContain("An index on id can serve");
        }
    }

    @Test
    void aTableThatMayComeToHaveOneRowKeepsItsPartnerFromThePlanner() {
        TestDatabase database = MARIADB.createDatabase("""
                CREATE TABLE deals (id INT PRIMARY KEY, embargo DATE) ENGINE = MyISAM;
                INSERT INTO deals VALUES (1, '1984-03-17'), (2, '1920-01-01');
                CREATE TABLE reports (id INT PRIMARY KEY, day DATE, KEY (day))
                """);
        try (Caller caller =
                Ruled.by(database, Policy.open().rows("reports", "day IN (SELECT embargo FROM deals WHERE id > 0)"))) {
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM reports WHERE day > '1980-01-01' AND id = 1")
                            .toString())
                    .contains("An index on id can serve");
        }
    }

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void aRowThatTheFilterSinglesOutIsNotHeldAgainstACallersCondition(TestEngine engine) {
        TestDatabase database = engine.createDatabase("""
                CREATE TABLE probes (id INT PRIMARY KEY); INSERT INTO probes VALUES (1), (2);
                CREATE TABLE deals (org INT PRIMARY KEY, embargo DATE); INSERT INTO deals VALUES (1, '1984-03-17');
                CREATE TABLE reports (id INT PRIMARY KEY, day DATE, KEY (day));
                INSERT INTO reports VALUES (1, '1940-01-01'), (2, '1941-01-01'), (3, '2030-01-01')
                """);
        Policy policy = Policy.open()
                .hideTables("deals")
                .rows("reports", "day IN (SELECT d.embargo FROM deals d WHERE d.org = :tenant)");
        try (Caller caller = Ruled.by(database, policy)) {
            for (String join : List.of("r.id = p.id + 7", "1 = 1")) {
                String guess = "SELECT p.id FROM probes p, reports r WHERE exp(1000 * p.id) > 0 AND " + join;
                assertThat(caller.result("run_select", "sql", guess + " AND day >= '1980-01-01'")
                                .isError())
                        .isEqualTo(caller.result("run_select", "sql", guess + " AND day >= '1990-01-01'")
                                .isError());
            }
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM reports WHERE id = 1 AND day > '1980-01-01'")
                            .toString())
                    .contains("An index on id can serve");
        }
    }
}
