package dev.sluice.access;

import java.util.Locale;

/** A kind of change that a {@link Grant} can allow on a table. */
public enum WriteOperation {
    INSERT,
    UPDATE,
    DELETE;

    /** Returns the operation as the configuration and results spell it. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
