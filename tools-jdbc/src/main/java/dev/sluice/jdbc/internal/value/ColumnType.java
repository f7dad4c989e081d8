package dev.sluice.jdbc.internal.value;

/**
 * A result column's type, together with the way to read it.
 *
 * @param name the engine's own name for it
 */
public record ColumnType(String name, ValueKind kind, ColumnReader reader) {}
