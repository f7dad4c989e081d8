package dev.sluice.jdbc.internal.sql;

/** A stretch of SQL text, as offsets for {@link String#substring(int, int)}. */
public record Span(int start, int end) {
    public boolean contains(Span other) {
        return start <= other.start && other.end <= end;
    }
}
