package dev.sluice.tool;

/** What calling a tool can do, which decides who is offered it and how clients are told about it. */
public enum Effect {
    /** Changes nothing. */
    READ,
    /** Changes data, or proposes to. Offered only in read-write mode. */
    WRITE,
    /** Hands the work to another system, which decides what runs. Offered in either mode, and never called read-only. */
    DELEGATED
}
