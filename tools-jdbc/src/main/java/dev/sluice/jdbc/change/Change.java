package dev.sluice.jdbc.change;

import dev.sluice.access.WriteOperation;
import java.time.Instant;
import java.util.Optional;

/** A proposed change, as it stood when it was read. Sluice implements it, and may add methods. */
public interface Change {
    String id();

    ChangeStatus status();

    /** Returns the name of the account that proposed it, which alone may apply it. */
    String account();

    String connection();

    WriteOperation operation();

    /** Returns the table's name, with its schema unless that is the default one. */
    String table();

    int affectedRows();

    Instant proposedAt();

    /** Returns when it can no longer be applied. Approval does not put that off. */
    Instant expiresAt();

    /** Returns who approved or rejected it. */
    Optional<String> decidedBy();
}
