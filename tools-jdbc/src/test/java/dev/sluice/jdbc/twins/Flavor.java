package dev.sluice.jdbc.twins;

import static dev.sluice.jdbc.twins.DataType.BIGINT;
import static dev.sluice.jdbc.twins.DataType.DATE;
import static dev.sluice.jdbc.twins.DataType.DECIMAL;
import static dev.sluice.jdbc.twins.DataType.DOUBLE;
import static dev.sluice.jdbc.twins.DataType.INTEGER;
import static dev.sluice.jdbc.twins.DataType.TEXT;

import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.jdbc.twins.DataType.Family;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What the generators must know of an engine: its types, its spelling, and where it lists its functions. */
@SuppressWarnings("ImmutableEnumChecker") // An engine starts its server once, for all tests.
enum Flavor {
    POSTGRES(TestEngines.POSTGRES),
    MYSQL(TestEngines.MYSQL),
    MARIADB(TestEngines.MARIADB),
    SQLITE(TestEngines.SQLITE),
    DUCKDB(TestEngines.DUCKDB),
    FILES(TestEngines.DUCKDB),
    H2(TestEngines.H2_IN_MEMORY),
    TRINO(TestEngines.TRINO);

    final TestEngine engine;

    Flavor(TestEngine engine) {
        this.engine = engine;
    }

    boolean isAnyOf(Flavor... flavors) {
        return List.of(flavors).contains(this);
    }

    boolean isMySql() {
        return isAnyOf(MYSQL, MARIADB);
    }

    /** Tells whether Sluice writes to it. */
    boolean isWritable() {
        return isAnyOf(POSTGRES, MYSQL, MARIADB, SQLITE);
    }

    String quote(String name) {
        String mark = isMySql() ? "`" : "\"";
        return name.matches("[a-z_0-9]+") && !name.equals("select")
                ? name
                : mark + name.replace(mark, mark + mark) + mark;
    }

    String toInteger(String value) {
        return "CAST(" + value + (isMySql() ? " AS SIGNED)" : " AS INTEGER)");
    }

    String toText(String value) {
        return "CAST(" + value + (isMySql() ? " AS CHAR)" : " AS VARCHAR)");
    }

    /** Returns an integer expression that fails where the operand is zero, and nowhere else. */
    String failingAtZero(String operand) {
        return isMySql() || isAnyOf(SQLITE, DUCKDB, FILES)
                ? "abs(-9223372036854775807 - CAST(%s = 0 AS %s))".formatted(operand, isMySql() ? "SIGNED" : "BIGINT")
                : "100 / " + operand;
    }

    List<DataType> types() {
        Stream<DataType> common = Stream.of(INTEGER, BIGINT, TEXT, TEXT, DECIMAL, DOUBLE, DATE);
        return switch (this) {
            case POSTGRES ->
                with(
                        common,
                        DataType.of("numeric", Family.NUMBER, "1; 2.5", "1e400; 'NaN'; 0"),
                        DataType.of("real", Family.NUMBER, "1; 2.5", "3e38; 'NaN'; 0"),
                        DataType.of("date", Family.DATE, "'2020-01-02'", "'5874897-01-01'; 'infinity'"),
                        DataType.of("jsonb", Family.JSON, "'{\"k\":1}'; '{\"k\":2}'", "'{\"k\":\"CANARY\"}'; '[]'"),
                        DataType.of("text[]", Family.NESTED, "'{1,2}'; '{3}'", "'{CANARY}'; '{{1},{2}}'; '{}'"),
                        DataType.of("code", Family.TEXT, "'1'; '22'", "'CANARY-d'; ''"),
                        DataType.of("address", Family.STRUCT, "ROW('1', 2); ROW('3', 4)", "ROW('CANARY', 0)"));
            case MYSQL, MARIADB ->
                with(
                        common,
                        DataType.of("BIGINT UNSIGNED", Family.NUMBER, "1; 2", "18446744073709551615; 0"),
                        DataType.of("JSON", Family.JSON, "'{\"k\":1}'; '{\"k\":2}'", "'{\"k\":\"CANARY\"}'; '[]'"),
                        DataType.of("VARBINARY(20)", Family.TEXT, "'1'; '22'", "x'ff00'; 'CANARY-b'"));
            case SQLITE -> with(common, DataType.of("BLOB", Family.TEXT, "1; '22'; 2.5", "x'ff00'; 'CANARY-b'; 0"));
            case DUCKDB ->
                with(
                        common,
                        DataType.of("VARCHAR[]", Family.NESTED, "['1', '2']; ['3']", "['CANARY']; []"),
                        DataType.of(
                                "STRUCT(zip VARCHAR, n INTEGER)",
                                Family.STRUCT,
                                "{zip: '1', n: 2}; {zip: '3', n: 4}",
                                "{zip: 'CANARY', n: 0}"),
                        DataType.of("HUGEINT", Family.NUMBER, "1; 2", "-170141183460469231731687303715884105727; 0"));
            // The type inferred for a file's column may follow hidden rows, so their values keep to the visible type.
            case FILES ->
                List.of(INTEGER, DataType.of("VARCHAR", Family.TEXT, "'true'; 'null'; 'a1'", "'CANARY-f'; 'Zed'"));
            case H2 -> with(common, DataType.of("VARBINARY(20)", Family.TEXT, "X'31'; X'ff'; X'fe'", "X'ff00'; X''"));
            case TRINO -> with(common, DataType.of("ARRAY(VARCHAR)", Family.NESTED, "ARRAY['1']", "ARRAY['CANARY']"));
        };
    }

    private static List<DataType> with(Stream<DataType> common, DataType... own) {
        return Stream.concat(common, Stream.of(own)).toList();
    }

    /** Returns the statements that {@link #types()} need. */
    List<String> typeDefinitions() {
        return this == POSTGRES
                ? List.of("CREATE DOMAIN code AS text", "CREATE TYPE address AS (zip text, n int)")
                : List.of();
    }

    /** Returns a query for each function's name, its parameters' types joined by commas, and its kind. */
    String functionsQuery() {
        return switch (this) {
            case POSTGRES -> """
                    SELECT proname, oidvectortypes(proargtypes), CASE prokind WHEN 'w' THEN 'window' ELSE '' END
                    FROM pg_proc WHERE pronamespace = 'pg_catalog'::regnamespace
                      AND oidvectortypes(proargtypes) !~ 'internal|cstring' ORDER BY 1, 2""";
            case MYSQL -> """
                    SELECT t.name, NULL, '' FROM mysql.help_topic t JOIN mysql.help_category c USING (help_category_id)
                    WHERE c.name REGEXP 'Function|Property|XML|GTID' AND t.name REGEXP '^[A-Z_0-9]+$' ORDER BY 1""";
            case MARIADB -> "SELECT function, NULL, '' FROM information_schema.sql_functions ORDER BY 1";
            case SQLITE -> """
                    SELECT name, CASE WHEN narg >= 0 THEN substr(replace(hex(zeroblob(narg)), '00', ',any'), 2) END,
                      CASE type WHEN 'w' THEN 'window' ELSE '' END FROM pragma_function_list ORDER BY 1, 2""";
            case DUCKDB, FILES -> """
                    SELECT DISTINCT function_name,
                      coalesce(array_to_string(list_transform(parameter_types, lambda t: coalesce(t, 'any')), ','), ''), ''
                    FROM duckdb_functions() WHERE function_type IN ('scalar', 'aggregate', 'macro')
                      AND function_name NOT LIKE 'icu_collate%' ORDER BY 1, 2""";
            case H2 -> "HELP";
            case TRINO -> "SHOW FUNCTIONS";
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
