package dev.sluice.jdbc.internal.policy;

import static dev.sluice.jdbc.testing.TestEngines.DUCKDB;
import static dev.sluice.jdbc.testing.TestEngines.H2_IN_MEMORY;
import static dev.sluice.jdbc.testing.TestEngines.MARIADB;
import static dev.sluice.jdbc.testing.TestEngines.MYSQL;
import static dev.sluice.jdbc.testing.TestEngines.POSTGRES;
import static dev.sluice.jdbc.testing.TestEngines.SQLITE;
import static dev.sluice.result.ErrorCode.FORBIDDEN;
import static dev.sluice.result.ErrorCode.POLICY_ERROR;
import static dev.sluice.result.ErrorCode.SQL_ERROR;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sluice.access.Account;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.result.ErrorCode;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds what is taken not to fail, in a rule or in a query, against the engines themselves. */
final class FallibilityTest {
    private static final int WANTED = Integer.getInteger("sluice.conditions", 20);
    private static final int AT_ONCE = 10;
    private static final long SEED = Long.getLong("sluice.seed", 1);

    /** A {@code #} is a column, a {@code $} a constant, and a {@code ?} either. */
    private static final List<String> FORMS = List.of("""
            ? = ?; ? < ?; # = $; # > $; # IN ($, $); # BETWEEN $ AND $; lower(#) = $
            ; EXISTS (SELECT 1 FROM extremes e WHERE e.# IN (extremes.#, extremes.#)); ? IN (?, ?); ? BETWEEN ? AND ?; ? LIKE ?; ? IS TRUE; NOT ?; ?; coalesce(?, ?) IS NULL
            ; coalesce(?, ?) = ?; lower(?) = ?; length(?) > ?; trim(?) <> ?; CAST(? AS varchar) = ?; (? = ?) = ?
            ; ? IN (SELECT ? FROM extremes); ? IN (SELECT ? FROM extremes UNION SELECT ? FROM extremes)
            ; ? IN (SELECT max(?) FROM extremes GROUP BY ?); ? = ANY (ARRAY[?, ?]); ? ->> 'a' = ?
            ; EXISTS (SELECT 1 FROM (SELECT DISTINCT ? AS x, ? AS y FROM extremes) d WHERE x > y)
            """.strip().split("\\s*;\\s*"));

    private static final List<String> CONSTANTS = List.of("""
            1; -1; 300; 9223372036854775807; 1.5; 1e3; TRUE; NULL; 'a'; '1'; '300'; '-1'; '99999999999'; '2020-01-01'
            ; '2020-01-01 10:00:00'; '00000000-0000-0000-0000-000000000001'; DATE '2020-01-01'; current_date
            ; TIMESTAMP '2020-01-01 10:00:00'; current_timestamp; current_date - INTERVAL '1' DAY; CAST('a' AS integer)
            ; CAST(1.5 AS real); CAST('1' AS varchar); CAST(99999999999 AS integer); DATE '5000000-01-01'
            ; ('2020-13-45'); ('0'); 0x323032302d30312d30312031303a30303a30302b3032; DATE '2020-01-01' + INTERVAL '400000' YEAR; TIMESTAMP '0000-00-00 00:00:00'
            """.strip().split("\\s*;\\s*"));

