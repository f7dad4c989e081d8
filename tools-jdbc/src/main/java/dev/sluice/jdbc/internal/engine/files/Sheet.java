package dev.sluice.jdbc.internal.engine.files;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A text file as rows of cells. A cell is null, a {@code String}, or the {@link JsonText} of any other JSON value. */
interface Sheet {
    /** Takes a row, which may be shorter than the labels. */
    interface Visitor {
        void visit(long line, List<@Nullable Object> cells) throws IOException, SQLException;
    }

    /** Reads from the start, up to so many rows, and returns how many there were. */
    long read(long mostRows, Visitor visitor) throws IOException, SQLException;

    /** Returns the columns' labels, once the file has been read. */
    List<String> labels();

    /** Returns what a reader of the table should know, once the file has been read. */
    List<String> notes();

    /** Tells whether the format tells numbers from text itself. */
    boolean isTyped();

    /** Returns the spellings that settle a column whose values can be read in two ways. */
    Set<Spelling> habits(List<Survey> columns);
}
