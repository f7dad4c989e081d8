package dev.sluice.jdbc.internal.relation;

import java.util.regex.Pattern;

/**
 * A constant that Sluice has spelled itself, and that the engine has nothing to compute for.
 *
 * @param kind what it is or, for a string, what its text looks like
 * @param quoted whether it is a bare string, to which the engine gives the type of whatever it is compared with
 */
public record Literal(String sql, Kind kind, boolean quoted) {
    public static final Literal TRUE = new Literal("TRUE", Kind.BOOLEAN, false);

    private static final Pattern UUID = Pattern.compile("'\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}'");

    /** SQLite rejects a much longer pattern, and only when it meets a row. */
    private static final int LONGEST_PATTERN = 1_000;

    /** The kinds of constant. A date or a timestamp is a valid one. */
    public enum Kind {
        INTEGER,
        DECIMAL,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        OTHER
    }

    /** Tells whether it is an instant, to compare with which a timestamp of no zone is converted, and may overflow. */
    public boolean hasZone() {
        return sql.endsWith(" with time zone)");
    }

    /** PostgreSQL finds that a pattern ends in its escape character only when a value matches up to there. */
    public boolean isPlainPattern() {
        return quoted && sql.length() < LONGEST_PATTERN && !sql.contains("\\");
    }

    public boolean isUuid() {
        return UUID.matcher(sql).matches();
    }

    public boolean isTemporal() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP;
    }
}
