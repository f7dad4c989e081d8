package dev.sluice.jdbc.internal.catalog;

/** What must happen before jOOQ is first used. */
public final class Jooq {
    private Jooq() {}

    /** Turns off its banner and its tips, unless the host has asked for them. */
    public static void silence() {
        System.getProperties().putIfAbsent("org.jooq.no-logo", "true");
        System.getProperties().putIfAbsent("org.jooq.no-tips", "true");
    }
}
