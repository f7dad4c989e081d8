package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.catalog.OutlineQueries;

/** Outlines a whole schema from {@code pg_catalog}. */
final class PostgresOutline {
    /** The name of an enum or a domain says nothing to another database, so each is spelled as what it holds. */
    private static final String COLUMNS = """
            SELECT c.relname, a.attname, CASE t.typtype
                     WHEN 'd' THEN pg_catalog.format_type(t.typbasetype, t.typtypmod)
                     WHEN 'e' THEN (
                       SELECT pg_catalog.concat('enum(', pg_catalog.string_agg(
                                pg_catalog.quote_literal(e.enumlabel), ',' ORDER BY e.enumsortorder), ')')
                       FROM pg_catalog.pg_enum e WHERE e.enumtypid = t.oid)
                     ELSE pg_catalog.format_type(a.atttypid, a.atttypmod) END,
                   NOT (a.attnotnull OR t.typnotnull)
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid
              JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
            WHERE a.attnum > 0 AND NOT a.attisdropped AND %s ORDER BY a.attnum""";

    private static final String UNIQUE_KEYS = """
            SELECT c.relname, CASE WHEN i.indisprimary THEN '' ELSE i.indexrelid::text END,
                   (SELECT a.attname FROM pg_catalog.pg_attribute a
                    WHERE a.attrelid = c.oid AND a.attnum = i.indkey[part - 1])
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_index i ON i.indrelid = c.oid
              CROSS JOIN pg_catalog.generate_series(1, i.indnkeyatts) part
            WHERE i.indisunique AND i.indisvalid AND i.indpred IS NULL AND %s ORDER BY 2, part""";

    private static final String FOREIGN_KEYS = """
            SELECT c.relname, k.conname,
                   (SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum = k.conkey[part]),
                   n.nspname, t.relname,
                   (SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = t.oid AND attnum = k.confkey[part])
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid
              CROSS JOIN pg_catalog.generate_subscripts(k.conkey, 1) part
              JOIN pg_catalog.pg_class t ON t.oid = k.confrelid
              JOIN pg_catalog.pg_namespace n ON n.oid = t.relnamespace
            WHERE k.contype = 'f' AND k.conparentid = 0 AND %s ORDER BY 2, part""";

    private static final String IN_SCHEMA = """
            c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
              AND c.relnamespace = (SELECT oid FROM pg_catalog.pg_namespace WHERE nspname = ?::text)""";

    static final OutlineQueries QUERIES = new OutlineQueries(
            COLUMNS.formatted(IN_SCHEMA), UNIQUE_KEYS.formatted(IN_SCHEMA), FOREIGN_KEYS.formatted(IN_SCHEMA));

    private PostgresOutline() {}
}
