package dev.sluice.jdbc.internal.relation;

/**
 * A constant that Sluice has spelled itself, and that the engine has nothing to compute for.
 *
 * @param kind what it is or, for a string, what its text looks like
 * @param quoted whether it is a bare string, to which the engine gives the type of whatever it is compared with
 */
public record Literal(String sql, Kind kind, boolean quoted) {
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

    public boolean isTemporal() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP;
    }
}
