package dev.sluice.jdbc.internal.state;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.internal.trail.PrivateFiles;
import dev.sluice.jdbc.internal.engine.postgres.Postgres;
import dev.sluice.jdbc.internal.source.Endpoint;
import dev.sluice.jdbc.internal.source.EndpointDataSource;
import dev.sluice.jdbc.internal.source.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Lends connections to the database that holds the state. A pool of our own starts when it is first needed. */
public final class StateDatabase {
    private static final int WAIT_MILLIS = 5_000;
    private static final int POSTGRES_CONNECTIONS = 4;

    private interface Opener {
        DataSource open() throws IOException;
    }

    private final Opener opener;
    private final boolean owned;
    private @Nullable DataSource source;

    private StateDatabase(Opener opener, boolean owned) {
        this.opener = opener;
        this.owned = owned;
    }

    public static StateDatabase sqlite(Path file) {
        return new StateDatabase(() -> sqlitePool(file.toAbsolutePath()), true);
    }

    public static StateDatabase postgres(String url, Path folder) {
        Postgres engine = new Postgres();
        Location location = Location.of(url, folder);
        if (!engine.accepts(location)) {
            throw new IllegalArgumentException("the state store takes a postgres:// URL, or sqlite:PATH");
        }
        Endpoint endpoint = engine.endpoint(location);
        return new StateDatabase(() -> postgresPool(endpoint), true);
    }

    public static StateDatabase borrowed(DataSource dataSource) {
        return new StateDatabase(() -> dataSource, false);
    }

    Connection connect() throws SQLException, IOException {
        Connection connection = source().getConnection();
        if (owned) {
            try {
                // A store that stalls must fail the call, not hold it.
                connection.setNetworkTimeout(Runnable::run, WAIT_MILLIS);
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        }
        return connection;
    }

    synchronized void close() {
        if (owned && source instanceof HikariDataSource pool) {
            pool.close();
        }
    }

    private synchronized DataSource source() throws IOException {
        if (source == null) {
            source = opener.open();
        }
        return source;
    }

    private static DataSource sqlitePool(Path file) throws IOException {
        PrivateFiles.create(file);
        HikariConfig pool = new HikariConfig();
        pool.setJdbcUrl("jdbc:sqlite:" + file.toUri());
        pool.addDataSourceProperty("busy_timeout", String.valueOf(WAIT_MILLIS));
        pool.addDataSourceProperty("journal_mode", "WAL");
        // SQLite has one writer at a time, and a queue here is quicker than its sleeping retries.
        return start(pool, 1);
    }

    private static DataSource postgresPool(Endpoint endpoint) {
        HikariConfig pool = new HikariConfig();
        pool.setDataSource(new EndpointDataSource(endpoint, true));
        return start(pool, POSTGRES_CONNECTIONS);
    }

    private static DataSource start(HikariConfig pool, int connections) {
        pool.setMaximumPoolSize(connections);
        pool.setMinimumIdle(0);
        pool.setConnectionTimeout(WAIT_MILLIS);
        pool.setValidationTimeout(WAIT_MILLIS / 5);
        pool.setInitializationFailTimeout(-1);
        return new HikariDataSource(pool);
    }
}
