package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.ColumnSummary;
import dev.sluice.jdbc.internal.catalog.Grouping;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Asks {@code pg_catalog} for just what is wanted. Listings hold only what the session's role may select from. */
final class PostgresCatalog implements Catalog {
    private static final String RELATIONS = """
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            """;
    private static final String IS_TABLE = " c.relkind IN ('r', 'p', 'v', 'm', 'f') ";
    private static final String IS_LISTED = IS_TABLE + """
            AND NOT c.relispartition AND n.nspname = ANY (?::name[]) AND pg_catalog.has_any_column_privilege(c.oid, 'SELECT')
            """;

    private static final String SCHEMAS = """
            SELECT nspname FROM pg_catalog.pg_namespace
            WHERE nspname !~ '^pg_' AND nspname <> 'information_schema' AND pg_catalog.has_schema_privilege(oid, 'USAGE')
            ORDER BY 1""";

    /** A table that was never analysed has -1 rows, and a partitioned one has those of its partitions. */
    private static final String TABLES = """
            SELECT n.nspname, c.relname, c.relkind, d.description, CASE
                WHEN c.relkind <> 'v' AND c.reltuples >= 0 THEN c.reltuples::int8
                WHEN c.relkind = 'p' THEN (SELECT pg_catalog.sum(p.reltuples::int8)::int8 FROM pg_catalog.pg_inherits i
                    JOIN pg_catalog.pg_class p ON p.oid = i.inhrelid WHERE i.inhparent = c.oid AND p.reltuples >= 0) END
            """ + RELATIONS + """
            LEFT JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.classoid = c.tableoid AND d.objsubid = 0
            WHERE""" + IS_LISTED;

    private static final String REFERENCES = "SELECT n.nspname, c.relname, tn.nspname, t.relname " + RELATIONS + """
            JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid
            JOIN pg_catalog.pg_class t ON t.oid = k.confrelid JOIN pg_catalog.pg_namespace tn ON tn.oid = t.relnamespace
            WHERE k.contype = 'f' AND k.conparentid = 0 AND n.nspname = ANY (?::name[])""";

    private static final String NAMED = "SELECT n.nspname, c.relname " + RELATIONS + "WHERE" + IS_TABLE + """
            AND c.relpersistence <> 't' AND pg_catalog.lower(c.relname::text COLLATE "default") = pg_catalog.lower(?)""";

    private static final String MENTIONS =
            "SELECT n.nspname, c.relname, a.attname, d.description " + RELATIONS + """
            JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
            LEFT JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.classoid = c.tableoid AND d.objsubid = a.attnum
            WHERE""" + IS_LISTED + """
            AND pg_catalog.concat(a.attname::text COLLATE "default", ' ', d.description COLLATE "default") ~* ?
            ORDER BY c.oid, a.attnum""";

    private final Session session;
    private @Nullable String defaultSchema;

    PostgresCatalog(Session session) {
        this.session = session;
    }

    @Override
    public String defaultSchema() throws SQLException {
        if (defaultSchema == null) {
            defaultSchema = session.query("SELECT coalesce(pg_catalog.current_schema(), '')", row -> row.getString(1))
                    .get(0);
        }
        return defaultSchema;
    }

    @Override
    public List<String> schemas() throws SQLException {
        return session.query(SCHEMAS, row -> row.getString(1));
    }

    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        Object among = schemas.toArray(String[]::new);
        Map<TableName, List<TableName>> references =
                Grouping.references(session.query(REFERENCES, row -> Map.entry(name(row, 1), name(row, 3)), among));
        return session.query(
                TABLES,
                row -> new TableSummary(
                        name(row, 1),
                        kind(row.getString(3)),
                        row.getString(4),
                        row.getObject(5, Long.class),
                        references.getOrDefault(name(row, 1), List.of())),
                among);
    }

    @Override
    public List<Table> outline(String schema) throws SQLException {
        return PostgresOutline.QUERIES.read(session, this, schema);
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        return session.query(NAMED, row -> name(row, 1), name);
    }

    @Override
    public Optional<Table> describe(TableName name) throws SQLException {
        return PostgresTable.describe(session, name);
    }

    @Override
    public List<ColumnSummary> columnsMentioning(List<String> schemas, List<String> fragments) throws SQLException {
        return session.query(
                MENTIONS,
                row -> new ColumnSummary(name(row, 1), row.getString(3), row.getString(4)),
                schemas.toArray(String[]::new),
                String.join("|", fragments));
    }

    static TableName name(ResultSet row, int schemaIndex) throws SQLException {
        return new TableName(row.getString(schemaIndex), row.getString(schemaIndex + 1));
    }

    static TableKind kind(String relkind) {
        return switch (relkind) {
            case "v" -> TableKind.VIEW;
            case "m" -> TableKind.MATERIALIZED_VIEW;
            case "f" -> TableKind.FOREIGN_TABLE;
            default -> TableKind.TABLE;
        };
    }
}
