package dev.sluice.jdbc.internal.engine.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The records of delimited text, each without its surrounding spaces and with its line's number. */
final class CsvLines implements Closeable {
    /** Stands for the delimiter of a file that has one column. */
    static final char NO_DELIMITER = '\u001f';

    record Line(long number, List<String> cells) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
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

    private final RecordReader text;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;

    CsvLines(Reader text, char delimiter) throws IOException {
        this.text = new RecordReader(text);
        this.parser = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get()
                .parse(this.text);
        this.records = parser.iterator();
    }

    @Nullable
    Line next() throws IOException {
        text.startRecord();
        long number = parser.getCurrentLineNumber() + 1;
        try {
            return records.hasNext()
                    ? new Line(number, Arrays.asList(records.next().values()))
                    : null;
        } catch (UncheckedIOException failure) {
            throw failure.getCause() instanceof CSVException
                    ? new Unreadable("a quote is not closed, or has text after it (line " + number + ").")
                    : failure.getCause();
        }
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
