package dev.sluice.jdbc.internal.engine.duckdb;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.ColumnSummary;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Grouping;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog of the connection's own database, from DuckDB's table functions. */
final class DuckDbCatalog implements Catalog {
    private static final String OWN = "database_name = current_database()";

    private static final String TABLES = """
            SELECT * FROM (
                SELECT database_name, schema_name, table_name, false, comment, estimated_size FROM duckdb_tables()
                UNION ALL
                SELECT database_name, schema_name, view_name, true, comment, NULL FROM duckdb_views())
            """;

    private static final String CONSTRAINTS = """
            SELECT schema_name, table_name, constraint_type, constraint_name, constraint_column_names,
                referenced_table, referenced_column_names
            FROM duckdb_constraints()
            WHERE constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') AND %s ORDER BY table_name, constraint_index
            """.formatted(OWN);

    private record Constraint(
            TableName table,
            String type,
            String name,
            List<String> columns,
            @Nullable ForeignKey key) {}

    private final Session session;

    DuckDbCatalog(Session session) {
        this.session = session;
    }

    @Override
    public String defaultSchema() throws SQLException {
        return session.query("SELECT current_schema()", row -> row.getString(1)).get(0);
    }

    @Override
    public List<String> schemas() throws SQLException {
        return session.query(
                "SELECT schema_name FROM duckdb_schemas() WHERE " + OWN + " ORDER BY 1", row -> row.getString(1));
    }

    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        Map<TableName, List<TableName>> references = Grouping.references(foreignKeys(constraints())
                .map(key -> Map.entry(key.table(), key.target()))
                .toList());
        return session.query(TABLES + "WHERE " + OWN, row -> summary(row, references)).stream()
                .filter(table -> schemas.contains(table.name().schema()))
                .toList();
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        return summariesNamed(name).stream().map(TableSummary::name).toList();
    }

    private List<TableSummary> summariesNamed(String name) throws SQLException {
        return session.query(
                TABLES + "WHERE lower(table_name) = lower(?) AND (" + OWN + " OR schema_name = 'information_schema')",
                row -> summary(row, Map.of()),
                name);
    }

    private static TableSummary summary(ResultSet row, Map<TableName, List<TableName>> references) throws SQLException {
        TableName name = new TableName(row.getString(2), row.getString(3));
        return new TableSummary(
                name,
                row.getBoolean(4) ? TableKind.VIEW : TableKind.TABLE,
                row.getString(5),
                (Long) row.getObject(6),
                references.getOrDefault(name, List.of()));
    }

    @Override
    public Optional<Table> describe(TableName name) throws SQLException {
        Optional<TableSummary> summary = summariesNamed(name.name()).stream()
                .filter(table -> table.name().equals(name))
                .findFirst();
        if (summary.isEmpty()) {
            return Optional.empty();
        }
        List<Constraint> all = constraints();
        List<Constraint> own =
                all.stream().filter(key -> key.table().equals(name)).toList();
        return Optional.of(new Table(
                name,
                summary.get().kind(),
                summary.get().comment(),
                DuckDbColumns.of(session, name),
                own.stream()
                        .filter(key -> key.type().equals("PRIMARY KEY"))
                        .flatMap(key -> key.columns().stream())
                        .toList(),
                foreignKeys(own).toList(),
                foreignKeys(all).filter(key -> key.target().equals(name)).toList(),
                indexes(name, own)));
    }

    private List<Index> indexes(TableName table, List<Constraint> constraints) throws SQLException {
        List<Index> indexes = new ArrayList<>();
        constraints.stream()
                .filter(constraint -> constraint.key() == null)
                .forEach(unique -> indexes.add(new Index(unique.name(), unique.columns(), true, null)));
        indexes.addAll(session.query(
                "SELECT index_name, is_unique, sql FROM duckdb_indexes() WHERE " + OWN
                        + " AND schema_name = ? AND table_name = ? ORDER BY 1",
                row -> new Index(row.getString(1), new Definition(row.getString(3)).keys(), row.getBoolean(2), null),
                table.schema(),
                table.name()));
        return indexes;
    }

    private List<Constraint> constraints() throws SQLException {
        return session.query(CONSTRAINTS, row -> {
            TableName table = new TableName(row.getString(1), row.getString(2));
            List<String> columns = names(row, 5);
            // A foreign key cannot leave its schema.
            ForeignKey key = row.getString(6) == null
                    ? null
                    : new ForeignKey(table, columns, new TableName(table.schema(), row.getString(6)), names(row, 7));
            return new Constraint(table, row.getString(3), row.getString(4), columns, key);
        });
    }

    private static Stream<ForeignKey> foreignKeys(List<Constraint> constraints) {
        return constraints.stream().flatMap(constraint -> Stream.ofNullable(constraint.key()));
    }

    private static List<String> names(ResultSet row, int index) throws SQLException {
        return Arrays.stream((Object[]) row.getArray(index).getArray())
                .map(String::valueOf)
                .toList();
    }

    @Override
    public List<ColumnSummary> columnsMentioning(List<String> schemas, List<String> fragments) throws SQLException {
        return session
                .query(
                        "SELECT schema_name, table_name, column_name, comment FROM duckdb_columns() WHERE " + OWN
                                + " AND regexp_matches(lower(concat(column_name, ' ', comment)), ?)",
                        row -> new ColumnSummary(
                                new TableName(row.getString(1), row.getString(2)), row.getString(3), row.getString(4)),
                        String.join("|", fragments))
                .stream()
                .filter(column -> schemas.contains(column.table().schema()))
                .toList();
    }
}
