package dev.sluice.jdbc.internal.write;

import dev.sluice.access.Grant;
import dev.sluice.jdbc.change.ChangeStatus;
import dev.sluice.jdbc.internal.database.Database;
import dev.sluice.jdbc.internal.ledger.ChangeContent;
import dev.sluice.jdbc.internal.ledger.ChangeRecord;
import dev.sluice.jdbc.internal.ledger.Ledger;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.jdbc.internal.source.WriteSession;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * One attempt to apply a change, in these steps:
 *
 * <pre>lock the change in the database → audit → check and write → mark it applying → commit → mark it applied</pre>
 *
 * <p>The first mark is what keeps a change from being written twice: only one attempt can make it, and none commits
 * without it. It comes late so that a crash at any earlier moment leaves the change free to be tried again. The lock
 * only makes the other attempts wait their turn, instead of doing work that they would have to roll back.
 */
final class Application {
    /** How long an attempt that has committed may take to say so, before we take it for lost. */
    private static final int MOST_LOOKS = 150;

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(20);

    private final Call call;
    private final Database database;
    private final Ledger ledger;
    private final ChangeRecord change;
    private final Grant grant;
    private final Reply reply;
    private boolean restricted = true;

    Application(Call call, Database database, Ledger ledger, ChangeRecord change) {
        this.call = call;
        this.database = database;
        this.ledger = ledger;
        this.change = change;
        this.grant = call.scope().grant(database.name()).orElseThrow();
        this.reply = new Reply(call, change);
    }

    ToolResult run() {
        if (change.status() == ChangeStatus.APPLIED) {
            return repeated();
        }
        if (change.status() != ChangeStatus.APPLYING) {
            requireReady(change);
        }
        ChangeContent content = ledger.content(change);
        Target target;
        try (WriteSession session = new WriteSession(database.source(), call)) {
            session.lock("sluice " + change.id());
            ChangeRecord current = settled();
            if (current.status() == ChangeStatus.APPLIED) {
                return repeated();
            }
            requireReady(current).decidedBy().ifPresent(operator -> call.auditDetail("approved_by", operator));
            call.auditStart();
            target = write(session, content);
            commit(session);
        } catch (SQLException failure) {
            throw WriteErrors.explain(database.source().engine(), failure, restricted);
        }
        call.auditDetail("status", ChangeStatus.APPLIED.id());
        return reply.with(ChangeStatus.APPLIED, content, target);
    }

    private Target write(WriteSession session, ChangeContent content) throws SQLException {
        AccountView view = database.view(session);
        restricted = view.isRestricted();
        Edit edit = new Edit(database.source(), session, view, grant, change, content);
        if (!edit.lockUnchangedRows()) {
            ledger.advance(change.id(), current -> current.pending().in(ChangeStatus.CONFLICTED));
            throw ChangeRecord.ended(ChangeStatus.CONFLICTED);
        }
        edit.write();
        return edit.target();
    }

    private void commit(WriteSession session) throws SQLException {
        call.checkRunning();
        ledger.advance(
                change.id(), current -> requireApproved(current.pending()).in(ChangeStatus.APPLYING));
        boolean confirmed;
        try {
            confirmed = session.commit();
        } catch (SQLException refused) {
            mark(ChangeStatus.READY);
            throw refused;
        }
        if (!confirmed) {
            call.auditDetail("status", ChangeStatus.APPLYING.id());
            throw ChangeRecord.ended(ChangeStatus.APPLYING);
        }
        mark(ChangeStatus.APPLIED);
    }

    /** The caller must hear the outcome even if the store cannot. Later callers are then told that it is unknown. */
    private void mark(ChangeStatus outcome) {
        try {
            ledger.advance(change.id(), current -> current.in(outcome));
        } catch (ToolException unrecorded) {
            LoggerFactory.getLogger(Application.class)
                    .error("Change {} is {}, but the state store still has it as applying", change.id(), outcome.id());
        }
    }

    /** Reads the change again. A commit frees the lock a moment before its outcome is recorded. */
    private ChangeRecord settled() {
        for (int looks = 1; ; looks++) {
            ChangeRecord current = ledger.find(change.id()).orElseThrow(() -> Ledger.notFound(change.id()));
            if (current.state() != ChangeStatus.APPLYING
                    || looks == MOST_LOOKS
                    || call.remaining().isZero()) {
                return current;
            }
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
    }

    private ChangeRecord requireReady(ChangeRecord current) {
        if (current.status() == ChangeStatus.READY && !isApproved(current)) {
            // It was proposed when the grant asked for no approval, and must now be listed for the operator.
            return requireApproved(ledger.advance(
                    change.id(),
                    latest -> isApproved(latest.pending()) ? latest : latest.in(ChangeStatus.AWAITING_APPROVAL)));
        }
        return requireApproved(current.pending());
    }

    private ChangeRecord requireApproved(ChangeRecord pending) {
        if (!isApproved(pending)) {
            throw new ToolException(
                    ErrorCode.APPROVAL_REQUIRED,
                    "The change needs an operator's approval, which no tool can give. Tell the user its id, "
                            + change.id() + ", and call again once it is approved.");
        }
        return pending;
    }

    private boolean isApproved(ChangeRecord pending) {
        return pending.decidedBy().isPresent() || !grant.needsApproval();
    }

    private ToolResult repeated() {
        call.auditDetail("repeated", true);
        return reply.repeated();
    }
}
