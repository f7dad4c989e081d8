package dev.sluice.jdbc.internal.state;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The store's tables and their format version, in SQL that PostgreSQL and SQLite share. */
final class StateTables {
    static final int FORMAT_VERSION = 1;

    /** The version comes last, so that it vouches for the rest. */
    private static final List<String> CREATION = List.of(
            """
            CREATE TABLE IF NOT EXISTS sluice_counters (
                day TEXT NOT NULL, name TEXT NOT NULL, taken BIGINT NOT NULL, taken_before BIGINT NOT NULL,
                PRIMARY KEY (day, name))""",
            """
            CREATE TABLE IF NOT EXISTS sluice_entries (
                kind TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, name))""",
            "CREATE TABLE IF NOT EXISTS sluice_format (version INTEGER NOT NULL PRIMARY KEY)",
            "INSERT INTO sluice_format VALUES (" + FORMAT_VERSION + ") ON CONFLICT DO NOTHING");

    private StateTables() {}

    /** Makes the tables if there are none, which needs no privilege once they exist, and checks their version. */
    static void prepare(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            int version = version(statement);
            if (version == 0) {
                create(statement);
                version = version(statement);
            }
            if (version != FORMAT_VERSION) {
                throw new SQLException("its format is version " + version + ", and this Sluice reads version "
                        + FORMAT_VERSION + ". Upgrade Sluice");
            }
        }
    }

    private static int version(Statement statement) {
        try (ResultSet row = statement.executeQuery("SELECT max(version) FROM sluice_format")) {
            return row.next() ? row.getInt(1) : 0;
        } catch (SQLException noTable) {
            // Any other cause comes up again when the tables are made.
            return 0;
        }
    }

    private static void create(Statement statement) throws SQLException {
        for (String sql : CREATION) {
            try {
                statement.execute(sql);
            } catch (SQLException raced) {
                // In PostgreSQL, IF NOT EXISTS fails if another server makes the table in that very moment.
                statement.execute(sql);
            }
        }
    }
}
