package dev.sluice.jdbc.internal.engine.files;

import dev.sluice.jdbc.internal.catalog.TableColumn;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What reading a file gave.
 *
 * @param notes how it was read, where that was not plain
 * @param problem why it could not be read, which names no path and quotes no value
 */
record Contents(
        List<TableColumn> columns,
        @Nullable Long rows,
        List<String> notes,
        @Nullable String problem) {
    /** How every note and problem gives a place in the file. */
    private static final Pattern LINES = Pattern.compile(" \\(line \\d[^)]*\\)");

    static Contents broken(String problem) {
        return new Contents(List.of(), null, List.of(), "The file cannot be read: " + problem);
    }

    /** Leaves out the numbers of lines, which would tell how many rows a filter keeps back. */
    Contents withoutLines() {
        return new Contents(
                columns.stream().map(Contents::withoutLines).toList(),
                rows,
                notes.stream().map(Contents::withoutLines).toList(),
                problem == null ? null : withoutLines(problem));
    }

    private static TableColumn withoutLines(TableColumn column) {
        String note = column.comment();
        return note == null
                ? column
                : new TableColumn(column.name(), column.type(), true, null, withoutLines(note), List.of(), false);
    }

    private static String withoutLines(String text) {
        return LINES.matcher(text).replaceAll("");
    }

    @Nullable
    String comment() {
        return problem != null ? problem : notes.isEmpty() ? null : String.join(" ", notes);
    }
}
