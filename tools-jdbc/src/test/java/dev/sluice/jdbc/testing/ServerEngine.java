package dev.sluice.jdbc.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** An engine that listens on a port: started from its installed programs, or else in a container. */
public abstract class ServerEngine extends TestEngine {
    static final String PASSWORD = "superuser-password";

    private Address address;

    /** Where a server listens. */
    public record Address(String host, int port) {
        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    /** Returns where the server listens, starting it if need be. */
    public final synchronized Address address() {
        if (address == null) {
            Address started = installedProgram().map(this::startInstalled).orElseGet(this::startContainer);
            Await.until(name() + " accepts connections", Duration.ofMinutes(3), () -> accepts(started));
            address = started;
        }
        return address;
    }

    /** Returns whether the server runs on this machine, and not in a container. */
    public final boolean isInstalled() {
        return installedProgram().isPresent();
    }

    /** Returns the superuser's name. */
    public abstract String user();

    /** Returns the superuser's password. */
    public final String password() {
        return PASSWORD;
    }

    /** Returns the database that the engine brings along, for statements about the whole server. */
    public abstract TestDatabase systemDatabase();

    abstract Optional<Path> installedProgram();

    abstract void start(Path program, Path folder, int port) throws IOException;

    abstract Address startContainer();

    abstract String jdbcUrl(Address address, String database);

    @Override
    protected final void create(String database) {
        systemDatabase().execute("CREATE DATABASE " + database);
    }

    @Override
    protected final String url(String database) {
        return "%s://%s:%s@%s/%s".formatted(name(), user(), PASSWORD, address(), database);
    }

    @Override
    protected final Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(jdbcUrl(address(), database), user(), PASSWORD);
    }

    private Address startInstalled(Path program) {
        try {
            int port = Programs.freePort();
            start(program, Programs.scratchFolder(name()), port);
            return new Address("127.0.0.1", port);
        } catch (IOException e) {
            throw new IllegalStateException("Could not start " + program, e);
        }
    }

    private boolean accepts(Address started) {
        try (Connection connection =
                DriverManager.getConnection(jdbcUrl(started, systemDatabase().name()), user(), PASSWORD)) {
            return connection.isValid(10);
        } catch (SQLException notYet) {
            return false;
        }
    }
}
