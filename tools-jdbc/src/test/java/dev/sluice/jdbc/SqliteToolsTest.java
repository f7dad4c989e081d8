package dev.sluice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.jdbc.internal.source.FileUrl;
import dev.sluice.jdbc.internal.source.Location;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.result.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

final class SqliteToolsTest extends EngineSuite {
    @Override
    TestEngine engine() {
        return TestEngines.SQLITE;
    }

    @Override
    String settingsQuery() {
        return "PRAGMA query_only";
    }

    @Override
    String text(int bytes) {
        return "hex(zeroblob(" + bytes / 2 + "))";
    }

    /** A query that still ran would hold its lock. */
    @Override
    void awaitIdle() {
        shop.execute("BEGIN EXCLUSIVE; COMMIT");
    }

    @Test
    void givesValuesAsTheyAreStored() {
        TestDatabase loose = engine().createDatabase(
                        "CREATE TABLE t (v DATETIME); INSERT INTO t VALUES (1), (2.5), ('noon'), (x'00'), (x''), (NULL), (9007199254740993)");
        try (Caller reader = Caller.of(loose.url())) {
            assertThat(reader.rows("SELECT v FROM t"))
                    .isEqualTo("[[1],[2.5],[\"noon\"],[\"AA==\"],[\"\"],[null],[\"9007199254740993\"]]");
        }
    }

    @Test
    void refusesToBuildAHugeValue() {
        caller.refused(ErrorCode.TOO_LARGE, "run_select", "sql", "SELECT length(randomblob(500000000))");
    }

    @Test
    void neverCreatesAFileAndNoticesWhenItArrives(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("my shop #1 100%?.db");
        try (Caller early = Caller.of("sqlite:" + file)) {
            assertThat(early.refused(ErrorCode.UNAVAILABLE, "list_tables").toString())
                    .contains("does not exist")
                    .doesNotContain("shop #1");
            assertThat(folder).isEmptyDirectory();

            Files.copy(pathOf(shop), file);
            assertThat(early.rows("SELECT count(*) FROM orders")).isEqualTo("[[3]]");
        }
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "An open file cannot be replaced")
    void followsAFileThatIsReplaced() throws IOException {
        TestDatabase old = engine().createDatabase("CREATE TABLE t AS SELECT 'old' AS v");
        TestDatabase fresh = engine().createDatabase("CREATE TABLE t AS SELECT 'new' AS v");
        try (Caller reader = Caller.of(old.url())) {
            assertThat(reader.rows("SELECT v FROM t")).contains("old");

            Files.move(pathOf(fresh), pathOf(old), StandardCopyOption.REPLACE_EXISTING);

            assertThat(reader.rows("SELECT v FROM t")).contains("new");
        }
    }

    @Test
    void exploresADatabaseWithABrokenViewAndLooseKeys() {
        TestDatabase untidy = engine().createDatabase("""
                CREATE TABLE Parent (code TEXT PRIMARY KEY);
                CREATE TABLE child (code TEXT REFERENCES PARENT);
                CREATE VIEW broken AS SELECT code FROM gone;
                """);
        try (Caller explorer = Caller.of(untidy.url())) {
            assertThat(explorer.call("search_schema", "query", "code").findValuesAsText("table"))
                    .containsExactly("Parent", "child");
            assertThat(explorer.call("describe_table", "table", "parent").at("/referenced_by/0/referenced_columns"))
                    .hasToString("[\"code\"]");
        }
    }

    @Test
    void warnsThatItCannotHoldACostLimit() {
        try (Caller thrifty =
                Caller.of(JdbcConnection.of(shop.url()), Limits.defaults().with(Limit.MAX_COST, 1))) {
            assertThat(thrifty.sluice().check(List.of()).toString()).contains("max_cost cannot hold");
        }
    }

    private static Path pathOf(TestDatabase database) {
        return FileUrl.parse(Location.of(database.url(), Path.of(""))).path();
    }
}
