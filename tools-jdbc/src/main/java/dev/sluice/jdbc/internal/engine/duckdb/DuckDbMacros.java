package dev.sluice.jdbc.internal.engine.duckdb;

import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The macros that a database defines. */
final class DuckDbMacros {
    private static final String MACROS = """
            SELECT DISTINCT function_name, concat(' ', macro_definition) FROM system.main.duckdb_functions() WHERE NOT internal
            """;

    /** It calls only one function, and that by its full name, since any other could be a macro. */
    private static final String NAMES =
            "SELECT DISTINCT function_name, CASE WHEN internal THEN 'y' END FROM system.main.duckdb_functions()";

    /** The grammar has {@code COLLATION FOR}, though no function is built in for it. */
    private static final Pattern OPERATOR = Pattern.compile("[\\p{Punct}&&[^_]]+|pg_collation_for");

    private DuckDbMacros() {}

    /**
     * Returns the macros that syntax could reach unnamed: those called like an operator, or like a built-in function, as
     * {@code date_part} is reached by {@code EXTRACT}.
     */
    static List<String> reachedBySyntax(Lookup lookup) throws SQLException {
        Map<String, List<String>> remembered = lookup.remembered(NAMES);
        List<String> names = remembered.get(NAMES);
        if (names == null) {
            Map<Boolean, Set<String>> builtIn = lookup.rows(NAMES).stream()
                    .collect(partitioningBy(
                            row -> "y".equals(row.get(1)), mapping(row -> Words.lower(row.get(0)), toSet())));
            names = builtIn.getOrDefault(false, Set.of()).stream()
                    .filter(name -> OPERATOR.matcher(name).matches()
                            || builtIn.getOrDefault(true, Set.of()).contains(name))
                    .sorted()
                    .toList();
            remembered.put(NAMES, names);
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
