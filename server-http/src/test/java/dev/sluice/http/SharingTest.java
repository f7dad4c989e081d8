package dev.sluice.http;

import static dev.sluice.http.TestServer.ONE;
import static dev.sluice.http.TestServer.TWO;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.jdbc.testing.Await;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.limit.Limits;
import dev.sluice.mcp.Messages;
import dev.sluice.mcp.RawHttp;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Accounts that share a server, and servers that share a state store. */
class SharingTest {
    private final TestDatabase database = TestEngines.POSTGRES.createDatabase(TestServer.NOTES);
    private final String tenants = TestServer.tenants(database.url());

    @TempDir
    Path folder;

    @Test
    void oneAccountsFloodLeavesThreadsAndConnectionsForAnother() throws Exception {
        int admitted = Limits.defaults().maxConcurrentCalls() + HttpService.MAX_WAITING_PER_ACCOUNT;
        try (TestServer server = new TestServer(folder, tenants.replace("{url:", "{pool_size: 4, url:"));
                HeldTable table = new HeldTable(database)) {
            List<CompletableFuture<String>> flood = Stream.generate(() -> server.selectAsync(ONE, HeldTable.QUERY))
                    .limit(admitted + 1)
                    .toList();
            assertThat(CompletableFuture.anyOf(flood.toArray(CompletableFuture[]::new))
                            .join())
                    .isEqualTo("429");
            table.awaitBlocked(3);

            assertThat(server.select(TWO, "SELECT count(*) FROM notes")).isEqualTo("[[2]]");

            table.release();
            assertThat(flood.stream().map(CompletableFuture::join).filter("[[0]]"::equals))
                    .hasSize(admitted);
        }
    }

    @Test
    void hangingUpEndsTheQueryInTheEngine() throws Exception {
        try (TestServer server = new TestServer(folder, tenants);
                HeldTable table = new HeldTable(database)) {
            try (RawHttp client = new RawHttp(server.port())) {
                client.post("localhost", ONE, TestServer.selecting(HeldTable.QUERY));
                table.awaitBlocked(1);
            }

            table.awaitBlocked(0);
        }
    }

    @Test
    void twoServersSpendOneBudgetExactly() throws Exception {
        String shared = budgeted(TestEngines.POSTGRES.createDatabase());
        try (TestServer first = new TestServer(folder, shared);
                TestServer second = new TestServer(folder, shared)) {
            List<CompletableFuture<String>> calls = IntStream.range(0, 40)
                    .mapToObj(n -> (n % 2 == 0 ? first : second).selectAsync(TWO, "SELECT body FROM notes"))
                    .toList();

            assertThat(calls.stream()
                            .map(CompletableFuture::join)
                            .filter(outcome -> !outcome.equals("rate_limited"))
                            .mapToInt(rows -> Messages.parse(rows).size())
                            .sum())
                    .isEqualTo(25);
        }
    }

    @Test
    void callsThatNeedALostStoreFailClosedUntilItIsBack() throws Exception {
        TestDatabase state = TestEngines.POSTGRES.createDatabase();
        try (TestServer server = new TestServer(folder, budgeted(state))) {
            assertThat(server.select(ONE, "SELECT 1")).isEqualTo("[[1]]");

            database.execute(
                    "ALTER DATABASE " + state.name() + " ALLOW_CONNECTIONS false",
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + state.name() + "'");
            assertThat(server.select(ONE, "SELECT 1")).isEqualTo("unavailable");
            assertThat(server.as("").get("/ready").statusCode()).isEqualTo(503);
            assertThat(server.as("").get("/health").statusCode()).isEqualTo(200);

            database.execute("ALTER DATABASE " + state.name() + " ALLOW_CONNECTIONS true");
            Await.until(
                    "calls work",
                    Duration.ofSeconds(30),
                    () -> server.select(ONE, "SELECT 1").equals("[[1]]"));
        }
    }

    private String budgeted(TestDatabase state) {
        return tenants + "limits: {rows_per_day: 25}\nstate: \"" + state.url() + "\"\n";
    }
}
