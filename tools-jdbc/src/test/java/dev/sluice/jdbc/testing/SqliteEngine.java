package dev.sluice.jdbc.testing;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

final class SqliteEngine extends TestEngine {
    private Path folder;

    @Override
    public String name() {
        return "sqlite";
    }

    @Override
    protected void create(String database) {
        new TestDatabase(this, database).execute("PRAGMA user_version = 1");
    }

    @Override
    protected String url(String database) {
        return "sqlite:" + file(database);
    }

    @Override
    protected Connection connect(String database) throws SQLException {
        return DriverManager.getConnection("jdbc:" + url(database) + "?synchronous=off");
    }

    private synchronized Path file(String database) {
        if (folder == null) {
            folder = Programs.scratchFolder(name());
        }
        return folder.resolve(database + ".db");
    }
}
