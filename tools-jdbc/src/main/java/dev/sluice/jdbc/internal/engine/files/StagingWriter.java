package dev.sluice.jdbc.internal.engine.files;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.internal.engine.files.RawTable.CellKind;
import dev.sluice.jdbc.internal.engine.files.RawTable.RawColumn;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.sql.Words;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes the cells of a table's files to scratch files, in one regular form that DuckDB reads. */
final class StagingWriter {
    private static final int MOST_COLUMNS = 2_000;

    /** Identifies a column across parts: its label, and how many before it have that label, or -1 for a folder's key. */
    private record Label(String text, long repeats) {}

    /** How one part begins, the names of its columns in their order, and those whose labels are in doubt. */
    private record Header(TableLayout layout, List<String> names, Set<String> namedBelow) {
        static Header of(TableLayout layout, List<String> names) {
            Set<String> namedBelow = IntStream.range(0, names.size())
                    .filter(layout.namedBelow())
                    .mapToObj(names::get)
                    .collect(toSet());
            return new Header(layout, names, namedBelow);
        }

        int placeOf(RawColumn column) {
            return names.indexOf(column.name());
        }

        int width() {
            return layout.hasHeader() ? layout.first().length() : names.size();
        }
    }

    private final Path scratch;
    private final Set<Header> headers = new HashSet<>();
    private final Map<Label, String> names = new HashMap<>();
    private final Map<String, RawColumn> columns = new LinkedHashMap<>();
    private final List<Path> parts = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Map<String, Long> recordsByKey = new HashMap<>();
    private char delimiter = CsvLines.NO_DELIMITER;
    private @Nullable Set<String> firstHeader;
    private long records;
    private long longestRow;

    StagingWriter(Path scratch) {
        this.scratch = scratch;
    }

    /** Starts a file's rows, which count only once {@link PartWriter#keep} is called. */
    PartWriter part(DataFile file, List<String> labels) throws IOException {
        requireColumnInCommon(labels);
        return new PartWriter(file, labels);
    }

    /** A part that lacks its header would make names of its first row, and no rule on a column would reach its values. */
    private void requireColumnInCommon(List<String> labels) throws UnreadableFile {
        Set<String> named = labels.stream()
                .filter(label -> !label.isEmpty())
                .map(Words::lower)
                .collect(toSet());
        if (firstHeader == null) {
            firstHeader = labels.isEmpty() ? null : named;
        } else if (!labels.isEmpty() && !named.equals(firstHeader) && Collections.disjoint(named, firstHeader)) {
            throw new UnreadableFile(
                    "two of its parts have no column in common. Give each part its header, or set header=false.");
        }
    }

    void note(String note) {
        notes.add(note);
    }

    void noteEncoding(Charset encoding) {
        if (!DataFile.isUtf8(encoding)) {
            note("The text was read as " + encoding.name() + ".");
        }
    }

    /** Where the parts differ, a semicolon stands, since it leaves the most numbers in doubt. */
    void noteDelimiter(char used) {
        delimiter = delimiter == ';' ? ';' : used;
    }

    /** Returns the cells, less columns that have neither a name nor a value: spreadsheets save those once formatted. */
    RawTable cells() throws UnreadableFile {
        List<RawColumn> kept = columns.values().stream()
                .filter(column -> !column.label().isEmpty() || !column.kinds().isEmpty())
                .map(column -> new RawColumn(
                        column.name(), column.label(), column.kinds(), isOptional(column), otherLabels(column)))
                .toList();
        if (kept.isEmpty()) {
            throw new UnreadableFile("it is empty.");
        }
        String files = parts.stream().map(DataFile::literal).collect(joining(", "));
        String types =
                kept.stream().map(column -> column.name() + ": 'VARCHAR'").collect(joining(", "));
        String from = """
                read_json([%s], format = 'newline_delimited', records = true, hive_partitioning = false,
                    maximum_object_size = %s, columns = {line: 'BIGINT', %s})""".formatted(files, Math.max(1 << 20, 2 * longestRow), types);
        return new RawTable(from, kept, delimiter, List.copyOf(notes), "false");
    }

