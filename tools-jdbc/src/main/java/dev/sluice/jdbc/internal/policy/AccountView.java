package dev.sluice.jdbc.internal.policy;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.TableName;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;

/**
 * One database as one account sees it during one call: a catalog that lacks whatever is hidden, and the only way from
 * a caller's SQL to SQL that may run. Any method may throw {@code policy_error}. Not thread-safe.
 */
public interface AccountView extends Catalog {
    /** Tells whether any table, column, value or row is kept from the account. */
    boolean isRestricted();

    /** Returns the names of a visible table's masked columns. */
    Set<String> maskedColumns(TableName table) throws SQLException;

    /** Tells whether some of a visible table's rows may be kept from the account. */
    boolean isRowFiltered(TableName table) throws SQLException;

    /**
     * Guards a read and binds it to the account's policy. SQL that Sluice writes on a caller's behalf, such as a
     * preview, must pass through here too.
     *
     * @throws dev.sluice.result.ToolException if it is refused
     */
    ReadyQuery prepare(String sql) throws SQLException;

    /**
     * Returns, for a visible table with a row filter, {@code SELECT * FROM ... WHERE ...} over its stored columns.
     * Only conditions of Sluice's own may be added to it, with {@code AND}, and it is never shown or logged.
     */
    Optional<String> filteredRows(TableName table) throws SQLException;
}
