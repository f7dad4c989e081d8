package dev.sluice.jdbc.internal.write;

import static dev.sluice.jdbc.internal.write.Draft.delete;
import static dev.sluice.jdbc.internal.write.Draft.insert;
import static dev.sluice.jdbc.internal.write.Draft.update;
import static dev.sluice.result.ErrorCode.APPROVAL_REQUIRED;
import static dev.sluice.result.ErrorCode.CONFLICT;
import static dev.sluice.result.ErrorCode.FORBIDDEN;
import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static dev.sluice.result.ErrorCode.TIMEOUT;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.access.Grant;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.JdbcStateStore;
import dev.sluice.jdbc.change.ChangeStatus;
import dev.sluice.jdbc.testing.ServerEngine;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.result.ErrorCode;
import dev.sluice.state.StateStore;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All that holds of writes on every engine. This part: never twice, and never other rows. */
abstract class WriteSuite extends WritePolicySuite {
    private static final int APPLIES = 16;

    /** Returns what opens one server's end of a state store that several share. */
    Supplier<StateStore> sharedState(Path folder) {
        return () -> JdbcStateStore.sqlite(folder.resolve("state.db"));
    }

    @Test
    void sixteenAppliesThroughTwoServersWriteOnce(@TempDir Path folder) throws Exception {
        Supplier<StateStore> shared = sharedState(folder);
        List<Editor> servers = IntStream.range(0, 2)
                .mapToObj(unused -> server(
                        JdbcConnection.of(shop.url()), approved(TENANT), Limits.defaults(), shared.get(), trail::add))
                .toList();
        // No constraint would stop a second copy of this row.
        String id = servers.get(0).idOf(insert("notes", "{`tenant_id`: 1, `body`: `once`}"));
        servers.get(1).cannotApply(APPROVAL_REQUIRED, id);
        servers.get(1).operator().approve(id, "olga");
        CyclicBarrier start = new CyclicBarrier(APPLIES);

        List<JsonNode> replies = together(IntStream.range(0, APPLIES)
                .<Callable<JsonNode>>mapToObj(turn -> () -> {
                    start.await();
                    return servers.get(turn % 2).apply(id);
                })
                .toList());

        assertThat(rows("SELECT body FROM notes")).isEqualTo("[[once]]");
        assertThat(replies).filteredOn(reply -> !reply.has("notes")).hasSize(1);
    }

    @Test
    void ofSeveralChangesToOneRowOnlyTheFirstIsWritten() throws Exception {
        Editor editor = server(free(Policy.open()));
        List<String> ids = IntStream.range(0, 4)
                .mapToObj(credit -> editor.idOf(update("customers", "{`credit`: " + credit + "}", "id = 1")))
                .toList();

        List<String> outcomes = together(ids.stream()
                .<Callable<String>>map(id -> () -> editor.caller()
                        .result("apply_change", "change_id", id)
                        .errorCode()
                        .map(ErrorCode::id)
                        .orElse("ok"))
                .toList());

        assertThat(outcomes).containsExactlyInAnyOrder("ok", "conflict", "conflict", "conflict");
        assertThat(shop.value("SELECT credit FROM customers WHERE id = 1"))
                .isEqualTo(String.valueOf(outcomes.indexOf("ok")));
    }