    private boolean isOptional(RawColumn column) {
        long lacking =
                headers.stream().filter(header -> header.placeOf(column) < 0).count();
        return recordsByKey.getOrDefault(column.name(), records) < records
                || (lacking > 0 && lacking < headers.size())
                || headers.stream().anyMatch(header -> header.placeOf(column) >= header.width());
    }

    private List<String> otherLabels(RawColumn column) {
        List<SheetLine> lines = new ArrayList<>();
        for (Header header : headers) {
            lines.addAll(header.layout().above());
            if (header.placeOf(column) < 0 || !header.layout().hasHeader()) {
                lines.add(header.layout().first());
            }
        }
        Stream<String> written = headers.stream()
                .map(header -> header.placeOf(column))
                .filter(place -> place >= 0)
                .distinct()
                .flatMap(place -> lines.stream().map(line -> line.label(place).strip()))
                .filter(label -> !label.isEmpty());
        Stream<String> unread = headers.stream()
                .filter(header -> header.namedBelow().contains(column.name()))
                .map(header -> Field.Inferred.ANY_NAME);
        return Stream.concat(written, unread).distinct().toList();
    }

    /** The rows of one file. */
    final class PartWriter implements Closeable {
        private final Path path = scratch.resolve("part" + parts.size() + ".jsonl");
        private final CountingOutputStream bytes = new CountingOutputStream(Files.newOutputStream(path));
        private final JsonGenerator json = Json.factory().createGenerator(bytes).setRootValueSeparator(null);
        private final List<RawColumn> own = new ArrayList<>();
        private final Map<RawColumn, String> partition = new LinkedHashMap<>();
        private long rowStart;

        private PartWriter(DataFile file, List<String> labels) throws IOException {
            for (String label : labels) {
                addColumn(label);
            }
            file.partition()
                    .forEach((key, value) ->
                            partition.put(new RawColumn(name(new Label(key, -1)), key, Set.of(CellKind.TEXT)), value));
        }

        /** Adds a column after the others, and returns its index. */
        int addColumn(String label) throws UnreadableFile {
            if (own.size() == MOST_COLUMNS) {
                throw new UnreadableFile("it has over " + MOST_COLUMNS + " columns.");
            }
            long repeats =
                    own.stream().filter(column -> column.label().equals(label)).count();
            own.add(new RawColumn(name(new Label(label, repeats)), label, EnumSet.noneOf(CellKind.class)));
            return own.size() - 1;
        }

        private String name(Label label) {
            return names.computeIfAbsent(label, added -> "c" + names.size());
        }

        void startRow(long line) throws IOException {
            json.writeStartObject();
            json.writeNumberField("line", line);
        }

        void cell(int index, String text, CellKind kind) throws IOException {
            while (index >= own.size()) {
                addColumn("");
            }
            own.get(index).kinds().add(kind);
            json.writeStringField(own.get(index).name(), text);
        }

        /** Counts a key of the record at hand, whatever its value. */
        void key(int index) {
            recordsByKey.merge(own.get(index).name(), 1L, Long::sum);
        }

        void endRow() throws IOException {
            records++;
            for (Map.Entry<RawColumn, String> key : partition.entrySet()) {
                json.writeStringField(key.getKey().name(), key.getValue().isEmpty() ? null : key.getValue());
            }
            json.writeEndObject();
            json.writeRaw('\n');
            long rowEnd = bytes.getByteCount() + json.getOutputBuffered();
            longestRow = Math.max(longestRow, rowEnd - rowStart);
            rowStart = rowEnd;
        }

        void keep(TableLayout layout, List<String> partNotes) {
            headers.add(Header.of(layout, own.stream().map(RawColumn::name).toList()));
            keep(partNotes);
        }

        void keep(List<String> partNotes) {
            parts.add(path);
            notes.addAll(partNotes);
            own.forEach(column -> columns.merge(column.name(), column, (known, same) -> {
                known.kinds().addAll(same.kinds());
                return known;
            }));
            // A part that holds its own key has no need of the folder's.
            partition.keySet().stream()
                    .filter(key ->
                            own.stream().noneMatch(column -> column.label().equals(key.label())))
                    .forEach(key -> columns.putIfAbsent(key.name(), key));
        }

        @Override
        public void close() throws IOException {
            json.close();
        }
    }
}
