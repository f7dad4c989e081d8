package dev.sluice.jdbc.internal.source;

import dev.sluice.access.Scope;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A read-only transaction in plain JDBC. An engine overrides what its driver does in some other way. */
public class ReadTransaction {
    private static final int BATCH_ROWS = 1_001;

    protected final Connection connection;
    private volatile @Nullable Statement running;

    public ReadTransaction(Connection connection) {
        this.connection = connection;
    }

    /** Learns whom the transaction serves, before its first statement. */
    protected void actFor(Scope scope) throws SQLException {}

    /** Runs a statement before any later one. */
    protected void setUp(String sql) throws SQLException {
        try (Statement statement = statement()) {
            statement.execute(sql);
        }
    }

    /** Runs SQL of our own. */
    protected ResultSet query(String sql, Object[] parameters) throws SQLException {
        return prepared(sql, parameters).executeQuery();
    }

    /**
     * Runs a caller's statement, and no second one that it may hold.
     *
     * @param rowByRow whether a batch of its rows has proved too large to hold
     */
    protected ResultSet select(String sql, long mostRows, boolean rowByRow) throws SQLException {
        Statement statement = statement();
        statement.setFetchSize(fetchSize(mostRows, rowByRow));
        return statement.executeQuery(sql);
    }

    /** As {@link #select}, when nothing but {@link #end} will follow. */
    protected ResultSet selectLast(String sql, long mostRows, boolean rowByRow) throws SQLException {
        return select(sql, mostRows, rowByRow);
    }

    /** Stops the engine's work on a result that was not read to its end, and says whether the connection survives. */
    protected boolean abandon(ResultSet results) throws SQLException {
        return true;
    }

    /** Ends the running statement, if there is one. Called from another thread. */
    protected void cancel() throws SQLException {
        Statement statement = running;
        if (statement != null) {
            statement.cancel();
        }
    }

    /** Rolls back, and undoes whatever would outlast that. */
    protected void end() throws SQLException {
        connection.rollback();
    }

    protected static int fetchSize(long mostRows, boolean rowByRow) {
        return rowByRow ? 1 : (int) Math.min(mostRows, BATCH_ROWS);
    }

    /** Returns a statement that can be cancelled, and that sends its SQL as it is. */
    protected final Statement statement() throws SQLException {
        Statement statement = connection.createStatement();
        running = statement;
        statement.setEscapeProcessing(false);
        return statement;
    }

    /** Returns a statement that can be cancelled, with its parameters bound. */
    protected final PreparedStatement prepared(String sql, Object[] parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        running = statement;
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    final void closeStatement() throws SQLException {
        Statement statement = running;
        running = null;
        if (statement != null) {
            statement.close();
        }
    }
}
