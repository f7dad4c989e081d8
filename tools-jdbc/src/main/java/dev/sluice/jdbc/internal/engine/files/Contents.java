package dev.sluice.jdbc.internal.engine.files;

import dev.sluice.jdbc.internal.catalog.TableColumn;
import java.util.List;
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
    static Contents broken(String problem) {
        return new Contents(List.of(), null, List.of(), "The file cannot be read: " + problem);
    }

    @Nullable
    String comment() {
        return problem != null ? problem : notes.isEmpty() ? null : String.join(" ", notes);
    }
}
