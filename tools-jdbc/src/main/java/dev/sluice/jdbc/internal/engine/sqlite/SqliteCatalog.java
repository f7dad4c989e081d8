package dev.sluice.jdbc.internal.engine.sqlite;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.ColumnSummary;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Grouping;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Asks {@code sqlite_master} and the pragmas. There is one schema, and there are no comments. */
final class SqliteCatalog implements Catalog {
    private static final String MAIN = "main";
    private static final String IS_LISTED =
            " m.type IN ('table', 'view') AND m.name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ";

    /** A key spells its target in any case, and leaves out the target's columns when they are its primary key. */
    private static final String KEYS = """
            SELECT k.id, m.name, k."from", k."table", coalesce(k."to",
                (SELECT c.name FROM pragma_table_info(k."table") c WHERE c.pk = k.seq + 1), '')
            FROM sqlite_master m, pragma_foreign_key_list(m.name) k
            WHERE m.type = 'table' AND m.sql LIKE '%references%' AND (m.name = ?1 OR k."table" = ?1 COLLATE NOCASE)
            ORDER BY m.name, k.id DESC, k.seq""";

    private static final String REFERENCES = """
            SELECT m.name, k."table" FROM sqlite_master m, pragma_foreign_key_list(m.name) k
            WHERE m.type = 'table' AND m.sql LIKE '%references%'""";

    /** A lone INTEGER key is the row id, which is never null. Hidden is 1 in a virtual table, and more if generated. */
    private static final String COLUMNS = """
            SELECT name, type, NOT "notnull" AND NOT (pk = 1 AND upper(type) = 'INTEGER' AND max(pk) OVER () = 1),
                dflt_value, hidden > 1
            FROM pragma_table_xinfo(?) WHERE hidden <> 1 ORDER BY cid""";

    private static final String INDEXES = """
            SELECT i.name, coalesce(c.name, '(expression)'), i."unique", CASE WHEN i.partial
                THEN (SELECT sql FROM sqlite_master WHERE type = 'index' AND name = i.name) END
            FROM pragma_index_list(?) i, pragma_index_info(i.name) c ORDER BY i.name, c.seqno""";

    private static final Pattern CONDITION = Pattern.compile("(?is).*?\\)\\s*WHERE\\b\\s*");

    private final Session session;

    SqliteCatalog(Session session) {
        this.session = session;
    }

    @Override
    public String defaultSchema() {
        return MAIN;
    }

    @Override
    public List<String> schemas() {
        return List.of(MAIN);
    }

    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        if (!schemas.contains(MAIN)) {
            return List.of();
        }
        Map<String, TableKind> kinds = kinds();
        UnaryOperator<String> stored = spellings(kinds.keySet());
        Map<TableName, List<TableName>> references = Grouping.references(session.query(
                REFERENCES, row -> Map.entry(name(row.getString(1)), name(stored.apply(row.getString(2))))));
        return kinds.entrySet().stream()
                .map(table -> new TableSummary(
                        name(table.getKey()),
                        table.getValue(),
                        null,
                        null,
                        references.getOrDefault(name(table.getKey()), List.of())))
                .toList();
    }

    @Override
    public List<Table> outline(String schema) throws SQLException {
        return SqliteOutline.read(session, this, schema);
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        return session.query(
                "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name = ? COLLATE NOCASE",
                row -> name(row.getString(1)),
                name);
    }

    @Override
    public Optional<Table> describe(TableName table) throws SQLException {
        List<TableKind> kind = session.query(
                "SELECT type FROM sqlite_master WHERE type IN ('table', 'view') AND name = ?",
                row -> kind(row.getString(1)),
                table.name());
        if (kind.isEmpty() || !table.schema().equals(MAIN)) {
            return Optional.empty();
        }
        List<ForeignKey> keys = keysOf(table);
        return Optional.of(new Table(
                table,
                kind.get(0),
                null,
                session.query(COLUMNS, SqliteCatalog::column, table.name()),
                session.query(
                        "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk",
                        row -> row.getString(1),
                        table.name()),
                keys.stream().filter(key -> key.table().equals(table)).toList(),
                keys.stream().filter(key -> key.target().equals(table)).toList(),
                Grouping.indexes(session.query(INDEXES, SqliteCatalog::indexPart, table.name()))));
    }

    /** Asks table by table, since a view whose table is gone would fail a query over them all. */
    @Override
    public List<ColumnSummary> columnsMentioning(List<String> schemas, List<String> fragments) throws SQLException {
        List<ColumnSummary> columns = new ArrayList<>();
        if (!schemas.contains(MAIN)) {
            return columns;
        }
        String ofTables = "SELECT m.name, c.name FROM sqlite_master m, pragma_table_xinfo(m.name) c WHERE" + IS_LISTED
                + "AND m.rootpage > 0 AND ("
                + String.join(" OR ", Collections.nCopies(fragments.size(), "instr(lower(c.name), ?)"))
                + " OR c.name GLOB '*[^ -~]*')";
        columns.addAll(session.query(ofTables, SqliteCatalog::summary, fragments.toArray()));
        for (String view : session.query(
                "SELECT name FROM sqlite_master m WHERE" + IS_LISTED + "AND m.rootpage = 0", row -> row.getString(1))) {
            columns.addAll(columnsUnlessBroken(view));
        }
        return columns;
    }

    private List<ColumnSummary> columnsUnlessBroken(String view) {
        try {
            return session.query("SELECT ?1, name FROM pragma_table_info(?1)", SqliteCatalog::summary, view);
        } catch (SQLException broken) {
            return List.of();
        }
    }

    private Map<String, TableKind> kinds() throws SQLException {
        String sql = "SELECT m.name, m.type FROM sqlite_master m WHERE" + IS_LISTED;
        return session.query(sql, row -> Map.entry(row.getString(1), kind(row.getString(2)))).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private List<ForeignKey> keysOf(TableName table) throws SQLException {
        UnaryOperator<String> stored = spellings(kinds().keySet());
        return Grouping.foreignKeys(session.query(
                KEYS,
                row -> new Grouping.KeyPart(
                        row.getString(1),
                        name(row.getString(2)),
                        row.getString(3),
                        name(stored.apply(row.getString(4))),
                        row.getString(5)),
                table.name()));
    }

    /** Returns a function from a table's name in any case to the one that is stored. */
    private static UnaryOperator<String> spellings(Set<String> tables) {
        Map<String, String> byFolded = new HashMap<>();
        tables.forEach(table -> byFolded.put(table.toLowerCase(Locale.ROOT), table));
        return name -> tables.contains(name) ? name : byFolded.getOrDefault(name.toLowerCase(Locale.ROOT), name);
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        return new TableColumn(
                row.getString(1),
                row.getString(2),
                row.getBoolean(3),
                row.getString(4),
                null,
                List.of(),
                row.getBoolean(5));
    }

    private static Index indexPart(ResultSet row) throws SQLException {
        String partial = row.getString(4);
        return new Index(
                row.getString(1),
                List.of(row.getString(2)),
                row.getBoolean(3),
                partial == null ? null : CONDITION.matcher(partial).replaceFirst(""));
    }

    private static ColumnSummary summary(ResultSet row) throws SQLException {
        return new ColumnSummary(name(row.getString(1)), row.getString(2), null);
    }

    private static TableKind kind(String type) {
        return type.equals("view") ? TableKind.VIEW : TableKind.TABLE;
    }

    private static TableName name(String table) {
        return new TableName(MAIN, table);
    }
}
