package dev.sluice.jdbc;

import static dev.sluice.result.ErrorCode.UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.CallControl;
import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.access.Role;
import dev.sluice.jdbc.testing.Await;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.Programs;
import dev.sluice.jdbc.testing.Relay;
import dev.sluice.jdbc.testing.ServerEngine;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Finding;
import java.io.IOException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What holds on every engine that is reached over a network. */
abstract class ServerSuite extends EngineSuite {
    static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final String AWKWARD = "k@7#/%z?;+ &=:é${x}";

    @Override
    abstract ServerEngine engine();

    /** Returns a query for the ids of the sessions on a database, or only of those that run a statement. */
    abstract String sessionsQuery(String database, boolean busy);

    abstract String killStatement(String session);

    abstract int roundTripsOfAQuery();

    /** Returns the statements that create a login that can only read the shop. */
    abstract String readerLogin(String user, String password);

    @Override
    String unencrypted() {
        return shop.url() + "?sslmode=disable";
    }

    @Override
    void awaitIdle() {
        awaitBusy(0);
    }

    private void awaitBusy(int sessions) {
        Await.until(
                sessions + " busy sessions",
                PATIENCE,
                () -> engine().systemDatabase()
                                .query(sessionsQuery(shop.name(), true))
                                .size()
                        == sessions);
    }

    @Test
    void endsACancelledQueryInTheEngine() {
        CallControl control = new CallControl();
        CompletableFuture<ToolResult> call = start(caller, control);
        awaitBusy(1);
        assertThat(caller.rows("SELECT 1")).isEqualTo("[[1]]");

        control.cancel();

        assertThat(call.join().errorCode()).contains(ErrorCode.CANCELLED);
        awaitIdle();
    }

    @Test
    void triesAgainWhenItsPooledConnectionIsDead() {
        TestDatabase database = engine().createDatabase();
        try (Caller patient = Caller.of(database.url())) {
            for (int round = 0; round < 3; round++) {
                assertThat(patient.rows("SELECT 1")).isEqualTo("[[1]]");
                TestDatabase system = engine().systemDatabase();
                system.query(sessionsQuery(database.name(), false))
                        .forEach(session -> system.execute(killStatement(session.get(0))));
            }
        }
    }

    @Test
    void failsWhileItsServerIsDownAndRecoversUnaided() throws IOException {
        int port = Programs.freePort();
        try (Caller waiting = Caller.of(urlAt(port))) {
            assertThat(waiting.refused(UNAVAILABLE, "list_tables").toString())
                    .doesNotContain(engine().password(), "127.0.0.1", String.valueOf(port));
            try (Relay relay = new Relay(engine().address(), port)) {
                relay.stall(false);
                assertThat(waiting.rows("SELECT 1")).isEqualTo("[[1]]");
            }
        }
    }

    @Test
    void answersFromOneSourceWhileCallsWaitOnADeadOne() throws IOException {
        int port = Programs.freePort();
        JdbcTools tools = JdbcTools.builder()
                .connection("dead", urlAt(port))
                .connection("shop", shop.url())
                .build();
        try (Caller both =
                new Caller(Sluice.builder().provider(tools).audit(record -> {}).build(), Account.local())) {
            CompletableFuture<ToolResult> waiting;
            try (Relay relay = new Relay(engine().address(), port)) {
                relay.stall(true);
                waiting = CompletableFuture.supplyAsync(
                        () -> both.result("list_tables", "connection", "dead"), work -> new Thread(work).start());
                Await.until(
                        "a call to wait", PATIENCE, () -> tools.pools().get(0).active() == 1);

                assertThat(both.call("list_connections").findValuesAsText("name"))
                        .containsExactly("dead", "shop");
                assertThat(both.call("list_tables", "connection", "shop").path("tables"))
                        .hasSize(4);
                assertThat(waiting).isNotDone();
            }
            assertThat(waiting.join().errorCode()).contains(UNAVAILABLE);
        }
    }

    @Test
    void takesNoMoreRoundTripsThanItMust() throws IOException {
        int port = Programs.freePort();
        try (Relay relay = new Relay(engine().address(), port);
                Caller counted = Caller.of(urlAt(port))) {
            // The first call connects, and the pool tests a connection that has been idle for half a second.
            IntStream trips = IntStream.range(0, 5).map(call -> {
                int before = relay.roundTrips();
                counted.rows("SELECT upper(name), " + call + " FROM customers WHERE id < 3 -- a last comment");
                return relay.roundTrips() - before;
            });

            assertThat(trips.min()).hasValue(roundTripsOfAQuery());
        }
    }

    @Test
    void leavesAHostsPoolUsableAfterATimeout() throws SQLException {
        try (HikariDataSource host = hostPool(shop)) {
            try (Caller guest =
                    Caller.of(JdbcConnection.of(host), Limits.defaults().with(Limit.TIMEOUT_SECONDS, 1))) {
                guest.refused(ErrorCode.TIMEOUT, "run_select", "sql", slow());
            }
            awaitIdle();

            try (Connection next = host.getConnection();
                    Statement statement = next.createStatement()) {
                assertThat(next.getAutoCommit()).isTrue();
                assertThat(statement.executeUpdate("DELETE FROM categories")).isZero();
            }
        }
    }