    private static <T> List<T> together(List<Callable<T>> calls) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(calls.size());
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result : threads.invokeAll(calls)) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdownNow();
        }
    }

    @Test
    void aRowThatChangedOrWentIsAConflictForGood() {
        Editor editor = server(free(TENANT));
        String renaming = editor.idOf(update("customers", "{`name`: `x`}", "id IN (1, 2)"));
        String deleting = editor.idOf(delete("orders", "id IN (1, 2)"));
        shop.execute("UPDATE customers SET credit = credit + 1 WHERE id = 2; DELETE FROM orders WHERE id = 2");

        editor.cannotApply(CONFLICT, renaming);
        editor.cannotApply(CONFLICT, deleting);
        shop.execute("UPDATE customers SET credit = credit - 1 WHERE id = 2; INSERT INTO orders VALUES (2, 1, 20.25)");

        editor.cannotApply(CONFLICT, renaming);
        assertThat(editor.operator().get(deleting).status()).isEqualTo(ChangeStatus.CONFLICTED);
        assertNothingWritten();
    }

    @Test
    void aRowThatNoLongerMeetsTheConditionIsAConflict() {
        for (Policy policy : List.of(Policy.open(), TENANT)) {
            Editor editor = server(free(policy));
            String id = editor.idOf(delete("orders", "customer_id = 1 AND id NOT IN (SELECT id FROM notes)"));
            shop.execute("INSERT INTO notes (id, tenant_id) VALUES (2, 1)");

            editor.cannotApply(CONFLICT, id);

            shop.execute("DELETE FROM notes");
            assertThat(editor.operator().get(id).status()).isEqualTo(ChangeStatus.CONFLICTED);
            assertNothingWritten();
        }
    }

    @Test
    void anAppliedChangeGivesItsKeysGeneratedOnesToo() {
        Editor editor = server(free(Policy.open()));

        JsonNode keys =
                editor.write(insert("notes", "{`body`: `a`}", "{`body`: `b`}")).path("keys");

        assertThat(keys.findValuesAsText("id"))
                .hasToString(rows("SELECT id FROM notes ORDER BY body").replaceAll("\\[(\\d+)]", "$1"));
        assertThat(editor.write(delete("orders", "id = 2")).path("keys")).hasToString(Draft.json("[{`id`:2}]"));
        assertThat(server(free(Policy.open().mask("notes.id", Mask.REDACT)))
                        .write(insert("notes", "{}"))
                        .has("keys"))
                .isFalse();
    }

    @Test
    void aRowThatMatchesOnlySinceThePreviewIsLeftAlone() {
        Editor editor = server(free(Policy.open()));
        String id = editor.idOf(delete("orders", "customer_id = 1"));
        shop.execute("INSERT INTO orders VALUES (4, 1, 1)");

        editor.apply(id);

        assertThat(rows("SELECT id FROM orders ORDER BY id")).isEqualTo("[[3], [4]]");
    }

    @Test
    void aChangeThatTimesOutOnALockCanBeAppliedLater() throws SQLException {
        Editor patient = server(free(Policy.open()));
        Editor hasty = server(free(Policy.open()), Limits.defaults().with(Limit.TIMEOUT_SECONDS, 0.5));
        String id = patient.idOf(delete("orders", "id = 1"));

        try (Connection other = shop.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.executeUpdate("UPDATE orders SET amount = 0 WHERE id = 1");
            hasty.cannotApply(TIMEOUT, id);
            other.rollback();
        }
        assertNothingWritten();

        patient.apply(id);
        assertThat(rows("SELECT id FROM orders ORDER BY id")).isEqualTo("[[2], [3]]");
    }

    @Test
    void aChangeIsNotFoundThroughAnotherDatabaseOfTheSameName() {
        TestDatabase staging = engine().createDatabase("CREATE TABLE notes (id %s)".formatted(generatedKey()));
        String id =
                server(JdbcConnection.of(staging.url()), free(Policy.open())).idOf(insert("notes", "{}"));
        Editor production = server(free(Policy.open()));

        production.cannotApply(NOT_FOUND, id);

        assertThat(production.operator().list()).isEmpty();
        assertNothingWritten();
    }

    @Test
    void aHostsPoolServesWritesAndGetsItsConnectionBackClean() throws SQLException {
        try (HikariDataSource pool = new HikariDataSource();
                Connection direct = shop.connect()) {
            pool.setJdbcUrl(direct.getMetaData().getURL().replaceAll("password=[^&]*", ""));
            if (engine() instanceof ServerEngine server) {
                pool.setUsername(server.user());
                pool.setPassword(server.password());
            }
            pool.setMaximumPoolSize(1);
            Editor editor = server(JdbcConnection.of(pool), free(TENANT));

            editor.write(insert("notes", "{`tenant_id`: 1, `body`: `ours`}"));
            editor.cannotApply(FORBIDDEN, insert("notes", "{`body`: `refused`}"));
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.executeUpdate("INSERT INTO notes (body) VALUES ('theirs')");
            }
        }
        assertThat(rows("SELECT body FROM notes ORDER BY id")).isEqualTo("[[ours], [theirs]]");
    }

    @Test
    void checkTriesEachGrantAndWritesNothing() {
        Grant grant = Grant.of(TENANT)
                .write("orders", WriteOperation.DELETE)
                .write("ordres", WriteOperation.UPDATE)
                .withoutApproval();

        assertThat(server(grant).check())
                .contains("may delete rows of orders", "no approval")
                .containsPattern("BROKEN[^\\]]*cannot update[^\\]]*ordres");
        assertNothingWritten();
    }
}
