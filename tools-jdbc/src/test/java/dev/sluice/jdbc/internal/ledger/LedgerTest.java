package dev.sluice.jdbc.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.change.ChangeStatus;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.result.Column;
import dev.sluice.state.StateStore;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

final class LedgerTest {
    private static final String ID = "chg_0123456789abcdef";
    private static final Instant PROPOSED = Instant.parse("2026-01-31T10:00:00Z");

    /** Servers of two releases may share a store, so these two texts change only with their version. */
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

    private static ChangeRecord change(String id, ChangeStatus state) {
        Origin origin = new Origin("shop", "sqlite", "d0");
        Instant expires = PROPOSED.plusSeconds(3_600);
        return new ChangeRecord(
                id, origin, "acme", WriteOperation.UPDATE, "orders", 1, PROPOSED, expires, state, "olga");
    }

    private static ChangeContent content(Object value) {
        return new ChangeContent(
                new TableName("main", "orders"),
                List.of(new Column("id", "INTEGER")),
                Set.of(),
                Set.of(),
                List.of(Map.of("id", value)),
                new Selection(
                        "id = 7", List.of(Map.of("id", 7)), List.of("id"), List.of(List.of(KeyPart.of(7L))), "d1"));
    }

    @Test
    void aChangeIsStoredInVersionOneOfItsFormat() {
        ChangeRecord change = change(ID, ChangeStatus.READY);
        ChangeContent content = content(new BigDecimal("8.10"));

        ledger.add(change, content);

        assertThat(Json.object(store.read("change", ID).orElseThrow())).isEqualTo(Json.object(RECORD));
        assertThat(Json.object(store.read("change_content", ID).orElseThrow())).isEqualTo(Json.object(CONTENT));
        assertThat(ledger.find(ID)).contains(change);
        assertThat(ledger.content(change)).isEqualTo(content);
    }

    @Test
    void anEntryOfAnotherVersionOrADamagedOneIsNeitherUsedNorRemoved() {
        store.create("change", ID, RECORD.replace("\"v\": 1", "\"v\": 2"));
        store.create("change", "chg_0000000000000000", RECORD.substring(0, 40));

        ledger.sweep(Instant.MAX, 10);

        assertThat(ledger.find(ID)).isEmpty();
        assertThat(ledger.all()).isEmpty();
        assertThat(store.list("change")).hasSize(2);
    }

    @Test
    void aChangeIsKeptForADayAndOneInDoubtForAMonth() {
        ledger.add(change(ID, ChangeStatus.APPLYING), content(1));
        ledger.add(change(Ledger.newId(), ChangeStatus.APPLIED), content(1));

        ledger.sweep(PROPOSED.plus(Duration.ofDays(1)), 10);
        assertThat(ledger.all()).hasSize(2);

        ledger.sweep(PROPOSED.plus(Duration.ofDays(2)), 10);
        assertThat(store.list("change_content")).containsOnlyKeys(ID);

        ledger.sweep(PROPOSED.plus(Duration.ofDays(31)), 10);
        assertThat(store.list("change")).isEmpty();
    }

    @Test
    void aStepThatWasOvertakenSeesTheNewState() {
        ledger.add(change(ID, ChangeStatus.READY), content(1));

        ChangeRecord last = ledger.advance(ID, seen -> {
            if (seen.state() != ChangeStatus.READY) {
                return seen;
            }
            ledger.advance(ID, rival -> rival.in(ChangeStatus.REJECTED));
            return seen.in(ChangeStatus.APPLYING);
        });

        assertThat(last.state()).isEqualTo(ChangeStatus.REJECTED);
    }

    @Test
    void anOversizedChangeLeavesNothingBehind() {
        ChangeContent huge = content("x".repeat(Ledger.LARGEST_CONTENT));

        assertThatThrownBy(() -> ledger.add(change(ID, ChangeStatus.READY), huge))
                .hasMessageContaining("16 MiB");
        assertThat(store.list("change")).isEmpty();
    }
}
