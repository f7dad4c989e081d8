package dev.sluice.jdbc.internal.engine.files;

import java.util.List;
import java.util.Set;

/**
 * A table's cells as text, where DuckDB can read them.
 *
 * @param from a FROM item with the columns, and {@code line}, which is zero where it is not known
 * @param delimiter what separated the values of a CSV file, which hints at how it writes numbers
 * @param notes what a reader of the table should know
 * @param irregular a condition that holds for a row which DuckDB does not read as {@link RowExtractor} would
 */
record RawTable(String from, List<RawColumn> columns, char delimiter, List<String> notes, String irregular) {
    /** What a format itself says of a cell. */
    enum CellKind {
        /** Nothing. */
        TEXT,
        /** A number, with a decimal point. */
        NUMBER,
        /** A JSON string, with its quotes. */
        STRING,
        BOOLEAN,
        /** A JSON object or array. */
        NESTED,
        /** One with a number that would lose digits as a double. */
        NESTED_WITH_LONG_NUMBER
    }

    /**
     * One column.
     *
     * @param name what {@link #from} calls it
     * @param label what the file calls it
     * @param optional whether only some records or parts have it, or only a stray cell to the right of the header
     * @param otherLabels what stands above it in a title, or in its place in the parts that lack it
     */
    record RawColumn(String name, String label, Set<CellKind> kinds, boolean optional, List<String> otherLabels) {
        RawColumn(String name, String label, Set<CellKind> kinds) {
            this(name, label, kinds, false, List.of());
        }

        boolean has(CellKind kind) {
            return kinds.contains(kind);
        }

        /** Returns the SQL for a cell's text. */
        String text() {
            return kinds.equals(Set.of(CellKind.STRING)) ? "(" + name + " ->> '$')" : name;
        }
    }
}
