package dev.sluice.jdbc.internal.catalog;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A database's structure, read within one session. An engine's catalog caches nothing and applies no policy. */
public interface Catalog {
    /** Returns the schema of a name that has none, or the empty string if there is no such schema. */
    String defaultSchema() throws SQLException;

    /** Returns the schemas that the login can see, but for the system's own, in order of name. */
    List<String> schemas() throws SQLException;

    /** Returns the tables and views of these schemas, in any order. Partitions are left to their parent. */
    List<TableSummary> tables(List<String> schemas) throws SQLException;

    /** Returns every table with this name, ignoring case: in any schema, the system's and partitions included. */
    List<TableName> tablesNamed(String name) throws SQLException;

    /** Returns the table with exactly this name. */
    Optional<Table> describe(TableName name) throws SQLException;

    /**
     * Returns every table that is listed in a schema, with at least its columns' names, types and nullability, and its
     * primary, unique and foreign keys. An engine on which describing one table costs more as tables grow in number
     * overrides this, as with {@link OutlineQueries}.
     */
    default List<Table> outline(String schema) throws SQLException {
        List<Table> outlines = new ArrayList<>();
        for (TableSummary table : tables(List.of(schema))) {
            describe(table.name()).ifPresent(outlines::add);
        }
        return outlines;
    }

    /**
     * Returns at least those columns of these schemas whose name or comment holds one of the fragments, ignoring case.
     *
     * @param fragments letters and digits, in lower case
     */
    List<ColumnSummary> columnsMentioning(List<String> schemas, List<String> fragments) throws SQLException;
}
