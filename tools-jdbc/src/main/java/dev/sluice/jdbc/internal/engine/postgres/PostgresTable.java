package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Grouping;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes one table from {@code pg_catalog}. */
final class PostgresTable {
    private static final String TABLE = """
            SELECT c.oid, c.relkind, pg_catalog.obj_description(c.oid, 'pg_class')
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ?::text AND c.relname = ?::text AND c.relkind IN ('r', 'p', 'v', 'm', 'f')""";

    private static final String COLUMNS = """
            SELECT a.attname, pg_catalog.format_type(a.atttypid, a.atttypmod), NOT (a.attnotnull OR t.typnotnull),
                CASE WHEN a.attidentity <> '' THEN 'identity' ELSE pg_catalog.pg_get_expr(d.adbin, d.adrelid) END,
                pg_catalog.col_description(a.attrelid, a.attnum),
                ARRAY(SELECT e.enumlabel::text FROM pg_catalog.pg_enum e
                    WHERE e.enumtypid IN (t.oid, t.typelem, t.typbasetype) ORDER BY e.enumsortorder),
                a.attgenerated <> ''
            FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
            LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
            WHERE a.attrelid = ?::oid AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";

    private static final String KEYS = """
            SELECT k.conname, cn.nspname, c.relname, a.attname, tn.nspname, t.relname, ta.attname
            FROM pg_catalog.pg_constraint k
            CROSS JOIN pg_catalog.generate_subscripts(k.conkey, 1) part
            JOIN pg_catalog.pg_class c ON c.oid = k.conrelid JOIN pg_catalog.pg_namespace cn ON cn.oid = c.relnamespace
            JOIN pg_catalog.pg_class t ON t.oid = k.confrelid JOIN pg_catalog.pg_namespace tn ON tn.oid = t.relnamespace
            JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = k.conkey[part]
            JOIN pg_catalog.pg_attribute ta ON ta.attrelid = t.oid AND ta.attnum = k.confkey[part]
            WHERE k.contype = 'f' AND k.conparentid = 0 AND ?::oid IN (k.conrelid, k.confrelid)
            ORDER BY 2, 3, 1, part""";

    private static final String INDEXES = """
            SELECT c.relname, i.indisunique, pg_catalog.pg_get_expr(i.indpred, i.indrelid, true), i.indisprimary,
                ARRAY(SELECT coalesce(
                        (SELECT a.attname::text FROM pg_catalog.pg_attribute a
                            WHERE a.attrelid = i.indrelid AND a.attnum = i.indkey[part - 1]),
                        pg_catalog.pg_get_indexdef(i.indexrelid, part, true))
                    FROM pg_catalog.generate_series(1, i.indnkeyatts) part ORDER BY part)
            FROM pg_catalog.pg_index i JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
            WHERE i.indrelid = ?::oid AND i.indisvalid ORDER BY 1""";

    private record Found(long oid, TableKind kind, @Nullable String comment) {}

    private record TableIndex(Index index, boolean primary) {}

    private PostgresTable() {}

    static Optional<Table> describe(Session session, TableName name) throws SQLException {
        List<Found> found = session.query(
                TABLE,
                row -> new Found(row.getLong(1), PostgresCatalog.kind(row.getString(2)), row.getString(3)),
                name.schema(),
                name.name());
        if (found.isEmpty()) {
            return Optional.empty();
        }
        Found table = found.get(0);
        List<ForeignKey> keys = Grouping.foreignKeys(session.query(KEYS, PostgresTable::keyPart, table.oid()));
        List<TableIndex> indexes = session.query(INDEXES, PostgresTable::index, table.oid());
        return Optional.of(new Table(
                name,
                table.kind(),
                table.comment(),
                session.query(COLUMNS, PostgresTable::column, table.oid()),
                indexes.stream()
                        .filter(TableIndex::primary)
                        .flatMap(key -> key.index().columns().stream())
                        .toList(),
                keys.stream().filter(key -> key.table().equals(name)).toList(),
                keys.stream().filter(key -> key.target().equals(name)).toList(),
                indexes.stream().map(TableIndex::index).toList()));
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        return new TableColumn(
                row.getString(1),
                row.getString(2),
                row.getBoolean(3),
                row.getString(4),
                row.getString(5),
                strings(row, 6),
                row.getBoolean(7));
    }

    private static Grouping.KeyPart keyPart(ResultSet row) throws SQLException {
        return new Grouping.KeyPart(
                row.getString(1),
                PostgresCatalog.name(row, 2),
                row.getString(4),
                PostgresCatalog.name(row, 5),
                row.getString(7));
    }

    private static TableIndex index(ResultSet row) throws SQLException {
        return new TableIndex(
                new Index(row.getString(1), strings(row, 5), row.getBoolean(2), row.getString(3)), row.getBoolean(4));
    }

    private static List<String> strings(ResultSet row, int index) throws SQLException {
        return List.of((String[]) row.getArray(index).getArray());
    }
}
