package dev.sluice.jdbc.internal.value;

import dev.sluice.result.JsonText;

/** What a column's values are, whichever engine they come from, and the Java type that they are read as. */
public enum ValueKind {
    /** A {@code Boolean}. */
    BOOLEAN,
    /** A {@code Long} or a {@code BigInteger}. */
    INTEGER,
    /** A {@code BigDecimal}, or text: its exact digits, or the engine's word for what is not a number. */
    DECIMAL,
    /** A {@code Float} or a {@code Double}. */
    FLOAT,
    /** A value whose text is the ISO 8601 date, or the engine's own where ISO has none. So are the next three. */
    DATE,
    TIME,
    TIMESTAMP,
    /** A timestamp in UTC. */
    INSTANT,
    /** A {@code byte[]}. */
    BINARY,
    /** A {@link JsonText}. */
    JSON,
    /** A {@code List} or a {@code Map}. */
    NESTED,
    /** A {@code String}. */
    TEXT,
    /** Any of these, row by row, as SQLite stores them. */
    ANY
}
