package dev.sluice.tool;

/**
 * One thing that a check found. It is for the operator, so it may name what accounts cannot see, but never a secret.
 *
 * @param subject what it is listed under, such as {@code Connection shop} or {@code Role support}
 * @param text one line, which further lines of advice may follow
 */
public record Finding(Level level, String subject, String text) {
    /** How much it matters. */
    public enum Level {
        OK,
        WARNING,
        BROKEN
    }
}
