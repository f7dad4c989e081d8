package dev.sluice.jdbc.internal.engine.duckdb;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** The columns of one table. DuckDB shows a generated column's expression as its default. */
final class DuckDbColumns {
    private static final String COLUMNS = """
            SELECT column_name, data_type, is_nullable, column_default, c.comment, t.sql
            FROM duckdb_columns() c LEFT JOIN duckdb_tables() t USING (database_name, schema_name, table_name)
            WHERE (database_name = current_database() OR schema_name = 'information_schema')
                AND schema_name = ? AND table_name = ?
            ORDER BY column_index
            """;

    private DuckDbColumns() {}

    static List<TableColumn> of(Session session, TableName table) throws SQLException {
        return session.query(COLUMNS, DuckDbColumns::column, table.schema(), table.name());
    }

    private static TableColumn column(ResultSet row) throws SQLException {
        String name = row.getString(1);
        String type = row.getString(2);
        String expression = row.getString(4);
        String definition = requireNonNullElse(row.getString(6), "");
        return new TableColumn(
                name,
                type,
                row.getBoolean(3),
                expression,
                row.getString(5),
                type.startsWith("ENUM(") ? new Definition(type).strings() : List.of(),
                expression != null && definition.contains("GENERATED") && new Definition(definition).generates(name));
    }
}
