package dev.sluice.jdbc.internal.source;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.pool.HikariPool;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.tool.Call;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pool that Sluice opens at first use, and that shrinks to nothing while it is idle. */
final class OwnPool implements Pool {
    private static final Logger LOG = LoggerFactory.getLogger(OwnPool.class);

    /** HikariCP waits out a failed attempt to connect, so a waiting call looks up this often to see one. */
    private static final long PATIENCE_MILLIS = 50;

    private final String name;
    private final Endpoint endpoint;
    private final boolean forWriting;
    private final int size;
    private @Nullable Started started;
    private boolean closed;

    private record Started(HikariPool pool, EndpointDataSource attempts) {}

    OwnPool(String name, Endpoint endpoint, boolean forWriting, int size) {
        this.name = name;
        this.endpoint = endpoint;
        this.forWriting = forWriting;
        this.size = size;
    }

    @Override
    public Lease lease(Call call) throws SQLException {
        return lease(call::checkRunning);
    }

    private Lease lease(Runnable whileWaiting) throws SQLException {
        Started running = start();
        if (endpoint.wasReplaced()) {
            distrustIdle();
        }
        SQLException earlier = running.attempts().lastFailure();
        while (true) {
            try {
                return new Loan(running.pool(), running.pool().getConnection(PATIENCE_MILLIS));
            } catch (SQLTransientConnectionException notYet) {
                SQLException latest = running.attempts().lastFailure();
                if (latest != null && !latest.equals(earlier)) {
                    throw latest;
                }
                whileWaiting.run();
            }
        }
    }

    @Override
    public boolean isBorrowed() {
        return false;
    }

    @Override
    public void warmUp() {
        Thread thread = new Thread(this::connectOnce, "sluice-warm-up");
        thread.setDaemon(true);
        thread.start();
    }

    private void connectOnce() {
        try {
            lease(this::requireOpen).release(true);
        } catch (SQLException | ToolException failure) {
            LOG.debug("Connection {} is not up yet; its first call will say why", name);
        }
    }

    @Override
    public synchronized void distrustIdle() {
        if (started != null) {
            started.pool().softEvictConnections();
        }
    }

    @Override
    public synchronized int idle() {
        return started == null ? 0 : started.pool().getIdleConnections();
    }

    private synchronized void requireOpen() {
        if (closed) {
            throw new ToolException(ErrorCode.UNAVAILABLE, "The server is stopping or reloading. Try again.");
        }
    }

    private synchronized Started start() {
        requireOpen();
        if (started == null) {
            endpoint.requireDriver();
            EndpointDataSource attempts = new EndpointDataSource(endpoint, forWriting);
            HikariConfig config = new HikariConfig();
            config.setPoolName("sluice-" + name);
            config.setDataSource(attempts);
            config.setAutoCommit(false);
            config.setReadOnly(!forWriting && endpoint.opensReadOnly());
            config.setMaximumPoolSize(size);
            config.setMinimumIdle(0);
            config.setIdleTimeout(Duration.ofMinutes(5).toMillis());
            config.setValidationTimeout(1_000);
            config.setInitializationFailTimeout(-1);
            config.setScheduledExecutor(Housekeeper.SHARED);
            config.setExceptionOverride(new KeepAfterUnsupportedSql());
            config.validate();
            started = new Started(new HikariPool(config), attempts);
        }
        return started;
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            if (started != null) {
                started.pool().shutdown();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private record Loan(HikariPool pool, Connection connection) implements Lease {
        @Override
        public void release(boolean reusable) {
            try {
                if (reusable) {
                    connection.close();
                } else if (!connection.isClosed()) {
                    pool.evictConnection(connection);
                }
            } catch (SQLException broken) {
                LOG.debug("A broken connection has left its pool", broken);
            }
        }
    }
}
