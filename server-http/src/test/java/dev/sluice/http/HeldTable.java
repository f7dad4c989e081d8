package dev.sluice.http;

import dev.sluice.jdbc.testing.Await;
import dev.sluice.jdbc.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** Locks a PostgreSQL table, so that a query of it is slow for exactly as long as a test wants. */
final class HeldTable implements AutoCloseable {
    static final String QUERY = "SELECT count(*) FROM held";

    private final TestDatabase database;
    private final Connection holder;

    HeldTable(TestDatabase database) throws SQLException {
        this.database = database;
        database.execute("CREATE TABLE held (n integer)");
        holder = database.connect();
        holder.setAutoCommit(false);
        try (Statement statement = holder.createStatement()) {
            statement.execute("LOCK TABLE held");
        }
    }

    void awaitBlocked(int queries) {
        String blocked =
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        Await.until(
                queries + " queries are blocked",
                Duration.ofSeconds(20),
                () -> Integer.parseInt(database.value(blocked)) == queries);
    }

    void release() throws SQLException {
        holder.rollback();
    }

    @Override
    public void close() throws SQLException {
        holder.close();
    }
}
