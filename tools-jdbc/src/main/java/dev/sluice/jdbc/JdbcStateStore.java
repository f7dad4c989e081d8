package dev.sluice.jdbc;

import dev.sluice.jdbc.internal.state.StateDatabase;
import dev.sluice.jdbc.internal.state.TableStateStore;
import dev.sluice.state.StateStore;
import java.nio.file.Path;
import javax.sql.DataSource;

/**
 * State stores that outlive the process. Each makes its tables, named {@code sluice_*}, when it is first used. They
 * hold the rows of pending changes, so keep them in a database that no account is granted.
 */
public final class JdbcStateStore {
    private JdbcStateStore() {}

    /** Returns a store in a SQLite file, which the processes of one machine may share. Needs the SQLite driver. */
    public static StateStore sqlite(Path file) {
        return new TableStateStore(StateDatabase.sqlite(file));
    }

    /**
     * Returns a store in a PostgreSQL database, which any number of servers may share. Needs the PostgreSQL driver.
     *
     * @throws IllegalArgumentException if the URL is not one of PostgreSQL's
     */
    public static StateStore postgres(String url) {
        return new TableStateStore(StateDatabase.postgres(url, Path.of("")));
    }

    /** Returns a store in the host's own PostgreSQL or SQLite database. The data source is never closed. */
    public static StateStore of(DataSource dataSource) {
        return new TableStateStore(StateDatabase.borrowed(dataSource));
    }
}
