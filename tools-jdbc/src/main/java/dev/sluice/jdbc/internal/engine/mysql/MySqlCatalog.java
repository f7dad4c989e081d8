package dev.sluice.jdbc.internal.engine.mysql;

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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks {@code information_schema}. A schema is a database, and every one that the login can see is listed. */
final class MySqlCatalog implements Catalog {
    private static final String SCHEMAS = """
            SELECT schema_name FROM information_schema.schemata
            WHERE schema_name NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys') ORDER BY 1""";

    // Each query selects a schema and a table first, and takes the condition that picks them.

    private static final String TABLES = """
            SELECT table_schema, table_name, table_type, table_comment FROM information_schema.tables
            WHERE table_type <> 'SEQUENCE' AND %s""";

    private static final String ESTIMATES = """
            SELECT table_schema, table_name, table_rows FROM information_schema.tables
            WHERE table_rows IS NOT NULL AND table_type NOT LIKE '%%VIEW' AND %s""";

    private static final String KEYS = """
            SELECT table_schema, table_name, constraint_name, column_name,
              referenced_table_schema, referenced_table_name, referenced_column_name
            FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL AND (%s)
            ORDER BY 1, 2, 3, ordinal_position""";

    private static final String COLUMNS = """
            SELECT table_schema, table_name, column_name, column_type, is_nullable, column_default, column_comment,
              extra, `privileges`
            FROM information_schema.columns WHERE %s ORDER BY ordinal_position""";

    private static final String INDEXES = """
            SELECT table_schema, table_name, index_name, non_unique, column_name, %2$s
            FROM information_schema.statistics WHERE %1$s ORDER BY index_name, seq_in_index""";

    private static final String VIEWS = """
            SELECT table_schema, table_name, view_definition FROM information_schema.views
            WHERE view_definition <> '' AND %s""";

    private static final String MYSQL_CHECKS = """
            SELECT table_schema, table_name, check_clause FROM information_schema.table_constraints
            JOIN information_schema.check_constraints USING (constraint_schema, constraint_name)
            WHERE constraint_type = 'CHECK' AND enforced = 'YES' AND %s ORDER BY constraint_name""";

    private static final String MARIADB_CHECKS = """
            SELECT constraint_schema, table_name, check_clause FROM information_schema.check_constraints
            WHERE %s ORDER BY constraint_name""";

    private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");

    private final Session session;

    /** A condition on {@code table_schema} and {@code table_name}, with its parameters. */
    private record TableCondition(String condition, List<String> values) {
        static TableCondition in(List<String> schemas) {
            return new TableCondition(
                    schemas.isEmpty() ? "FALSE" : "table_schema IN (?" + ", ?".repeat(schemas.size() - 1) + ")",
                    schemas);
        }

        TableCondition orReferenced() {
            return new TableCondition(
                    condition + " OR " + condition.replace("table_", "referenced_table_"),
                    Stream.concat(values.stream(), values.stream()).toList());
        }

        void read(TableAssembly assembly, String sql, TableAssembly.RowReader reader) throws SQLException {
            assembly.read(sql.formatted(condition), reader, values.toArray());
        }
    }

    MySqlCatalog(Session session) {
        this.session = session;
    }

    @Override
    public CatalogVersions newVersions() {
        return new MySqlVersions();
    }

    @Override
    public String defaultSchema() throws SQLException {
        return session.query("SELECT COALESCE(DATABASE(), '')", row -> row.getString(1))
                .get(0);
    }

