package dev.sluice.jdbc.internal.engine.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** One DuckDB instance behind many connections. It lives while any of them is open, so an idle pool frees it. */
public final class SharedInstance {
    /** Opens a new instance. */
    public interface Opener {
        Connection open() throws SQLException;
    }

    private final Opener opener;
    private final List<Connection> connections = new ArrayList<>();

    public SharedInstance(Opener opener) {
        this.opener = opener;
    }

    public synchronized Connection connect() throws SQLException {
        connections.removeIf(SharedInstance::isClosed);
        Connection connection = connections.isEmpty() ? opener.open() : beside(connections.get(0));
        connections.add(connection);
        return connection;
    }

    /** Leaves the instance to the connections that it has, so that the next one opens another. */
    public synchronized void retire() {
        connections.clear();
    }

    private Connection beside(Connection other) throws SQLException {
        try {
            return Sandbox.beside(other);
        } catch (SQLException closedMeanwhile) {
            connections.remove(other);
            return connections.isEmpty() ? opener.open() : beside(connections.get(0));
        }
    }

    private static boolean isClosed(Connection connection) {
        try {
            return connection.isClosed();
        } catch (SQLException broken) {
            return true;
        }
    }
}
