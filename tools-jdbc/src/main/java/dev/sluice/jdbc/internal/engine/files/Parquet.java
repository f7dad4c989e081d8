package dev.sluice.jdbc.internal.engine.files;

import dev.sluice.internal.trail.PrivateFiles;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDbSyntax;
import dev.sluice.jdbc.internal.engine.duckdb.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.apache.commons.io.IOUtils;

/** Makes a table of a Parquet file: a view that reads it in place, or a copy if the whole file is gzipped. */
final class Parquet {
    private Parquet() {}

    /** Returns where one instance's gzipped files are unpacked, since Parquet is read from its end. */
    static Path newScratchPath() {
        return Path.of(System.getProperty("java.io.tmpdir"), "sluice-" + UUID.randomUUID() + ".parquet")
                .toAbsolutePath();
    }

    /** The folder comes from a setting that callers cannot read, since they can read a view's definition. */
    static void view(DataFile file, Connection connection, String table) throws SQLException {
        String pattern = file.root().relativize(file.path()).toString().replaceAll("[*?\\[]", "[$0]");
        Sandbox.run(
                connection,
                "CREATE VIEW " + table + " AS FROM read_parquet(current_setting('allowed_directories')[1] || "
                        + DuckDbSyntax.INSTANCE.literal(pattern) + ", hive_partitioning = false)");
    }

    static synchronized void copy(DataFile file, Connection connection, String table) throws IOException, SQLException {
        Path scratch = scratchPath(connection);
        PrivateFiles.create(scratch);
        try {
            try (InputStream packed = file.bytes();
                    OutputStream plain = Files.newOutputStream(scratch)) {
                IOUtils.copyLarge(packed, plain, 0, Sandbox.MEMORY_BYTES);
                if (packed.read() >= 0) {
                    throw new Unreadable("it does not fit in memory. Unpack it, so that it is read in place.");
                }
            }
            Sandbox.run(
                    connection,
                    "CREATE TABLE " + table
                            + " AS FROM read_parquet(current_setting('allowed_paths')[1], hive_partitioning = false)");
        } finally {
            Files.delete(scratch);
        }
    }

    private static Path scratchPath(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet setting = statement.executeQuery("SELECT current_setting('allowed_paths')[1]")) {
            setting.next();
            return Path.of(setting.getString(1));
        }
    }
}