    /** Each line is a type, and the hardest value of it that the engine stores. */
    static Stream<Arguments> extremes() {
        String mySql = """
                tinyint: -128
                bigint unsigned: 18446744073709551615
                decimal(65, 0): repeat('9', 65)
                double: 1e308
                varchar(9): 'n/a'
                varchar(9) CHARACTER SET latin1: 'é'
                enum('a', 'b'): 'b'
                varbinary(9): x'ff'
                date: '9999-12-31'
                datetime: '1000-01-01'
                time: '838:00:00'
                year: 2155
                bit(8): 255
                json: '[]'
                """;
        return Stream.of(
                arguments(POSTGRES, """
                        smallint: -32768
                        bigint: 9223372036854775807
                        numeric: 1e400
                        real: 'NaN'
                        double precision: 1e308
                        text: 'a' || chr(92)
                        char(9): 'n/a'
                        text COLLATE "C": 'é'
                        text COLLATE "POSIX": 'é'
                        date: '5874897-12-31'
                        timestamp: '294276-12-31 23:59:59'
                        timestamptz: '4713-01-01 BC'
                        interval: '178000000 years'
                        boolean: true
                        uuid: gen_random_uuid()
                        bytea: '\\xff'
                        json: '"\\u0000"'
                        jsonb: '1'
                        json[]: ARRAY['1'::json]
                        """),
                arguments(DUCKDB, """
                        tinyint: -128
                        integer: 2147483647
                        bigint: -9223372036854775807
                        ubigint: 18446744073709551615
                        hugeint: -170141183460469231731687303715884105727
                        decimal(38, 0): repeat('9', 38)
                        decimal(38, 30): 0.5
                        float: 'NaN'
                        double: 1e308
                        varchar: 'a' || chr(92)
                        date: '5000000-01-01'
                        timestamp: '294247-01-10 04:00:54'
                        timestamp_ns: '2262-01-01'
                        timestamptz: '290000-01-01 (BC) 00:00:00'
                        boolean: true
                        uuid: uuid()
                        blob: '\\xff'
                        """),
                arguments(H2_IN_MEMORY, """
                        tinyint: -128
                        integer: 2147483647
                        bigint: 9223372036854775807
                        numeric(900): repeat('9', 900)
                        double precision: 'NaN'
                        varchar: 'a' || char(92)
                        char(9): 'n/a'
                        date: '999999999-12-31'
                        timestamp: '-999999999-01-01 00:00:00'
                        timestamp with time zone: '999999999-12-31 23:59:59-18:00'
                        boolean: true
                        uuid: random_uuid()
                        enum('a', 'b'): 'b'
                        """),
                arguments(SQLITE, "integer: -9223372036854775808\ntext: '{'\nblob: x'ff'\njsonb: ''\nreal: 1e999"),
                arguments(MYSQL, mySql),
                arguments(MARIADB, mySql));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("extremes")
    void noConditionThatFailsOnSomeValueIsJudgedSafeOrEntersABarrier(TestEngine engine, String extremes)
            throws SQLException {
        List<String[]> types = extremes.lines().map(line -> line.split(": ", 2)).toList();
        String columns = IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + " " + types.get(i)[0])
                .collect(joining(", ", "(tag varchar(9), ", ")"));
        TestDatabase database = engine.createDatabase(
                "CREATE TABLE extremes " + columns,
                "CREATE TABLE unfilled " + columns,
                types.stream().map(type -> type[1]).collect(joining(", ", "INSERT INTO extremes VALUES ('a', ", ")")),
                // A second row keeps an engine from answering by its statistics.
                "INSERT INTO extremes (tag) VALUES ('b')");
        List<String> failing;
        try (Connection connection = database.connect()) {
            for (int i = 0; i < types.size(); i++) {
                if (!types.get(i)[0].startsWith("json") && engine != DUCKDB) {
                    database.execute(
                            "CREATE INDEX by_c%1$d ON extremes (c%1$d); CREATE INDEX none_c%1$d ON unfilled (c%1$d)"
                                    .formatted(i));
                }
            }
            Random random = new Random(SEED);
            failing = Stream.generate(() -> draw(random, types.size()))
                    .limit(WANTED * 500L)
                    .filter(condition ->
                            !runs(connection, condition, "extremes") && runs(connection, condition, "unfilled"))
                    .limit(WANTED)
                    .toList();
        }
        assertThat(failing).isNotEmpty();
        for (int from = 0; from < failing.size(); from += AT_ONCE) {
            List<String> some = failing.subList(from, Math.min(failing.size(), from + AT_ONCE));
            assertThat(judged(database, "extremes", some, true)).isEmpty();
        }
        try (Caller caller = Ruled.by(new Rewrites(database), Policy.open().rows("extremes", "tag = 'c'"), Map.of())) {
            assertThat(failing).allSatisfy(condition -> assertStaysOutside(caller, condition));
        }
    }

