package dev.sluice.access;

/** Whether a role is offered tools that write. SQL that a caller sends is read-only in both modes. */
public enum AccessMode {
    READ_ONLY("read-only"),
    READ_WRITE("read-write");

    private final String id;

    AccessMode(String id) {
        this.id = id;
    }

    /** Returns the mode as the configuration and results spell it. */
    public String id() {
        return id;
    }
}
