package dev.sluice.jdbc.internal.policy;

import static dev.sluice.jdbc.testing.TestEngines.DUCKDB;
import static dev.sluice.jdbc.testing.TestEngines.H2_IN_MEMORY;
import static dev.sluice.jdbc.testing.TestEngines.MARIADB;
import static dev.sluice.jdbc.testing.TestEngines.POSTGRES;
import static dev.sluice.jdbc.testing.TestEngines.SQLITE;
import static dev.sluice.result.ErrorCode.POLICY_ERROR;
import static dev.sluice.result.ErrorCode.SQL_ERROR;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Pairs of databases, and single queries, of shapes that the generators do not draw, on several engines. */
final class TwinPairsTest extends TwinPairs {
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
                arguments(DUCKDB, "code = 1", false));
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

    @ParameterizedTest
    @MethodSource("engines")
    void aMaskHasNoWindowOrAggregateWhoseRowsACallerCouldChoose(TestEngine engine) {
        TestDatabase database = engine.createDatabase(SALES);
        try (Caller windowed = Ruled.by(database, Policy.open().mask("sales.amount", Mask.sql("max(amount) OVER ()")));
                Caller aggregated = Ruled.by(database, Policy.open().mask("sales.amount", Mask.sql("max(amount)")));
                Caller nested = Ruled.by(
                        database,
                        Policy.open()
                                .mask(
                                        "sales.amount",
                                        Mask.sql("(SELECT max(s.amount) OVER () FROM sales s LIMIT 1)")))) {
            windowed.refused(POLICY_ERROR, "run_select", "sql", "SELECT amount FROM sales");
            aggregated.refused(POLICY_ERROR, "run_select", "sql", "SELECT amount FROM sales");
            assertThat(nested.rows("SELECT amount FROM sales WHERE id = 2")).isEqualTo("[[\"30\"]]");
        }
    }

    @Test
    void aMasksSubqueryCannotAggregateTheRuledRows() {
        Policy policy = Policy.open().mask("sales.amount", Mask.sql("(SELECT avg(sales.amount))"));
        for (TestEngine engine : List.of(SQLITE, DUCKDB, MARIADB)) {
            try (Caller caller = Ruled.by(engine.createDatabase(SALES), policy)) {
                caller.refused(POLICY_ERROR, "run_select", "sql", "SELECT amount FROM sales");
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
}
