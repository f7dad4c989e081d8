package dev.sluice.jdbc.internal.engine.sqlite;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.OutlineQueries;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Outlines a whole database from the pragmas. */
final class SqliteOutline {
    private static final String COLUMNS = """
            SELECT m.name, c.name, c.type, NOT c."notnull" FROM sqlite_master m, pragma_table_xinfo(m.name, ?) c
            WHERE m.type = 'table' AND m.rootpage > 0 ORDER BY c.cid""";

    private static final String UNIQUE_KEYS = """
            SELECT m.name, '', c.name, c.pk FROM sqlite_master m, pragma_table_info(m.name, ?1) c
            WHERE m.type = 'table' AND m.rootpage > 0 AND c.pk > 0
            UNION ALL
            SELECT m.name, i.name, c.name, c.seqno
            FROM sqlite_master m, pragma_index_list(m.name, ?1) i, pragma_index_info(i.name, ?1) c
            WHERE m.type = 'table' AND m.rootpage > 0 AND i."unique" AND NOT i.partial
            ORDER BY 2, 4""";

    /** A key spells its target in any case, and leaves out the target's columns when they are its primary key. */
    private static final String FOREIGN_KEYS = """
            WITH stored AS MATERIALIZED (SELECT name, lower(name) AS folded FROM sqlite_master WHERE type = 'table')
            SELECT m.name, k.id, k."from", ?1, coalesce(stored.name, k."table"), coalesce(
                     (SELECT c.name FROM pragma_table_info(k."table") c
                      WHERE coalesce(c.name = k."to" COLLATE NOCASE, c.pk = k.seq + 1)), k."to", '')
            FROM sqlite_master m, pragma_foreign_key_list(m.name, ?1) k
              LEFT JOIN stored ON stored.folded = lower(k."table")
            WHERE m.type = 'table' AND m.sql LIKE '%references%' ORDER BY k.id DESC, k.seq""";

    private static final OutlineQueries QUERIES = new OutlineQueries(COLUMNS, UNIQUE_KEYS, FOREIGN_KEYS);

    private SqliteOutline() {}

    /** Views and virtual tables are asked one by one, since a broken one would fail a query over them all. */
    static List<Table> read(Session session, Catalog catalog, String schema) throws SQLException {
        List<Table> tables = new ArrayList<>();
        for (Table table : QUERIES.read(session, catalog, schema)) {
            tables.add(table.columns().isEmpty() ? withColumnsUnlessBroken(session, table) : table);
        }
        return tables;
    }

    private static Table withColumnsUnlessBroken(Session session, Table table) {
        try {
            List<TableColumn> columns = session.query(
                    "SELECT ?1, name, type, TRUE FROM pragma_table_info(?1)",
                    OutlineQueries::column,
                    table.name().name());
            return new Table(table.name(), table.kind(), null, columns, List.of(), List.of(), List.of(), List.of());
        } catch (SQLException broken) {
            return table;
        }
    }
}
