package dev.sluice.jdbc.internal.engine.duckdb;

import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The macros that a database defines. */
final class DuckDbMacros {
    private static final String MACROS = """
            SELECT DISTINCT function_name, concat(' ', macro_definition) FROM system.main.duckdb_functions() WHERE NOT internal
            """;

    private static final String OVERRIDING = """
            SELECT lower(function_name) FROM system.main.duckdb_functions()
            WHERE internal OR schema_name IN ('main', current_schema())
            GROUP BY 1 HAVING bool_or(internal) AND bool_or(NOT internal) ORDER BY 1
            """;

    private DuckDbMacros() {}

    /** Returns the macros that have a built-in function's name. Syntax reaches them unnamed, as EXTRACT does date_part. */
    static List<String> overriding(Lookup lookup) throws SQLException {
        Map<String, List<String>> remembered = lookup.remembered(OVERRIDING);
        List<String> names = remembered.get(OVERRIDING);
        if (names == null) {
            names = lookup.rows(OVERRIDING).stream().map(row -> row.get(0)).toList();
            remembered.put(OVERRIDING, names);
        }
        return names;
    }

    /** Returns the definition of every macro by its name, both in lower case. */
    static Map<String, String> definitions(Lookup lookup) throws SQLException {
        Map<String, Map<String, String>> remembered = lookup.remembered(DuckDbMacros.class);
        Map<String, String> definitions = remembered.get(MACROS);
        if (definitions == null) {
            definitions = new HashMap<>();
            for (List<String> macro : lookup.rows(MACROS)) {
                definitions.merge(Words.lower(macro.get(0)), Words.lower(macro.get(1)), String::concat);
            }
            remembered.put(MACROS, definitions);
        }
        return definitions;
    }
}