    private static void assertStaysOutside(Caller rewrites, String condition) {
        assertThat(rewrites.call("rewrite", "sql", "SELECT tag FROM extremes WHERE " + condition)
                        .path("sql")
                        .asText())
                .doesNotContainPattern("(FROM sluice_\\d+|AS shown) WHERE");
    }

    private static String draw(Random random, int columns) {
        return Pattern.compile("[?#$]")
                .matcher(FORMS.get(random.nextInt(FORMS.size())))
                .replaceAll(place -> place.group().equals("#") || (place.group().equals("?") && random.nextInt(5) < 3)
                        ? "c" + random.nextInt(columns)
                        : CONSTANTS.get(random.nextInt(CONSTANTS.size())));
    }

    /** On MySQL a warning counts too, since enough of them would hide one that fails a call. */
    private static boolean runs(Connection connection, String condition, String table) {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(
                        ("SELECT count(*) FROM extremes WHERE " + condition).replace("extremes", table))) {
            return rows.next() && statement.getWarnings() == null;
        } catch (SQLException failure) {
            return false;
        }
    }

    static Stream<TestEngine> engines() {
        return Stream.of(SQLITE, H2_IN_MEMORY, DUCKDB, POSTGRES, MYSQL, MARIADB);
    }

    @ParameterizedTest
    @MethodSource("engines")
    void ordinaryConditionsAreJudgedSafeAsFiltersAndAsTheEngineKeepsThemInViews(TestEngine engine) {
        TestDatabase database = engine.createDatabase("""
                CREATE TABLE docs (tag varchar(9), id bigint, org integer, state varchar(9), live boolean, due date);
                CREATE TABLE orgs (org integer, name varchar(20), code char(2))
                """);
        List<String> ordinary = List.of(
                "org = 1 AND (state <> 'x' OR state IS NULL)",
                "id = 1234567890123456789 OR org BETWEEN 1 AND 9",
                "state IN ('a', 'b') AND org NOT IN (1, 2)",
                "live AND NOT state LIKE 'x%'",
                "coalesce(lower(state), '') <> 'z'",
                "due >= '2020-01-01'",
                "org IN (SELECT o.org FROM orgs o WHERE o.code = 'de')",
                "org IN (SELECT a.org FROM orgs a LEFT JOIN orgs b ON b.name = a.code WHERE b.org IS NULL)",
                "org IN (SELECT org FROM orgs UNION SELECT org FROM orgs GROUP BY org HAVING count(*) > 1)",
                "NOT EXISTS (SELECT 1 FROM (SELECT DISTINCT name AS n FROM orgs) d WHERE d.n = 'a')");
        assertThat(judged(database, "docs", ordinary, false)).isEmpty();
    }

    /** A lookup is refused where a rule could fail. Returns those of some conditions that are judged safe, or not, each after the word "filter" or "view". */
    private static List<String> judged(TestDatabase database, String table, List<String> conditions, boolean safe) {
        Policy policy = Policy.open()
                .hideTables(table)
                .trustViews("filter*", "view*")
                .mask("*.tag", Mask.REDACT)
                .lookup("*.tag");
        List<String> views = new ArrayList<>();
        for (int i = 0; i < conditions.size(); i++) {
            views.add("CREATE VIEW filter%d AS SELECT * FROM %s".formatted(i, table));
            views.add("CREATE VIEW view%d AS SELECT tag FROM %s WHERE %s".formatted(i, table, conditions.get(i)));
            policy = policy.rows("filter" + i, conditions.get(i).replace(table + ".", "filter" + i + "."));
        }
        database.execute(views.toArray(String[]::new));
        List<String> found = new ArrayList<>();
        try (Caller caller = Ruled.by(database, policy)) {
            for (int i = 0; i < conditions.size(); i++) {
                for (String kind : List.of("filter", "view")) {
                    if (looksUp(caller, kind + i) == safe) {
                        found.add(kind + " " + conditions.get(i));
                    }
                }
            }
        }
        database.execute(IntStream.range(0, conditions.size())
                .mapToObj("DROP VIEW filter%1$d; DROP VIEW view%1$d"::formatted)
                .toArray(String[]::new));
        return found;
    }

    /** A view may fail even when it is tried, and is then closed. A closed filter would close them all. */
    private static boolean looksUp(Caller caller, String table) {
        Optional<ErrorCode> error = caller.result("preview_rows", "table", table, "match", Map.of("tag", "a"))
                .errorCode();
        assertThat(error.orElse(FORBIDDEN))
                .isIn(FORBIDDEN, SQL_ERROR, table.startsWith("view") ? POLICY_ERROR : FORBIDDEN);
        return error.orElse(SQL_ERROR) == SQL_ERROR;
    }

    static Stream<Arguments> constantsThatDoNotFit() {
        return Stream.of(
                arguments(DUCKDB, "ts < DATE '5000000-01-01'"),
                arguments(MARIADB, "ts = ('2020-13-45')"),
                arguments(H2_IN_MEMORY, "id IN (1, 99999999999)"));
    }

    @ParameterizedTest
    @MethodSource("constantsThatDoNotFit")
    void aCallersConstantThatDoesNotFitItsColumnStaysOutside(TestEngine engine, String condition) {
        TestDatabase database =
                engine.createDatabase("CREATE TABLE extremes (tag varchar(9), id integer, ts timestamp)");
        try (Caller caller = Ruled.by(new Rewrites(database), Policy.open().rows("extremes", "tag = 'c'"), Map.of())) {
            assertStaysOutside(caller, condition);
        }
    }

    @Test
    void aUuidOfALateVersionStaysOutsideOnMariaDb() {
        TestDatabase database = MARIADB.createDatabase("CREATE TABLE extremes (tag varchar(9), id uuid)");
        try (Caller caller = Ruled.by(new Rewrites(database), Policy.open().rows("extremes", "tag = 'c'"), Map.of())) {
            assertStaysOutside(caller, "id = '00000000-0000-8000-0000-000000000001'");
            String early = "SELECT tag FROM extremes WHERE id = '00000000-0000-4000-8000-000000000001'";
            assertThat(caller.call("rewrite", "sql", early).path("sql").asText())
                    .contains("FROM sluice_1 WHERE");
        }
    }

    @Test
    void aRuleMayFailOnACastOfAConstantOrOnAnIndexOfANarrowerType() {
        TestDatabase domains = POSTGRES.createDatabase("""
                CREATE DOMAIN code AS text CHECK (VALUE ~ '^[A-Z]+$'); CREATE TYPE mood AS ENUM ('glad');
                CREATE TABLE docs (tag text, c code, m mood)
                """);
        assertThat(judged(domains, "docs", List.of("c = 'b'::code", "c = 'B'::code AND m = 'glad'"), false))
                .containsExactly("filter c = 'b'::code", "view c = 'b'::code");
        String table = "CREATE TABLE docs (tag varchar, id integer PRIMARY KEY, wide bigint)";
        assertThat(judged(DUCKDB.createDatabase(table), "docs", List.of("id = 99999999999::integer"), true))
                .isEmpty();
        assertThat(judged(H2_IN_MEMORY.createDatabase(table), "docs", List.of("id IN (wide, 1)"), true))
                .isEmpty();
    }

    @Test
    void anAttributeIsJudgedByItsValueForEachAccount() {
        TestDatabase database = DUCKDB.createDatabase("CREATE TABLE docs (tag varchar, org integer, key uuid)");
        Policy policy = Policy.open()
                .rows("docs", "org = :org AND key = :key AND tag <> :login")
                .mask("docs.tag", Mask.REDACT)
                .lookup("docs.tag");
        String key = "00000000-0000-0000-0000-000000000001";
        Map<String, Object> fitting = Map.of("org", "7", "key", key, "login", "corp\\ada");
        try (Caller caller = Ruled.by(JdbcConnection.of(database.url()), policy, fitting)) {
            assertThat(looksUp(caller, "docs")).isTrue();
            Account other = Account.of("other", "support", Map.of("org", "99999999999", "key", key, "login", "bo"));
            assertThat(looksUp(new Caller(caller.sluice(), other), "docs")).isFalse();
        }
    }
}
