package dev.sluice.jdbc.internal.engine.files;

import java.io.Closeable;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One record of delimited text, or one row of a sheet.
 *
 * @param cells without their surrounding spaces; an empty one has no value
 * @param numeric which cells a workbook stores as numbers
 */
record SheetLine(long number, List<String> cells, BitSet numeric) {
    private static final int SAMPLE_LINES = 500;
    private static final BitSet NONE = new BitSet();

    /** Gives lines in order, and then null. */
    interface Cursor extends Closeable {
        @Nullable
        SheetLine next() throws IOException;

        /** Adds as many of the first lines as are needed to find a table. */
        default void sampleInto(List<SheetLine> sample) throws IOException {
            for (SheetLine line = next(); line != null && sample.size() < SAMPLE_LINES; line = next()) {
                sample.add(line);
            }
        }
    }

    SheetLine(long number, List<String> cells) {
        this(number, cells, NONE);
    }

    /** Returns a cell as the name of a column, which no space of any kind begins or ends. */
    String label(int index) {
        return cell(index).replaceAll("^\\h+|\\h+$", "");
    }

    String cell(int index) {
        return index < cells.size() ? cells.get(index) : "";
    }

    List<String> filled() {
        return cells.stream().filter(cell -> !cell.isEmpty()).toList();
    }

    /** Returns how many empty cells come before the first that holds something. */
    int indent() {
        return (int) cells.stream().takeWhile(String::isEmpty).count();
    }

    /** Returns how many cells there are up to the last that holds something. */
    int length() {
        int length = cells.size();
        while (length > 0 && cells.get(length - 1).isEmpty()) {
            length--;
        }
        return length;
    }

    boolean isBlank() {
        return length() == 0;
    }
}