    @Override
    public List<String> schemas() throws SQLException {
        return session.query(SCHEMAS, row -> row.getString(1));
    }

    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        TableCondition wanted = TableCondition.in(schemas);
        TableAssembly assembly = readTables(wanted);
        readKeys(assembly, wanted);
        return assembly.summaries();
    }

    @Override
    public List<Table> outline(List<String> schemas) throws SQLException {
        return read(TableCondition.in(schemas));
    }

    @Override
    public boolean outlinesInFull() {
        return true;
    }

    @Override
    public Optional<Table> describe(TableName name) throws SQLException {
        return read(new TableCondition("table_schema = ? AND table_name = ?", List.of(name.schema(), name.name())))
                .stream()
                .filter(table -> table.name().equals(name))
                .findFirst();
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        String sql =
                "SELECT table_schema, table_name FROM information_schema.tables WHERE LOWER(table_name) = LOWER(?)";
        return session.query(sql, row -> name(row, 1), name).stream()
                .filter(table -> table.name().equalsIgnoreCase(name))
                .toList();
    }

    @Override
    public Map<TableName, Long> rowEstimates(List<String> schemas) throws SQLException {
        return session
                .query(
                        ESTIMATES.formatted(TableCondition.in(schemas).condition()),
                        row -> Map.entry(name(row, 1), row.getLong(3)),
                        schemas.toArray())
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private List<Table> read(TableCondition wanted) throws SQLException {
        TableAssembly assembly = readTables(wanted);
        readKeys(assembly, wanted.orReferenced());
        wanted.read(assembly, COLUMNS, row -> assembly.column(name(row, 1), column(row)));
        wanted.read(assembly, VIEWS, row -> assembly.definition(name(row, 1), row.getString(3)));
        boolean mariaDb = MySql.isMariaDb(session.connection());
        boolean mySql8 = !mariaDb && session.connection().getMetaData().getDatabaseMajorVersion() >= 8;
        wanted.read(
                assembly, INDEXES.formatted("%s", mySql8 ? "expression" : "NULL"), row -> addIndexPart(assembly, row));
        if (mariaDb) {
            new TableCondition(wanted.condition().replace("table_schema", "constraint_schema"), wanted.values())
                    .read(assembly, MARIADB_CHECKS, row -> assembly.check(name(row, 1), row.getString(3)));
        } else if (mySql8) {
            wanted.read(
                    assembly,
                    MYSQL_CHECKS,
                    row -> assembly.check(name(row, 1), StoredExpressions.decode(row.getString(3))));
        }
        return assembly.tables();
    }

    /** The server may match a schema in any case. A view's comment is the word VIEW, or an error that names tables. */
    private TableAssembly readTables(TableCondition wanted) throws SQLException {
        TableAssembly assembly = new TableAssembly(session);
        Set<String> exact = Set.copyOf(wanted.values());
        wanted.read(assembly, TABLES, row -> {
            boolean view = row.getString(3).endsWith("VIEW");
            if (exact.contains(row.getString(1))) {
                assembly.table(
                        name(row, 1),
                        view ? TableKind.VIEW : TableKind.TABLE,
                        view ? null : unlessEmpty(row.getString(4)));
            }
        });
        return assembly;
    }

    private static void readKeys(TableAssembly assembly, TableCondition wanted) throws SQLException {
        wanted.read(
                assembly,
                KEYS,
                row -> assembly.foreignKey(
                        row.getString(3),
                        new ForeignKey(
                                name(row, 1), List.of(row.getString(4)), name(row, 5), List.of(row.getString(7)))));
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String type = row.getString(4).intern();
        String extra = requireNonNullElse(row.getString(8), "");
        String defaultValue = extra.contains("auto_increment") ? "auto_increment" : row.getString(6);
        if (defaultValue != null && extra.contains("DEFAULT_GENERATED")) {
            defaultValue = StoredExpressions.decode(defaultValue);
        }
        List<String> labels = type.startsWith("enum(") || type.startsWith("set(")
                ? LABEL.matcher(type)
                        .results()
                        .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
                        .toList()
                : List.of();
        String privileges = requireNonNullElse(row.getString(9), "");
        return new TableColumn(
                row.getString(3),
                type,
                row.getString(5).equals("YES"),
                "NULL".equals(defaultValue) ? null : defaultValue,
                unlessEmpty(row.getString(7)),
                labels,
                extra.contains("VIRTUAL GENERATED") || extra.contains("STORED GENERATED"),
                type,
                privileges.isEmpty() || privileges.contains("select"));
    }

    private static void addIndexPart(TableAssembly assembly, ResultSet row) throws SQLException {
        String index = row.getString(3);
        String column = row.getString(5);
        String key = column == null ? StoredExpressions.decode(row.getString(6)) : column;
        assembly.index(name(row, 1), new Index(index, List.of(key), row.getInt(4) == 0, null));
        if (index.equals("PRIMARY")) {
            assembly.primaryKeyColumn(name(row, 1), key);
        }
    }

    private static TableName name(ResultSet row, int schemaIndex) throws SQLException {
        return new TableName(row.getString(schemaIndex), row.getString(schemaIndex + 1));
    }

    private static @Nullable String unlessEmpty(@Nullable String text) {
        return text == null || text.isEmpty() ? null : text;
    }
}
