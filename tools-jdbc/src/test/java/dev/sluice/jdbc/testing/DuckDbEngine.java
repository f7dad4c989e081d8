package dev.sluice.jdbc.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

final class DuckDbEngine extends TestEngine {
    private Path folder;

    @Override
    public String name() {
        return "duckdb";
    }

    @Override
    protected void create(String database) {
        new TestDatabase(this, database).execute();
        try {
            Files.createLink(folder().resolve(database + ".duckdb"), writable(database));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected String url(String database) {
        return "duckdb:" + folder().resolve(database + ".duckdb");
    }

    @Override
    protected Connection connect(String database) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:" + writable(database));
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
        }
        return connection;
    }

    /** One process may not write a path that it also reads, so tests write under a second name of the same file. */
    private Path writable(String database) {
        return folder().resolve(database + ".writable.duckdb");
    }

    private synchronized Path folder() {
        if (folder == null) {
            folder = Programs.scratchFolder(name());
        }
        return folder;
    }
}
