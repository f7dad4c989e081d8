package dev.sluice.jdbc.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.access.Account;
import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.change.Change;
import dev.sluice.jdbc.change.ChangeStatus;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.testing.Await;
import dev.sluice.result.Column;
import dev.sluice.result.ErrorCode;
import dev.sluice.state.StateStore;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class LedgerTest {
    private static final String ID = "chg_0123456789abcdef";
    private static final Instant PROPOSED = Instant.parse("2026-01-31T10:00:00Z");

    /** As 0.1.0 stored them. */
    private static final String RECORD = """
            {"v": 1, "data": {
              "id": "chg_0123456789abcdef", "origin": {"connection": "shop", "engine": "sqlite", "address_digest": "d0"},
              "account": "acme", "operation": "UPDATE", "table": "orders", "affected_rows": 1,
              "proposed_at": "2026-01-31T10:00:00Z", "expires_at": "2026-01-31T11:00:00Z",
              "state": "READY", "decider": "olga"}}""";

    private static final String CONTENT = """
            {"v": 1, "data": {
              "table": {"schema": "main", "name": "orders"}, "columns": [{"name": "id", "type": "INTEGER"}],
              "masked": [], "computed": [], "values": [{"id": 8.10}],
              "selection": {"where": "id = 7", "seen": [{"id": 7}], "key_columns": ["id"],
                "keys": [[{"type": "INTEGER", "text": "7"}]], "digest": "d1"}}}""";

    private final StateStore store = StateStore.inMemory();
    private final Ledger ledger = new Ledger(store);

    private static ChangeRecord change(String account, Duration lifetime) {
        ChangeStep step = new ChangeStep(WriteOperation.UPDATE, "orders", "main.orders", 1, "Why", Ledger.newId());
        return ChangeRecord.proposed(
                new ChangeOrigin("shop", "sqlite", "d0"),
                Account.of(account, "clerk"),
                lifetime,
                step,
                ChangeStatus.READY);
    }

    private ChangeRecord added(String account, Duration lifetime) {
        ChangeRecord change = change(account, lifetime);
        ledger.add(change, content(1), 3);
        return change;
    }

    private static ChangeContent content(Object value) {
        return new ChangeContent(
                new TableName("main", "orders"),
                List.of(new Column("id", "INTEGER")),
                Set.of(),
                Set.of(),
                Set.of(),
                List.of(Map.of("id", value)),
                new Selection(
                        "id = 7",
                        List.of(Map.of("id", 7)),
                        List.of("id"),
                        List.of(List.of(KeyPart.of(7L))),
                        null,
                        "d1"));
    }

    @Test
    void aChangeOfTheFirstFormatIsReadWhole() {
        store.create("change", ID, RECORD);
        store.create("change_content", ID, CONTENT);

        ChangeRecord change = ledger.find(ID).orElseThrow();

        assertThat(List.of(
                        change.account(),
                        change.operation(),
                        change.table(),
                        change.affectedRows(),
                        change.proposedAt()))
                .containsExactly("acme", WriteOperation.UPDATE, "orders", 1, PROPOSED);
        assertThat(change.decidedBy()).contains("olga");
        assertThat(ledger.steps(change).get(0).content()).isEqualTo(content(new BigDecimal("8.10")));
    }

    @Test
    void theSecondFormatChangesOnlyWithItsVersion() {
        store.create("change", ID, RECORD);

        ledger.advance(ID, change -> change.failed(new ChangeRecord.Failure(PROPOSED, ErrorCode.TIMEOUT, "Busy")));

        assertThat(Json.object(store.read("change", ID).orElseThrow())).isEqualTo(Json.object("""
                {"v": 2, "data": {
                  "id": "chg_0123456789abcdef",
                  "origin": {"connection": "shop", "engine": "sqlite", "address_digest": "d0"}, "account": "acme",
                  "proposer": null, "proposed_at": "2026-01-31T10:00:00Z", "expires_at": "2026-01-31T11:00:00Z",
                  "parts": [{"operation": "UPDATE", "table": "orders", "audited_table": "orders", "affected_rows": 1,
                    "reason": null, "content_key": "chg_0123456789abcdef"}],
                  "state": "READY", "decision": {"by": "olga", "time": null, "reason": null, "in_client": false},
                  "failures": [{"time": "2026-01-31T10:00:00Z", "code": "TIMEOUT", "message": "Busy"}],
                  "steps_shown": 0}}"""));
    }

    @Test
    void oldChangesOfTheFirstFormatGoAPageAtATimeAndOthersStay() {
        for (int n = 0; n < 120; n++) {
            String id = "chg_%016x".formatted(n);
            store.create("change", id, RECORD.replace(ID, id));
            store.create("change_content", id, CONTENT);
        }
        store.create("change", ID, RECORD.replace("2026-01-31T11", "2999-01-31T11"));
        store.create("change", "chg_fffffffffffffffe", RECORD.replace("\"v\": 1", "\"v\": 3"));
        store.create("change", "chg_ffffffffffffffff", RECORD.substring(0, 40));

        assertThat(ledger.upgradeSome()).isFalse();
        assertThat(store.count("change_content")).isEqualTo(70);
        assertThat(new Ledger(store).upgradeSome()).isFalse();
        assertThat(new Ledger(store).upgradeSome()).isTrue();

        assertThat(store.count("change_content")).isZero();
        assertThat(store.count("change")).isEqualTo(3);
        assertThat(ledger.all().map(Change::id)).containsExactly(ID);
        assertThat(ledger.of("acme").map(Change::id)).containsExactly(ID);
    }

    @Test
    void aChangeIsKeptForADayAndOneInDoubtForLonger() {
        ChangeRecord gone = added("acme", Duration.ofHours(-25));
        ChangeRecord inDoubt = added("acme", Duration.ofDays(-1).plusSeconds(2));
        ChangeRecord applied = added("acme", Duration.ofDays(-1).plusSeconds(2));
        ledger.advance(inDoubt.id(), change -> change.in(ChangeStatus.APPLYING));
        ledger.advance(applied.id(), change -> change.in(ChangeStatus.APPLYING));
        ledger.advance(applied.id(), change -> change.in(ChangeStatus.APPLIED));

        assertThat(ledger.find(gone.id())).isEmpty();
        Await.until(
                "its day is over",
                Duration.ofSeconds(30),
                () -> ledger.find(applied.id()).isEmpty());
        assertThat(ledger.steps(ledger.find(inDoubt.id()).orElseThrow())).hasSize(1);
    }

    @Test
    void anAccountsPendingChangesAreCapped() {
        added("acme", Duration.ofSeconds(-1));
        List<ChangeRecord> pending = Stream.generate(() -> added("acme", Duration.ofHours(1)))
                .limit(3)
                .toList();

        assertThatThrownBy(() -> added("acme", Duration.ofHours(1))).hasMessageContaining("max_pending_changes");
        assertThat(store.count("change_content")).isEqualTo(4);
        added("rival", Duration.ofHours(1));
        ledger.advance(pending.get(0).id(), change -> change.in(ChangeStatus.REJECTED));
        added("acme", Duration.ofHours(1));
    }

    @Test
    void aStepThatWasOvertakenSeesTheNewState() {
        String id = added("acme", Duration.ofHours(1)).id();

        ChangeRecord last = ledger.advance(id, seen -> {
            if (seen.state() != ChangeStatus.READY) {
                return seen;
            }
            ledger.advance(id, rival -> rival.in(ChangeStatus.REJECTED));
            return seen.in(ChangeStatus.APPLYING);
        });

        assertThat(last.state()).isEqualTo(ChangeStatus.REJECTED);
    }

    @Test
    void anOversizedChangeLeavesNothingBehind() {
        ChangeContent huge = content("x".repeat(Ledger.LARGEST_CONTENT));

        assertThatThrownBy(() -> ledger.add(change("acme", Duration.ofHours(1)), huge, 3))
                .hasMessageContaining("16 MiB");
        assertThat(store.count("change") + store.count("change_pending")).isZero();
    }
}
