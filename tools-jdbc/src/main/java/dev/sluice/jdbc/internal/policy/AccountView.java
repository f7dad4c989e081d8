package dev.sluice.jdbc.internal.policy;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One database as one account sees it during one call: a catalog that lacks whatever is hidden, and the only way from
 * a caller's SQL to SQL that may run. Any method may throw {@code policy_error}. Not thread-safe.
 */
public interface AccountView extends Catalog {
    /** Tells whether any table, column, value or row is kept from the account. */
    boolean isRestricted();

    /** Returns a key that two views share only if they show the same tables and columns of one catalog. */
    Object cacheKey() throws SQLException;

    /** Returns the mask of each masked column of a visible table. */
    Map<String, Mask> masks(TableName table) throws SQLException;

    /** Returns the names of a visible table's hidden columns, with those that its children add. */
    default Set<String> hiddenColumns(TableName table) throws SQLException {
        return Set.of();
    }

    /** Returns the expressions of all the account's SQL masks. */
    default List<String> maskExpressions() throws SQLException {
        return List.of();
    }

    default Set<String> maskedColumns(TableName table) throws SQLException {
        return masks(table).keySet();
    }

    /**
     * Narrows a visible table, for the rest of the call, to the rows whose real value in a masked column is this text.
     *
     * @throws dev.sluice.result.ToolException {@code forbidden} unless a {@code lookup} rule names the column
     */
    default void lookUp(TableName table, String column, String value) throws SQLException {
        throw new IllegalStateException("Nothing is masked");
    }

    /** Tells whether some of a visible table's rows may be kept from the account. */
    boolean isRowFiltered(TableName table) throws SQLException;

    /** Tells whether a visible table's filter or view could fail on a row, so that no caller may choose which it meets. */
    default boolean mayFailOnARow(TableName table) throws SQLException {
        return false;
    }

    /** Returns the words that a view's column is computed from, or nothing if it could be any of its tables' columns. */
    default Optional<Set<String>> wordsBehind(TableName view, String column) throws SQLException {
        return Optional.empty();
    }

    /** Returns the guard, which SQL must pass first. So must what Sluice writes for a caller, such as a preview. */
    AccountGuard guard();

    /**
     * Finds the tables of a read, as it was before and after it passed the guard.
     *
     * @throws dev.sluice.result.ToolException {@code not_found} for one that is hidden, as for one that is missing
     */
    ResolvedRead resolve(Query parsed, Query guarded) throws SQLException;

    /**
     * Returns, for a visible table with a row filter, {@code SELECT * FROM ... WHERE ...} over its stored columns.
     * Only conditions of Sluice's own may be added to it, with {@code AND}, and it is never shown or logged.
     */
    Optional<String> filteredRows(TableName table) throws SQLException;

    /** Returns a table's keys, declared or not, that a {@code referenced_by} names: what they point to is shown. */
    default List<ForeignKey> keysThatShowRows(TableName table) throws SQLException {
        return List.of();
    }

    /** Tells the audit trail, and never the caller, if a table that an argument named and was not found is hidden. */
    default void auditIfHidden(String table) throws SQLException {}

    /**
     * Tells the audit trail, and never the caller, if a refusal is about a hidden column.
     *
     * @param named the tables that the call's arguments named, beside those of its SQL
     */
    default void auditIfHidden(ToolException refusal, Collection<TableName> named) throws SQLException {}
}
