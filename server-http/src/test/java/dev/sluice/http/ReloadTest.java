package dev.sluice.http;

import static dev.sluice.http.TestServer.ONE;
import static dev.sluice.http.TestServer.TWO;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.jdbc.testing.Await;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
    private static final String COUNT = "SELECT count(*) FROM notes";

    private final TestDatabase database = TestEngines.POSTGRES.createDatabase(TestServer.NOTES);
    private final String tenants = TestServer.tenants(database.url());
    private TestServer server;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        server = new TestServer(folder, tenants);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void theVeryNextRequestFindsAKeyRevoked() throws Exception {
        assertThat(server.select(ONE, COUNT)).isEqualTo("[[1]]");

        server.rewrite(tenants.replace(ONE, ONE.replace("one", "new")));
        assertThat(server.select(ONE, COUNT)).isEqualTo("401");
        assertThat(server.select(TWO, COUNT)).isEqualTo("[[2]]");

        server.rewrite(tenants.replaceAll(", key: [^}]+", ""));
        assertThat(server.select(TWO, COUNT)).as("the last key").isEqualTo("401");
    }

    @Test
    void followsALinkThatIsSwapped() throws Exception {
        for (int tenant = 2; tenant <= 3; tenant++) {
            Path target = server.file().resolveSibling(tenant + ".yaml");
            Files.writeString(target, tenants.replace("{tenant: 1}", "{tenant: " + tenant + "}"));
            Files.move(Files.createSymbolicLink(target.resolveSibling("link"), target), server.file(), ATOMIC_MOVE);

            assertThat(server.select(ONE, COUNT)).isEqualTo(tenant == 2 ? "[[2]]" : "[[0]]");
        }
    }

    @Test
    void aBrokenOrMissingFileKeepsTheOldRulesAndSaysSoOnce() throws Exception {
        try (Stderr log = new Stderr()) {
            server.rewrite(tenants.replace("rows:", "rowz:"));
            Await.until("it is logged", Duration.ofSeconds(20), () -> log.text().contains("old rules"));

            assertThat(server.select(ONE, COUNT)).isEqualTo("[[1]]");
            assertThat(log.text())
                    .containsOnlyOnce("old rules")
                    .contains("rowz")
                    .doesNotContain(ONE);
            assertThat(server.metrics()).contains("sluice_config_stale 1");
        }

        Files.delete(server.file());
        assertThat(server.select(ONE, COUNT)).isEqualTo("[[1]]");

        server.rewrite(tenants);
        assertThat(server.metrics()).contains("sluice_config_stale 0");
    }

    @Test
    void aCallInFlightFinishesUnderItsOwnRules() throws Exception {
        try (HeldTable table = new HeldTable(database)) {
            CompletableFuture<String> slow = server.selectAsync(ONE, HeldTable.QUERY);
            table.awaitBlocked(1);

            server.rewrite(tenants.replace(ONE, ONE + "x"));
            assertThat(server.select(ONE, COUNT)).isEqualTo("401");
            table.release();

            assertThat(slow.join()).isEqualTo("[[0]]");
        }
    }

    @Test
    void callsPerMinuteAreCountedAcrossReloads() throws Exception {
        String limited = tenants + "limits: {calls_per_minute: 1}\n";
        server.rewrite(limited);
        assertThat(server.select(ONE, COUNT)).isEqualTo("[[1]]");

        server.rewrite(limited.replace(TWO, TWO + "x"));

        assertThat(server.select(ONE, COUNT)).isEqualTo("rate_limited");
    }

    @Test
    void oldRulesLeaveNoConnectionBehind() throws Exception {
        for (int round = 0; round < 8; round++) {
            assertThat(server.select(ONE, COUNT)).isEqualTo("[[1]]");
            server.rewrite(tenants + "#".repeat(round + 1));
        }

        String others = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
                + " AND pid <> pg_backend_pid() AND backend_type = 'client backend'";
        Await.until(
                "they are closed",
                Duration.ofSeconds(10),
                () -> database.value(others).equals("0"));
    }
}
