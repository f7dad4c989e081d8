package dev.sluice.jdbc.internal.ledger;

import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.change.Change;
import dev.sluice.jdbc.change.ChangeStatus;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The small part of a change, which holds no row and moves from state to state. Its components are a stored format.
 *
 * @param state its status, but for expiry
 */
public record ChangeRecord(
        String id,
        Origin origin,
        String account,
        WriteOperation operation,
        String table,
        int affectedRows,
        Instant proposedAt,
        Instant expiresAt,
        ChangeStatus state,
        @Nullable String decider)
        implements Change {

    @Override
    public ChangeStatus status() {
        return state.isPending() && !Instant.now().isBefore(expiresAt) ? ChangeStatus.EXPIRED : state;
    }

    @Override
    public String connection() {
        return origin.connection();
    }

    @Override
    public Optional<String> decidedBy() {
        return Optional.ofNullable(decider);
    }

    public ChangeRecord in(ChangeStatus next) {
        return decided(next, decider);
    }

    ChangeRecord decided(ChangeStatus next, @Nullable String operator) {
        return new ChangeRecord(
                id, origin, account, operation, table, affectedRows, proposedAt, expiresAt, next, operator);
    }

    /**
     * Returns this change if it may still be decided on or applied.
     *
     * @throws ToolException {@code conflict}, saying what became of it
     */
    public ChangeRecord pending() {
        ChangeStatus status = status();
        if (status.isPending()) {
            return this;
        }
        throw ended(status);
    }

    /** Returns the error for a change that has come to such an end. */
    public static ToolException ended(ChangeStatus status) {
        String message = switch (status) {
            case REJECTED -> "An operator rejected the change, and nothing was written. Ask the user how to go on.";
            case EXPIRED -> "The change has expired, and nothing was written. Propose it again.";
            case CONFLICTED -> "The rows have changed since the preview, so nothing was written. Propose it again.";
            case APPLYING ->
                "The outcome is unknown: the change's commit was sent and never confirmed. It is in the database"
                        + " whole or not at all, and will not be tried again. Read the rows before proposing it anew.";
            case APPLIED -> "The change has been applied already.";
            case AWAITING_APPROVAL, READY -> throw new IllegalArgumentException("The change is pending");
        };
        return new ToolException(ErrorCode.CONFLICT, message).with("status", status.id());
    }
}
