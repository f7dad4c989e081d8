package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.catalog.OutlineQueries;

/** Outlines a whole database from {@code information_schema}. */
final class MySqlOutline {
    private static final String COLUMNS = """
            SELECT table_name, column_name, column_type, is_nullable = 'YES'
            FROM information_schema.columns WHERE table_schema = ? ORDER BY ordinal_position""";

    private static final String UNIQUE_KEYS = """
            SELECT table_name, IF(index_name = 'PRIMARY', '', index_name), column_name
            FROM information_schema.statistics WHERE table_schema = ? AND non_unique = 0 ORDER BY 2, seq_in_index""";

    private static final String FOREIGN_KEYS = """
            SELECT table_name, constraint_name, column_name,
                   referenced_table_schema, referenced_table_name, referenced_column_name
            FROM information_schema.key_column_usage WHERE table_schema = ? AND referenced_table_name IS NOT NULL
            ORDER BY 2, ordinal_position""";

    static final OutlineQueries QUERIES = new OutlineQueries(COLUMNS, UNIQUE_KEYS, FOREIGN_KEYS);

    private MySqlOutline() {}
}
