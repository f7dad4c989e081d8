package dev.sluice.jdbc.internal.source;

import dev.sluice.tool.Call;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A host's data source. Each connection goes back as it came, or else aborted, and the source is never closed. */
record HostPool(DataSource dataSource) implements Pool {
    private static final Logger LOG = LoggerFactory.getLogger(HostPool.class);

    @Override
    public Lease lease(Call call) throws SQLException {
        Connection connection = dataSource.getConnection();
        try {
            Lease loan = new Loan(connection, connection.getAutoCommit());
            connection.setAutoCommit(false);
            return loan;
        } catch (SQLException failure) {
            new Loan(connection, false).release(false);
            throw failure;
        }
    }

    @Override
    public boolean isBorrowed() {
        return true;
    }

    @Override
    public String toString() {
        return "HostPool";
    }

    private record Loan(Connection connection, boolean autoCommit) implements Lease {
        @Override
        public void release(boolean reusable) {
            try (connection) {
                if (reusable) {
                    connection.setAutoCommit(autoCommit);
                } else {
                    connection.abort(Runnable::run);
                    // A pool learns that a connection is dead from a call that fails.
                    connection.rollback();
                }
            } catch (SQLException broken) {
                LOG.debug("A broken connection went back to the host's pool", broken);
            }
        }
    }
}
