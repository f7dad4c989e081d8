package dev.sluice.jdbc.internal.dialect;

import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.value.DataType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How one engine's rows are changed. It holds no state. */
public interface WriteDialect {
    /**
     * Something of the database's own that an operation sets off, and that can reach other rows.
     *
     * @param column for an update, the column whose change sets it off; for an insert, the one whose absence does; or
     *     null if every such operation does
     * @param name that of the trigger, rule, foreign key or function, by which a grant can allow it
     */
    record Reaction(WriteOperation operation, @Nullable String column, Cause cause, String name) {}

    /** What a reaction is. */
    enum Cause {
        /** A trigger or a rule, which can also alter the row that is written. */
        TRIGGER,
        CASCADE,
        /** A function that a default or a constraint calls, and that may write. */
        FUNCTION
    }

    /** What is wrong with a write, as far as it can be told without naming anything. */
    enum Violation {
        UNIQUE,
        REFERENCE,
        NOT_NULL,
        CHECK,
        /** A value does not fit its column. */
        VALUE,
        OTHER
    }

    /** Has all of a session's queries see one moment. Call it before the first. */
    default void holdSnapshot(Session session) {
        session.setUp("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    }

    /**
     * Waits for a lock that one transaction at a time can hold, and that the engine frees if its holder dies.
     *
     * @return the statement that frees it, unless the transaction's end does
     */
    Optional<String> lock(Session session, String name) throws SQLException;

    /** Returns what follows a SELECT so that it locks its rows; or nothing, if a writer shuts out everyone else. */
    default Optional<String> rowLock() {
        return Optional.of("FOR UPDATE");
    }

    default boolean hasTransactions(Session session, TableName table) throws SQLException {
        return true;
    }

    /** Returns the reactions that the session's login can see, given the table as no policy hides it. */
    List<Reaction> reactions(Session session, Table table) throws SQLException;

    /** Returns the privilege that the session's login lacks, and without which such reactions may be kept from it. */
    default Optional<String> missingPrivilege(Session session, TableName table, Cause cause) throws SQLException {
        return Optional.empty();
    }

    /** Returns, for each generated column, a text that names every column that it is computed from. */
    Map<String, String> generatedFrom(Session session, Table table) throws SQLException;

    /**
     * Returns the views, functions and related tables through which SQL could read a table without naming it, and maybe
     * others. Each has a text that names what it reads.
     */
    Map<String, String> proxies(Session session, TableName table) throws SQLException;

    /** Returns the tables whose row security binds the session, each with a text that tells which policies it reads by. */
    default Map<TableName, String> rowSecurity(Session session) throws SQLException {
        return Map.of();
    }

    /** Returns the columns, beyond the generated ones, that take a new value whenever their row is updated. */
    default Set<String> selfUpdating(Session session, TableName table) throws SQLException {
        return Set.of();
    }

    /** Returns whether a column that shows no default may get a value all the same when an insert leaves it out. */
    boolean mayFillIn(Table table, TableColumn column);

    /** Returns whether a column's type may have checks of its own, which {@link #rehearse} would run. */
    default boolean checksByType(TableColumn column) {
        return false;
    }

    /** Returns what the engine computes from a written row beyond what the table's own description shows. */
    default List<String> furtherExpressions(Session session, Table table) throws SQLException {
        return List.of();
    }

    /** Returns the keys that choose among partitions, where each partition may have constraints of its own. */
    default List<String> partitionKeys(Session session, Table table) throws SQLException {
        return List.of();
    }

    /** Returns what makes an INSERT or UPDATE fail on a conflict, whatever the table says should happen instead. */
    default UnaryOperator<String> failingOnConflict(Session session, TableName table) throws SQLException {
        return UnaryOperator.identity();
    }

    /** Returns what follows {@code INSERT INTO t} for a row of nothing but defaults. */
    default String defaultRow() {
        return "DEFAULT VALUES";
    }

    /** Returns whether an INSERT takes a RETURNING clause. */
    default boolean hasReturning(Session session) throws SQLException {
        return true;
    }

    /** Returns a query for the value that the last INSERT generated for a column, if there is one. */
    default Optional<String> lastGenerated(TableColumn column) {
        return Optional.empty();
    }

    /** Returns the values that a column takes, where they are not those of its declared type. */
    default DataType accepted(TableColumn column, DataType declared) {
        return declared;
    }

    /** Returns whether an integer column takes true and false as well. */
    default boolean isFlag(TableColumn column) {
        return false;
    }

    /**
     * Returns a value of a column's type as a read will give it once it is stored.
     *
     * @throws IllegalArgumentException saying what it must be, if the engine would store another value
     */
    default Object asStored(TableColumn column, DataType type, Object value) {
        return value;
    }

    /**
     * Asks the engine what it would store for each of some values of a column, where its type alone does not tell. It
     * writes nothing.
     *
     * @throws IllegalArgumentException saying what they must be
     * @throws SQLException with a {@link #violation}, if the engine rejects one
     */
    default List<Object> rehearse(
            Session session, TableName table, TableColumn column, DataType type, List<Object> values)
            throws SQLException {
        return values;
    }

    /**
     * Returns a value as a {@code String}, {@code Long}, {@code BigDecimal}, {@code Double} or {@code byte[]}.
     *
     * @param value one of these, a {@code Boolean} or a {@code List}; a date or time is its text in a result
     * @throws IllegalArgumentException saying what it must be, if it cannot be sent
     */
    Object parameter(DataType type, Object value);

    default void bind(PreparedStatement statement, int index, @Nullable Object parameter) throws SQLException {
        statement.setObject(index, parameter);
    }

    Violation violation(SQLException failure);
}
