package dev.sluice.jdbc.internal.engine.mysql;

import static java.util.Objects.requireNonNullElse;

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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks {@code information_schema}. A schema is a database, and every one that the login can see is listed. */
final class MySqlCatalog implements Catalog {
    private static final String SCHEMAS = """
            SELECT schema_name FROM information_schema.schemata
            WHERE schema_name NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys') ORDER BY 1""";

    private static final String TABLES = """
            SELECT table_schema, table_name, table_type, table_comment, table_rows FROM information_schema.tables
            WHERE table_type <> 'SEQUENCE' AND table_schema = ?""";

    private static final String KEYS = """
            SELECT table_schema, table_name, referenced_table_schema, referenced_table_name,
                constraint_name, column_name, referenced_column_name
            FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL AND
            """;
    private static final String IN_KEY_ORDER = " ORDER BY 1, 2, 5, ordinal_position";

    private static final String COLUMNS = """
            SELECT column_name, column_type, is_nullable, column_default, column_comment, extra
            FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position""";

    /** Takes every column, since only MySQL has the one that holds an expression. */
    private static final String INDEXES = """
            SELECT * FROM information_schema.statistics WHERE table_schema = ? AND table_name = ?
            ORDER BY index_name, seq_in_index""";

    private static final String MENTIONS = """
            SELECT table_schema, table_name, column_name, column_comment FROM information_schema.columns
            WHERE table_schema = ? AND LOWER(CONCAT(column_name, ' ', column_comment)) REGEXP ?
            ORDER BY table_name, ordinal_position""";

    private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");

    private final Session session;
    private @Nullable String defaultSchema;

    MySqlCatalog(Session session) {
        this.session = session;
    }

    @Override
    public String defaultSchema() throws SQLException {
        if (defaultSchema == null) {
            defaultSchema = session.query("SELECT COALESCE(DATABASE(), '')", row -> row.getString(1))
                    .get(0);
        }
        return defaultSchema;
    }

    @Override
    public List<String> schemas() throws SQLException {
        return session.query(SCHEMAS, row -> row.getString(1));
    }

    /** Asks schema by schema, because MariaDB opens every database unless it is given exactly one. */
    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        List<TableSummary> tables = new ArrayList<>();
        for (String schema : schemas) {
            Map<TableName, List<TableName>> references = Grouping.references(
                    session.query(KEYS + "table_schema = ?", row -> Map.entry(name(row, 1), name(row, 3)), schema));
            tables.addAll(session.query(TABLES, row -> summary(row, references), schema));
        }
        return tables.stream()
                .filter(table -> schemas.contains(table.name().schema()))
                .toList();
    }

    @Override
    public List<Table> outline(String schema) throws SQLException {
        return MySqlOutline.QUERIES.read(session, this, schema);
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
    public Optional<Table> describe(TableName name) throws SQLException {
        Object[] both = {name.schema(), name.name()};
        Optional<TableSummary> table =
                session.query(TABLES + " AND table_name = ?", row -> summary(row, Map.of()), both).stream()
                        .filter(found -> found.name().equals(name))
                        .findFirst();
        if (table.isEmpty()) {
            return Optional.empty();
        }
        List<Index> indexes = Grouping.indexes(session.query(INDEXES, MySqlCatalog::indexPart, both));
        return Optional.of(new Table(
                name,
                table.get().kind(),
                table.get().comment(),
                session.query(COLUMNS, MySqlCatalog::column, both),
                indexes.stream()
                        .filter(index -> index.name().equals("PRIMARY"))
                        .flatMap(key -> key.columns().stream())
                        .toList(),
                keys("table_schema = ? AND table_name = ?", both),
                keys("referenced_table_schema = ? AND referenced_table_name = ?", both),
                indexes));
    }

    @Override
    public List<ColumnSummary> columnsMentioning(List<String> schemas, List<String> fragments) throws SQLException {
        List<ColumnSummary> columns = new ArrayList<>();
        for (String schema : schemas) {
            columns.addAll(session.query(
                    MENTIONS,
                    row -> new ColumnSummary(name(row, 1), row.getString(3), unlessEmpty(row.getString(4))),
                    schema,
                    String.join("|", fragments)));
        }
        return columns;
    }

    private List<ForeignKey> keys(String condition, Object[] parameters) throws SQLException {
        return Grouping.foreignKeys(session.query(
                KEYS + condition + IN_KEY_ORDER,
                row -> new Grouping.KeyPart(
                        row.getString(5), name(row, 1), row.getString(6), name(row, 3), row.getString(7)),
                parameters));
    }

    /** A view's comment is the word VIEW, or an error that names its tables. */
    private static TableSummary summary(ResultSet row, Map<TableName, List<TableName>> references) throws SQLException {
        TableName name = name(row, 1);
        if (row.getString(3).endsWith("VIEW")) {
            return new TableSummary(name, TableKind.VIEW, null, null, List.of());
        }
        return new TableSummary(
                name,
                TableKind.TABLE,
                unlessEmpty(row.getString(4)),
                row.getObject(5, Long.class),
                references.getOrDefault(name, List.of()));
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String type = row.getString(2);
        String extra = requireNonNullElse(row.getString(6), "");
        String defaultValue = extra.contains("auto_increment") ? "auto_increment" : row.getString(4);
        if (defaultValue != null && extra.contains("DEFAULT_GENERATED")) {
            defaultValue = StoredExpressions.decode(defaultValue);
        }
        List<String> labels = type.startsWith("enum(") || type.startsWith("set(")
                ? LABEL.matcher(type)
                        .results()
                        .map(label -> label.group(1).replace("''", "'").replace("\\\\", "\\"))
                        .toList()
                : List.of();
        return new TableColumn(
                row.getString(1),
                type,
                row.getString(3).equals("YES"),
                "NULL".equals(defaultValue) ? null : defaultValue,
                unlessEmpty(row.getString(5)),
                labels,
                extra.contains("VIRTUAL GENERATED") || extra.contains("STORED GENERATED"));
    }

    private static Index indexPart(ResultSet row) throws SQLException {
        String column = row.getString("column_name");
        return new Index(
                row.getString("index_name"),
                List.of(column == null ? StoredExpressions.decode(row.getString("expression")) : column),
                row.getInt("non_unique") == 0,
                null);
    }

    private static TableName name(ResultSet row, int schemaIndex) throws SQLException {
        return new TableName(row.getString(schemaIndex), row.getString(schemaIndex + 1));
    }

    private static @Nullable String unlessEmpty(@Nullable String text) {
        return text == null || text.isEmpty() ? null : text;
    }
}
