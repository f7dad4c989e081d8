package dev.sluice.jdbc.internal.engine.sqlite;

import dev.sluice.jdbc.internal.source.Endpoint;
import dev.sluice.jdbc.internal.source.FetchBound;
import dev.sluice.jdbc.internal.source.FileUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;

/** A SQLite file, which is never created. */
final class SqliteEndpoint implements Endpoint {
    /** More than a server may send, since this also holds for values that a query only looks at. */
    static final int LONGEST_VALUE = 3 * FetchBound.BYTES;

    private static final int BUSY_MILLIS = 5_000;

    private final FileUrl file;
    private @Nullable Object opened;

    SqliteEndpoint(FileUrl file) {
        this.file = file;
    }

    @Override
    public String database() {
        return file.stem();
    }

    @Override
    public String address() {
        return file.path().toString();
    }

    @Override
    public Connection connect(boolean forWriting) throws SQLException {
        file.requireFile();
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(!forWriting);
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        config.setBusyTimeout(BUSY_MILLIS);
        config.enforceForeignKeys(forWriting);
        // As a URI, so that the driver takes no part of the file's name for a parameter.
        Connection connection =
                config.createConnection("jdbc:sqlite:" + file.path().toUri());
        if (!forWriting) {
            SQLiteConnection driver = connection.unwrap(SQLiteConnection.class);
            driver.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
            driver.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
        }
        return connection;
    }

    /** An open connection follows changes to its file, but not to another file that has taken its name. */
    @Override
    public synchronized boolean wasReplaced() {
        Object before = opened;
        try {
            opened =
                    Files.readAttributes(file.path(), BasicFileAttributes.class).fileKey();
        } catch (IOException absent) {
            opened = null;
        }
        return !Objects.equals(before, opened);
    }

    @Override
    public boolean opensReadOnly() {
        return true;
    }
}
