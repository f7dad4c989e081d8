package dev.sluice.jdbc.internal.relation;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.TableName;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The engine's live answers about everything that can stand in a FROM clause. Nothing may be kept between calls. */
public interface Relations {
    /** Returns the schemas in which a bare name is sought, the default one first. */
    List<String> searchPath() throws SQLException;

    /** Tells whether a bare name is sought in a schema of the system's that the search path need not list. */
    default boolean isSearchedAnyway(String schema) {
        return false;
    }

    /** Returns the schemas that the parts before a table's own name may mean, in the order that they are tried. */
    default List<String> schemasMeant(List<String> qualifiers) throws SQLException {
        return List.of(String.join(".", qualifiers));
    }

    /** Tells whether a name with these parts before it is sought in a view's own schema first, when that view reads it. */
    default boolean isSoughtBesideView(List<String> qualifiers) throws SQLException {
        return false;
    }

    /** Tells whether the engine lets a generated column depend on more than its own row, as through a function. */
    default boolean generatesWithAnyFunction() {
        return false;
    }

    /** Tells whether the engine finds a table or schema by its name in any case. */
    boolean ignoresCase() throws SQLException;

    /** Returns at least the relations, of any schema, that the engine could take one of these names to mean. */
    List<Relation> named(Collection<String> names) throws SQLException;

    /** Returns at least the relations, of any schema, that have one of these names in any case. */
    default List<Relation> namedIgnoringCase(Collection<String> names) throws SQLException {
        return named(names);
    }

    /** Returns the columns of each table, in order. A table that is gone or broken is left out. */
    Map<TableName, List<Field>> fields(Collection<TableName> tables) throws SQLException;

    /** Returns what each derived relation reads. One for which that cannot be told is left out, and so is hidden. */
    Map<TableName, Origin> origins(Collection<TableName> derived) throws SQLException;

    /** Returns the direct parents of every partition and child table. */
    default Map<TableName, List<TableName>> parents() throws SQLException {
        return Map.of();
    }

    /** Returns the tables in which two texts may be distinct to a unique key, and yet equal to a join. */
    default Set<TableName> withCollatedKeys() throws SQLException {
        return Set.of();
    }

    /**
     * Returns the foreign keys that a listing may lack: those of partitions, children and tables that the login cannot
     * read.
     */
    default List<ForeignKey> unlistedKeys() throws SQLException {
        return List.of();
    }

    /** Returns the partitions and children that are foreign tables, and every table above one. */
    default Set<TableName> withForeignRows() throws SQLException {
        return Set.of();
    }

    /** Returns the tables that have children of their own kind, across which no key is unique as it is across partitions. */
    default Set<TableName> withChildTables() throws SQLException {
        return Set.of();
    }
}
