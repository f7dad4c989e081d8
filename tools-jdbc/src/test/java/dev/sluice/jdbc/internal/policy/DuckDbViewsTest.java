package dev.sluice.jdbc.internal.policy;

import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Policy;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.testing.Caller;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** DuckDB keeps a view's names as they were written, and looks for them in the view's own schema first. */
final class DuckDbViewsTest {
    @Test
    void aViewIsJudgedByTheTableBesideIt(@TempDir Path folder) throws SQLException {
        Path file = folder.resolve("shop.duckdb");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + file);
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE TABLE notes AS SELECT 'open' AS body;
                    CREATE SCHEMA staff;
                    CREATE TABLE staff.notes AS SELECT 'SECRET' AS body;
                    CREATE TABLE staff.rooms AS SELECT 7 AS n;
                    CREATE VIEW staff.bare AS FROM notes;
                    CREATE VIEW staff.by_database AS FROM shop.notes;
                    CREATE VIEW staff.plan AS FROM rooms;
                    """);
        }
        Policy policy = Policy.open().rows("notes", "true");
        try (Caller caller =
                Ruled.by(JdbcConnection.of("duckdb:" + file), Policy.open().hideTables("staff.notes"), Map.of())) {
            PolicyFixture.refusal(caller, NOT_FOUND, "FROM staff.bare");
            PolicyFixture.refusal(caller, NOT_FOUND, "FROM staff.by_database");
            assertThat(caller.rows("FROM staff.plan")).isEqualTo("[[7]]");
        }
        try (Caller caller = Ruled.by(JdbcConnection.of("duckdb:" + file), policy, Map.of())) {
            assertThat(PolicyFixture.labels(caller, "SELECT 'a' IN (SELECT body FROM notes)"))
                    .containsExactly("('a' = ANY(SELECT body FROM notes))");
        }
    }
}
