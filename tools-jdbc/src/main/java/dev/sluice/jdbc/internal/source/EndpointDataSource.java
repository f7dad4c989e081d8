package dev.sluice.jdbc.internal.source;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** An endpoint as a pool takes it. It remembers why the last attempt to connect failed. */
public final class EndpointDataSource implements DataSource {
    private final Endpoint endpoint;
    private final boolean forWriting;
    private volatile @Nullable SQLException lastFailure;

    public EndpointDataSource(Endpoint endpoint, boolean forWriting) {
        this.endpoint = endpoint;
        this.forWriting = forWriting;
    }

    @Nullable
    SQLException lastFailure() {
        return lastFailure;
    }

    @Override
    public Connection getConnection() throws SQLException {
        try {
            return endpoint.connect(forWriting);
        } catch (SQLException failure) {
            throw remembered(failure);
        } catch (RuntimeException | LinkageError failure) {
            throw remembered(new SQLException("The JDBC driver is missing or failed to start: " + failure, failure));
        }
    }

    private SQLException remembered(SQLException failure) {
        lastFailure = failure;
        return failure;
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter writer) {}

    @Override
    public void setLoginTimeout(int seconds) {}

    /** HikariCP waits this many seconds for its connecting thread when it closes, and warns if that is too few. */
    @Override
    public int getLoginTimeout() {
        return 1;
    }

    @Override
    public java.util.logging.Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}
