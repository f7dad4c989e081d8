package dev.sluice.jdbc.change;

import java.util.List;

/**
 * The changes to one set of connections. It is for people outside the conversation, so never put it behind a tool, and
 * check who may use it yourself. Thread-safe. Sluice implements it, and may add methods.
 *
 * <p>A failure is a {@link dev.sluice.result.ToolException}: {@code not_found} for an unknown id, {@code conflict} for
 * a decision on a change that is no longer pending, and {@code unavailable} if the state store or the audit trail is.
 */
public interface Changes {
    /** Returns every change that is still kept, pending or not, oldest first. */
    List<Change> list();

    Change get(String id);

    ChangePreview preview(String id);

    /**
     * Lets the proposing account apply a change. Nothing is written until it does.
     *
     * @param operator who decides, for the audit trail
     */
    Change approve(String id, String operator);

    /**
     * Ends a pending change for good, even one that was approved.
     *
     * @param operator who decides, for the audit trail
     */
    Change reject(String id, String operator);
}
