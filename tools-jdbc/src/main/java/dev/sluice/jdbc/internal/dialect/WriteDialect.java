package dev.sluice.jdbc.internal.dialect;

import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.value.ValueKind;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/** How one engine's rows are changed. It holds no state. */
public interface WriteDialect {
    /**
     * A trigger, rule or cascade that an operation sets off.
     *
     * @param column the one whose update does so, or null if any does
     */
    record Reaction(WriteOperation operation, @Nullable String column) {}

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

    SQLDialect family();

    /** Has all of a reading session's queries see one moment. Call it before the first. */
    default void holdSnapshot(Session session) {
        session.setUp("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    }

    /**
     * Waits for a lock that one transaction at a time can hold, and that the engine frees if its holder dies.
     *
     * @return the statement that frees it, unless the transaction's end does
     */
    Optional<String> lock(Session session, String name) throws SQLException;

    /** Returns what follows a SELECT so that its rows stay as they are until the transaction ends. */
    default String rowLock() {
        return " FOR UPDATE";
    }

    default boolean hasTransactions(Session session, TableName table) throws SQLException {
        return true;
    }

    /** Returns the reactions that the session's login can see, given the table as no policy hides it. */
    List<Reaction> reactions(Session session, Table table) throws SQLException;

    /** Returns the privilege that the session's login lacks, and without which reactions may be kept from it. */
    default Optional<String> blindness(Session session, TableName table) throws SQLException {
        return Optional.empty();
    }

    /** Returns the columns, beyond the generated ones, that take a new value whenever their row is updated. */
    default Set<String> selfUpdating(Session session, TableName table) throws SQLException {
        return Set.of();
    }

    /** Returns what makes an INSERT or UPDATE fail on a conflict, whatever the table says should happen instead. */
    default UnaryOperator<String> failingOnConflict(Session session, TableName table) throws SQLException {
        return UnaryOperator.identity();
    }

    /** Returns whether an INSERT takes a RETURNING clause. */
    default boolean hasReturning(Session session) throws SQLException {
        return true;
    }

    /** Returns a query for the value that the last INSERT generated for a column, if there is one. */
    default Optional<String> lastGenerated(TableColumn column) {
        return Optional.empty();
    }

    /** Returns the values that a column takes, given those that it is read as. */
    default ValueKind accepted(TableColumn column, ValueKind read) {
        return read;
    }

    /** Returns whether an integer column takes true and false as well. */
    default boolean isFlag(TableColumn column) {
        return false;
    }

    /**
     * Returns a value as a {@code String}, {@code Long}, {@code BigDecimal}, {@code Double} or {@code byte[]}.
     *
     * @param value one of these, a {@code Boolean} or a {@code List}
     * @throws IllegalArgumentException saying what it must be, if the engine would store something else
     */
    Object parameter(TableColumn column, Object value);

    default void bind(PreparedStatement statement, int index, @Nullable Object parameter) throws SQLException {
        statement.setObject(index, parameter);
    }

    Violation violation(SQLException failure);
}
