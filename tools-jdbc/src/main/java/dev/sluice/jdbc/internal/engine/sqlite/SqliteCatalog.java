package dev.sluice.jdbc.internal.engine.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.CatalogVersions;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableAssembly;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Asks {@code sqlite_master} and the pragmas. There is one schema, and there are no comments. */
final class SqliteCatalog implements Catalog {
    private static final String MAIN = "main";

    /** Picks the table that the one parameter names or, if that is empty, every one that is listed. */
    private static final String WANTED = """
            m.type IN ('table', 'view') AND (m.name = ?1 OR (?1 = '' AND m.name NOT LIKE 'sqlite\\_%' ESCAPE '\\'))
            """;

    private static final String TABLES =
            "SELECT m.name, m.type, m.rootpage > 0, m.sql FROM sqlite_master m WHERE " + WANTED;

    /** A key spells its target in any case, and leaves out the target's columns when they are its primary key. */
    private static final String KEYS = """
            WITH stored AS MATERIALIZED (
              SELECT name, lower(name) AS folded FROM sqlite_master WHERE type = 'table' AND rootpage > 0)
            SELECT m.name, k.id, k."from", coalesce(stored.name, k."table"), coalesce(
              (SELECT c.name FROM pragma_table_info(stored.name) c
               WHERE coalesce(c.name = k."to" COLLATE NOCASE, c.pk = k.seq + 1)), k."to", '')
            FROM sqlite_master m, pragma_foreign_key_list(m.name) k LEFT JOIN stored ON stored.folded = lower(k."table")
            WHERE m.type = 'table' AND m.rootpage > 0 AND m.sql LIKE '%references%'
              AND (?1 IN ('', m.name) OR k."table" = ?1 COLLATE NOCASE)
            ORDER BY m.name, k.id DESC, k.seq""";

    /** A lone INTEGER key is the row id, which is never null. Hidden is 1 in a virtual table, and more if generated. */
    private static final String COLUMNS = """
            SELECT m.name, c.name, c.type,
              NOT c."notnull" AND NOT (c.pk = 1 AND upper(c.type) = 'INTEGER' AND max(c.pk) OVER (PARTITION BY m.name) = 1),
              c.dflt_value, c.hidden > 1
            FROM sqlite_master m, pragma_table_xinfo(m.name) c WHERE c.hidden <> 1 AND (m.rootpage > 0) = ?2 AND
            """ + WANTED + "ORDER BY c.cid";

    private static final String PRIMARY_KEYS = """
            SELECT m.name, c.name, m.sql FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.rootpage > 0 AND c.pk > 0 AND
            """ + WANTED + "ORDER BY c.pk";

    private static final String INDEXES = """
            SELECT m.name, i.name, coalesce(c.name, '(expression)'), i."unique", CASE WHEN i.partial
              THEN (SELECT sql FROM sqlite_master WHERE type = 'index' AND name = i.name) END
            FROM sqlite_master m, pragma_index_list(m.name) i, pragma_index_info(i.name) c WHERE m.rootpage > 0 AND
            """ + WANTED + "ORDER BY i.name, c.seqno";

    private static final Pattern CONDITION = Pattern.compile("(?is).*?\\)\\s*WHERE\\b\\s*");

    private final Session session;

    SqliteCatalog(Session session) {
        this.session = session;
    }

    @Override
    public CatalogVersions newVersions() {
        return new SqliteVersions();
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
        TableAssembly assembly = new TableAssembly(session);
        if (schemas.contains(MAIN)) {
            assembly.read(TABLES, row -> assembly.table(name(row, 1), kind(row), null), "");
            readKeys(assembly, "");
        }
        return assembly.summaries();
    }

    @Override
    public List<Table> outline(List<String> schemas) throws SQLException {
        return schemas.contains(MAIN) ? read("") : List.of();
    }

    @Override
    public Optional<Table> describe(TableName table) throws SQLException {
        return read(table.name()).stream()
                .filter(found -> found.name().equals(table))
                .findFirst();
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        return session.query(
                "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name = ? COLLATE NOCASE",
                row -> name(row, 1),
                name);
    }

    private List<Table> read(String wanted) throws SQLException {
        TableAssembly assembly = new TableAssembly(session);
        List<String> derived = new ArrayList<>();
        assembly.read(
                TABLES,
                row -> {
                    assembly.table(name(row, 1), kind(row), null);
                    if (!row.getBoolean(3)) {
                        derived.add(row.getString(1));
                    }
                    if (!wanted.isEmpty()) {
                        addDefinition(assembly, row);
                    }
                },
                wanted);
        readKeys(assembly, wanted);
        readColumns(assembly, wanted, true);
        // One view whose table is gone fails a query over them all.
        if (!derived.isEmpty() && !readDerivedColumns(assembly, wanted) && derived.size() > 1) {
            derived.forEach(view -> readDerivedColumns(assembly, view));
        }
        assembly.read(
                PRIMARY_KEYS,
                row -> {
                    if (!new SqliteDefinition(row.getString(3)).keyHasOwnCollation()) {
                        assembly.primaryKeyColumn(name(row, 1), row.getString(2));
                    }
                },
                wanted);
        assembly.read(INDEXES, row -> assembly.index(name(row, 1), indexPart(row)), wanted);
        return assembly.tables();
    }

    private static void addDefinition(TableAssembly assembly, ResultSet row) throws SQLException {
        TableName table = name(row, 1);
        SqliteDefinition definition = new SqliteDefinition(requireNonNullElse(row.getString(4), ""));
        if (kind(row) == TableKind.VIEW) {
            definition.query().ifPresent(select -> assembly.definition(table, select));
        } else {
            definition.checks().forEach(check -> assembly.check(table, check));
        }
    }

    private static void readKeys(TableAssembly assembly, String wanted) throws SQLException {
        assembly.read(
                KEYS,
                row -> assembly.foreignKey(
                        row.getString(2),
                        new ForeignKey(
                                name(row, 1), List.of(row.getString(3)), name(row, 4), List.of(row.getString(5)))),
                wanted);
    }

    private boolean readDerivedColumns(TableAssembly assembly, String wanted) {
        try {
            readColumns(assembly, wanted, false);
            return true;
        } catch (SQLException broken) {
            return false;
        }
    }

    private void readColumns(TableAssembly assembly, String wanted, boolean stored) throws SQLException {
        session.query(COLUMNS, row -> Map.entry(name(row, 1), column(row)), wanted, stored ? 1 : 0)
                .forEach(column -> assembly.column(column.getKey(), column.getValue()));
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        return new TableColumn(
                row.getString(2),
                row.getString(3),
                row.getBoolean(4),
                row.getString(5),
                null,
                List.of(),
                row.getBoolean(6));
    }

    private static Index indexPart(ResultSet row) throws SQLException {
        String partial = row.getString(5);
        return new Index(
                row.getString(2),
                List.of(row.getString(3)),
                row.getBoolean(4),
                partial == null ? null : CONDITION.matcher(partial).replaceFirst(""));
    }

    private static TableKind kind(ResultSet row) throws SQLException {
        return row.getString(2).equals("view") ? TableKind.VIEW : TableKind.TABLE;
    }

    private static TableName name(ResultSet row, int index) throws SQLException {
        return new TableName(MAIN, row.getString(index));
    }
}