    @Test
    void timesOutOnAStalledNetwork() throws IOException {
        int port = Programs.freePort();
        try (Relay relay = new Relay(engine().address(), port);
                Caller hurried = Caller.of(
                        JdbcConnection.of(urlAt(port)), Limits.defaults().with(Limit.TIMEOUT_SECONDS, 1))) {
            Await.until(
                    "a first answer",
                    PATIENCE,
                    () -> !hurried.result("list_schemas").isError());
            relay.stall(true);
            hurried.refused(ErrorCode.TIMEOUT, "run_select", "sql", "SELECT 1");
            relay.stall(false);
            Await.until(
                    "recovery", PATIENCE, () -> !hurried.result("list_schemas").isError());
        }
    }

    @Test
    void takesAnAwkwardPasswordAndJudgesEachLogin() {
        String user = "reader_" + shop.name();
        shop.execute(readerLogin(user, AWKWARD));
        String address = engine().address() + "/" + shop.name();
        String encoded = URLEncoder.encode(AWKWARD, UTF_8).replace("+", "%20").replace("%2B", "+");
        JdbcConnection apart =
                JdbcConnection.of("jdbc:" + engine().name().replace("postgres", "postgresql") + "://" + address);
        try (Caller inline = Caller.of(engine().name() + "://" + user + ":" + encoded + "@" + address);
                Caller right = Caller.of(apart.withLogin(user, AWKWARD), Limits.defaults());
                Caller wrong = Caller.of(apart.withLogin(user, "mistaken"), Limits.defaults())) {
            assertThat(inline.rows("SELECT count(*) FROM orders")).isEqualTo("[[3]]");
            assertThat(right.sluice().check(List.of()))
                    .extracting(Finding::level)
                    .containsOnly(Finding.Level.OK);
            assertThat(caller.sluice().check(List.of()).toString())
                    .contains("WARNING", "GRANT SELECT", "customers, orders");
            assertThat(wrong.refused(UNAVAILABLE, "list_tables").toString())
                    .contains("refused its login")
                    .doesNotContain(user);
            assertThat(wrong.sluice().check(List.of()).toString())
                    .contains("BROKEN", user)
                    .doesNotContain("mistaken");
        }
    }

    @Test
    void keepsPartOfAPoolForOtherAccounts() {
        JdbcTools tools = JdbcTools.builder()
                .connection("shop", JdbcConnection.of(shop.url()).withPoolSize(2))
                .build();
        try (Sluice sluice = Sluice.builder()
                .provider(tools)
                .role(Role.named("reader").grant("shop"))
                .audit(record -> {})
                .build()) {
            List<CallControl> controls = List.of(new CallControl(), new CallControl());
            List<CompletableFuture<ToolResult>> calls = controls.stream()
                    .map(control -> start(new Caller(sluice, Account.of("greedy", "reader")), control))
                    .toList();
            try {
                Await.until(
                        "one to run and one to wait",
                        PATIENCE,
                        () -> tools.pools().get(0).active() == 1
                                && tools.pools().get(0).waiting() == 1);
                assertThat(new Caller(sluice, Account.of("modest", "reader")).rows("SELECT 1"))
                        .isEqualTo("[[1]]");
            } finally {
                controls.forEach(CallControl::cancel);
                calls.forEach(CompletableFuture::join);
            }
            assertThat(tools.pools().get(0).active()).isZero();
        }
    }

    @Test
    void refusesWhatThePlannerFindsTooExpensive() {
        try (Caller thrifty =
                Caller.of(JdbcConnection.of(shop.url()), Limits.defaults().with(Limit.MAX_COST, 10_000))) {
            thrifty.refused(ErrorCode.TOO_EXPENSIVE, "run_select", "sql", slow());
            thrifty.refused(ErrorCode.TOO_EXPENSIVE, "explain_select", "sql", slow(), "analyze", true);
            assertThat(thrifty.call("explain_select", "sql", slow()).findValues("cost"))
                    .isNotEmpty();
            assertThat(thrifty.rows("SELECT name FROM customers WHERE id = 1")).isEqualTo("[[\"Ada\"]]");
        }
    }

    @Test
    void boundsManyWideRowsOnAHostsConnection() {
        try (HikariDataSource host = hostPool(shop);
                Caller guest = Caller.of(JdbcConnection.of(host), Limits.defaults())) {
            // The last rows fail, so a driver that fetched them ahead of need would show it.
            String sql = "SELECT " + text(1 << 16) + ", CASE WHEN n > 60 THEN (SELECT id FROM orders WHERE id < n) END"
                    + " FROM counted";
            JsonNode result = guest.call(
                    "run_select",
                    "sql",
                    "WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 90) " + sql);

            assertThat(result.path("truncated_by").asText()).isEqualTo("bytes");
            assertThat(result.path("returned").asInt()).isOne();
            awaitIdle();
        }
    }

    private String urlAt(int port) {
        return shop.url().replace(engine().address().toString(), "127.0.0.1:" + port);
    }

    private static CompletableFuture<ToolResult> start(Caller caller, CallControl control) {
        return CompletableFuture.supplyAsync(
                () -> caller.sluice().call(caller.account(), "run_select", Map.of("sql", slow()), control),
                work -> new Thread(work).start());
    }
}
