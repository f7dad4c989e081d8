package dev.sluice.jdbc.internal.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.session.SqlFunction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The three queries that give {@link Catalog#outline} for any number of tables. Each takes the schema as its one
 * parameter, selects the table's name first, and gives a table's or a key's columns in their order.
 *
 * @param columns then selects the column, its type and whether it is nullable
 * @param uniqueKeys then selects the key's name, which is empty for the primary key, and the column, or null for an
 *     expression
 * @param foreignKeys then selects the key's name, the column, and the schema, table and column that it points to
 */
public record OutlineQueries(String columns, String uniqueKeys, String foreignKeys) {
    /** Returns the outline of every table that the catalog lists in the schema. */
    public List<Table> read(Session session, Catalog catalog, String schema) throws SQLException {
        Map<String, List<TableColumn>> columnsOf = byTable(session, columns, schema, OutlineQueries::column);
        Map<String, List<Index>> uniqueOf = byTable(session, uniqueKeys, schema, OutlineQueries::uniquePart);
        Map<String, List<Grouping.KeyPart>> foreignOf =
                byTable(session, foreignKeys, schema, row -> foreignPart(schema, row));
        return catalog.tables(List.of(schema)).stream()
                .map(table -> outline(
                        table,
                        columnsOf.getOrDefault(table.name().name(), List.of()),
                        Grouping.indexes(uniqueOf.getOrDefault(table.name().name(), List.of())),
                        Grouping.foreignKeys(foreignOf.getOrDefault(table.name().name(), List.of()))))
                .toList();
    }

    private static Table outline(
            TableSummary table, List<TableColumn> columns, List<Index> unique, List<ForeignKey> foreign) {
        List<String> primary = unique.stream()
                .filter(key -> key.name().isEmpty())
                .flatMap(key -> key.columns().stream())
                .toList();
        return new Table(table.name(), table.kind(), null, columns, primary, foreign, List.of(), unique);
    }

    private static <T> Map<String, List<T>> byTable(
            Session session, String sql, String schema, SqlFunction<ResultSet, T> mapper) throws SQLException {
        return session.query(sql, row -> Map.entry(row.getString(1), mapper.apply(row)), schema).stream()
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }

    /** Reads a row of the {@link #columns} query. */
    public static TableColumn column(ResultSet row) throws SQLException {
        return new TableColumn(row.getString(2), row.getString(3), row.getBoolean(4), null, null, List.of(), false);
    }

    private static Index uniquePart(ResultSet row) throws SQLException {
        return new Index(row.getString(2), List.of(Objects.toString(row.getString(3), "")), true, null);
    }

    private static Grouping.KeyPart foreignPart(String schema, ResultSet row) throws SQLException {
        return new Grouping.KeyPart(
                row.getString(2),
                new TableName(schema, row.getString(1)),
                row.getString(3),
                new TableName(row.getString(4), row.getString(5)),
                row.getString(6));
    }
}
