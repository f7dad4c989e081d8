package dev.sluice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.jdbc.internal.source.FetchBound;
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
import java.util.List;
import org.junit.jupiter.api.Test;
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

    @Override
    String oversizedRow() {
        return "zeroblob(" + (3 * FetchBound.BYTES + 1) + ")";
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
    void neverCreatesAFileAndNoticesWhenItArrives(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("my shop #1 100%?.db");
        try (Caller early = Caller.of("sqlite:" + file)) {
            assertThat(early.refused(ErrorCode.UNAVAILABLE, "list_tables").toString())
                    .contains("does not exist")
                    .doesNotContain("shop #1");
            assertThat(folder).isEmptyDirectory();

            Files.copy(FileUrl.parse(Location.of(shop.url(), folder)).path(), file);
            assertThat(early.rows("SELECT count(*) FROM orders")).isEqualTo("[[3]]");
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
}
