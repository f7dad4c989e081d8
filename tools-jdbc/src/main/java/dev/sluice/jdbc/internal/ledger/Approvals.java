package dev.sluice.jdbc.internal.ledger;

import dev.sluice.audit.AuditRecord;
import dev.sluice.audit.AuditSink;
import dev.sluice.jdbc.change.Change;
import dev.sluice.jdbc.change.ChangePreview;
import dev.sluice.jdbc.change.ChangeStatus;
import dev.sluice.jdbc.change.Changes;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** An operator's decisions, each of which is in the audit trail before it takes effect. */
public final class Approvals implements Changes {
    private final Ledger ledger;
    private final AuditSink audit;
    private final Predicate<Origin> isOurs;

    public Approvals(Ledger ledger, AuditSink audit, Predicate<Origin> isOurs) {
        this.ledger = ledger;
        this.audit = audit;
        this.isOurs = isOurs;
    }

    @Override
    public List<Change> list() {
        return ledger.all().stream()
                .filter(change -> isOurs.test(change.origin()))
                .map(Change.class::cast)
                .toList();
    }

    @Override
    public ChangeRecord get(String id) {
        return ledger.find(id).filter(change -> isOurs.test(change.origin())).orElseThrow(() -> Ledger.notFound(id));
    }

    @Override
    public ChangePreview preview(String id) {
        return ledger.content(get(id));
    }

    @Override
    public Change approve(String id, String operator) {
        return new Decision("changes approve", id, operator).take(ChangeStatus.READY);
    }

    @Override
    public Change reject(String id, String operator) {
        return new Decision("changes reject", id, operator).take(ChangeStatus.REJECTED);
    }

    private final class Decision {
        private final Instant time = Instant.now();
        private final Map<String, Object> details = new LinkedHashMap<>();
        private final String action;
        private final String id;
        private final String operator;
        private boolean taken;

        Decision(String action, String id, String operator) {
            if (operator.isBlank()) {
                throw new IllegalArgumentException("The audit trail must name who decides");
            }
            this.action = action;
            this.id = id;
            this.operator = operator;
        }

        ChangeRecord take(ChangeStatus verdict) {
            ChangeRecord decided;
            try {
                describe(get(id)).pending();
                write("started");
                decided = ledger.advance(id, change -> change.pending().decided(verdict, operator));
            } catch (ToolException refusal) {
                write(refusal.code().id());
                throw refusal;
            }
            taken = true;
            details.put("status", verdict.id());
            write("ok");
            return decided;
        }

        private ChangeRecord describe(ChangeRecord change) {
            details.put("connection", change.connection());
            details.put("tables", List.of(change.table()));
            details.put("change_id", id);
            details.put("proposed_by", change.account());
            return change;
        }

        private void write(String outcome) {
            Duration duration = Duration.between(time, Instant.now());
            try {
                audit.write(new AuditRecord(
                        time, "operator:" + operator, action, Map.of("change_id", id), outcome, duration, details));
            } catch (IOException failure) {
                throw new ToolException(
                        ErrorCode.UNAVAILABLE,
                        taken
                                ? "The decision stands, but the audit trail has only its start and cannot be written."
                                : "The audit trail cannot be written, so nothing was decided.",
                        failure);
            }
        }
    }
}
