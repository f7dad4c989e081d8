package dev.sluice.jdbc.internal.engine.duckdb;

import dev.sluice.jdbc.internal.source.FetchBound;

/**
 * Stand-ins for the functions that make a value of any size from a number. DuckDB neither counts such a value against
 * its memory limit nor can be interrupted while making it. Temporary macros are found before built-in functions.
 */
final class BoundedFunctions {
    static final String REFUSAL = "A value would be too large";

    static final String DEFINITIONS = """
            SET errors_as_json = true;
            CREATE TEMP MACRO sluice_sized(amount, bytes) AS CASE WHEN bytes > %d THEN error('%s') ELSE amount END;
            CREATE TEMP MACRO repeat(v, n) AS
                system.main.repeat(v, sluice_sized(n::BIGINT, n::DOUBLE * strlen(v::VARCHAR)));
            """.formatted(FetchBound.BYTES, REFUSAL)
            + padding("lpad")
            + padding("rpad")
            + series("range")
            + series("generate_series")
            + resizing("list_resize")
            + resizing("array_resize");

    private BoundedFunctions() {}

    private static String padding(String name) {
        return "CREATE TEMP MACRO %1$s(v, n, fill) AS system.main.%1$s(v, sluice_sized(n::INTEGER, n::DOUBLE), fill);"
                .formatted(name);
    }

    private static String series(String name) {
        return """
                CREATE TEMP MACRO %1$s
                    (b) AS system.main.%1$s(sluice_sized(b::BIGINT, b::DOUBLE * 8)),
                    (a, b) AS system.main.%1$s(a, sluice_sized(b::BIGINT, (b::DOUBLE - a::DOUBLE) * 8)),
                    (a, b, step) AS system.main.%1$s(a, sluice_sized(b,
                        (TRY_CAST(b AS DOUBLE) - TRY_CAST(a AS DOUBLE)) / nullif(TRY_CAST(step AS DOUBLE), 0) * 8), step);
                """.formatted(name);
    }

    private static String resizing(String name) {
        return """
                CREATE TEMP MACRO %1$s
                    (v, n) AS system.main.%1$s(v, sluice_sized(n, n::DOUBLE * 8)),
                    (v, n, fill) AS system.main.%1$s(v, sluice_sized(n, n::DOUBLE * 8), fill);
                """.formatted(name);
    }
}
