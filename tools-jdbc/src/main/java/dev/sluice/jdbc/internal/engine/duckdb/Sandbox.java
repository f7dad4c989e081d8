package dev.sluice.jdbc.internal.engine.duckdb;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/**
 * Opens DuckDB instances that can reach no other file, no network and no extension, and whose settings are locked.
 * Nothing of DuckDB is loaded before the first one is opened.
 */
public final class Sandbox {
    /** What one instance may hold: a quarter of the machine's or the container's memory, within 256 MiB and 2 GiB. */
    public static final long MEMORY_BYTES = Math.max(256L << 20, Math.min(2L << 30, machineBytes() / 4));

    private static final Map<String, String> SETTINGS = Map.of(
            "jdbc_instance_cache", "false",
            "autoinstall_known_extensions", "false",
            "autoload_known_extensions", "false",
            "allow_community_extensions", "false",
            "allow_persistent_secrets", "false",
            "memory_limit", MEMORY_BYTES + "B",
            "temp_directory", "",
            "enable_external_file_cache", "false");

    private Sandbox() {}

    /** Opens an empty database in memory. It has one thread, on which it loads fastest, until {@code threads} is set. */
    public static Connection inMemory(long memoryBytes) throws SQLException {
        return open(
                "",
                Map.of("memory_limit", memoryBytes + "B", "threads", "1"),
                "SET allowed_configs = ['errors_as_json', 'threads'];");
    }

    /**
     * Opens an empty database in memory, which can read one folder and one more file. SQL finds their paths in
     * {@code allowed_directories} and {@code allowed_paths}.
     */
    public static Connection over(Path folder, Path file) throws SQLException {
        return open(
                "",
                Map.of(),
                "SET allowed_directories = [%s]; SET allowed_paths = [%s];"
                        .formatted(
                                DuckDbSyntax.INSTANCE.literal(folder + "/"),
                                DuckDbSyntax.INSTANCE.literal(file.toString())));
    }

    static Connection readOnly(Path file) throws SQLException {
        // Without its prefix, a file in another format would be handed to an extension.
        return open("duckdb:" + file, Map.of("duckdb.read_only", "true"), "");
    }

    /** Opens another connection to the same instance. */
    public static Connection beside(Connection connection) throws SQLException {
        Connection another = connection.unwrap(DuckDBConnection.class).duplicate();
        // A duplicate starts with the other's setting.
        another.setAutoCommit(true);
        return another;
    }

    /** Readies a connection for a caller's SQL. */
    public static Connection forCallers(Connection connection) throws SQLException {
        return setUp(connection, BoundedFunctions.DEFINITIONS);
    }

    /** Runs statements of our own. */
    public static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Tells whether loading a table failed for want of memory, which the appender reports in words of its own. */
    public static boolean isOutOfMemory(Throwable failure) {
        return String.valueOf(failure.getMessage()).matches("(?is).*(?:out of memory|allocate|pin block).*");
    }

    private static Connection open(String file, Map<String, String> particular, String allowances) throws SQLException {
        Properties settings = new Properties();
        settings.putAll(SETTINGS);
        settings.putAll(particular);
        return setUp(
                new DuckDBDriver().connect("jdbc:duckdb:" + file, settings),
                "SET allowed_configs = ['errors_as_json'];" + allowances
                        + "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian';"
                        + " SET enable_external_access = false;"
                        + " SET lock_configuration = true");
    }

    private static Connection setUp(Connection connection, String sql) throws SQLException {
        try {
            run(connection, sql);
            return connection;
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
    }

    private static long machineBytes() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof com.sun.management.OperatingSystemMXBean system
                ? system.getTotalMemorySize()
                : 0;
    }
}
