package dev.sluice.jdbc.internal.engine.files;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME;
import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.jspecify.annotations.Nullable;

/** One sheet of a workbook, as lines of text that spell each cell's saved value. */
final class WorkbookSheet {
    /** What a number format shows as it is: quoted text, an escaped character, a colour or a locale. */
    private static final Pattern LITERAL = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]|General");

    private static final Pattern ELAPSED = Pattern.compile("(?i)\\[(?:h+|m+|s+)]");
    private static final Pattern ESCAPED = Pattern.compile("_x(\\p{XDigit}{4})_");

    private final DataFile file;
    private final String name;
    private final boolean styled;
    private final List<CellRangeAddress> merged;

    WorkbookSheet(DataFile file, String name) throws IOException {
        this.file = file;
        this.name = name;
        try (WorkbookArchive archive = new WorkbookArchive(file.path())) {
            archive.requireModestSize();
            archive.requireSavedValues(name);
            this.styled = archive.hasStyles();
            this.merged = archive.mergedCells(name);
        }
    }

    void stage(StagingWriter staging) throws IOException {
        try {
            List<SheetLine> sample = sample();
            TableLayout layout = withGroupNames(withMergedNames(TableLayout.find(sample, file.options())), sample);
            int firstColumn = sample.stream()
                    .filter(line -> line.number() >= layout.first().number()
                            && line.filled().size() > 1)
                    .mapToInt(SheetLine::indent)
                    .min()
                    .orElse(layout.first().indent());
            new RowExtractor(file, layout, () -> new Lines(firstColumn), RowExtractor.Widths.ANY).stage(staging);
            if (merged.stream()
                    .anyMatch(range -> range.getLastRow()
                            > Math.max(range.getFirstRow(), layout.first().number()))) {
                staging.note(
                        "A cell that is merged down several rows is repeated in each. A number is not, so that it adds up once, unless it stands in the first column.");
            }
        } catch (ExcelReaderException
                | IllegalArgumentException
                | IllegalStateException
                | IndexOutOfBoundsException
                | DateTimeException malformed) {
            throw WorkbookArchive.damaged();
        }
    }

    /** Returns the first lines, all of one width. */
    private List<SheetLine> sample() throws IOException {
        List<SheetLine> sample = new ArrayList<>();
        try (Lines lines = new Lines(0)) {
            lines.sampleInto(sample);
        }
        int width = sample.stream().mapToInt(SheetLine::length).max().orElse(0);
        return sample.stream()
                .map(line -> new SheetLine(
                        line.number(),
                        IntStream.range(0, width).mapToObj(line::cell).toList()))
                .toList();
    }

    /**
     * Gives a name that is merged across several columns, in the header or above it, to each, so that a rule on it
     * holds for all.
     */
    private TableLayout withMergedNames(TableLayout layout) {
        SheetLine written = layout.first();
        SheetLine first = layout.hasHeader() ? spread(written) : written;
        TableLayout named = new TableLayout(
                first,
                layout.hasHeader(),
                layout.unitsLine(),
                layout.above().stream().map(this::spread).toList(),
                merged.stream().anyMatch(range -> beginsGroup(range, written))
                        ? IntStream.range(0, first.cells().size()).boxed().collect(toSet())
                        : layout.grouped());
        return first.equals(written) ? named : named.withTitle(written);
    }

    /** One that comes down from above and ends in the header leaves nothing for a further line to name. */
    private static boolean beginsGroup(CellRangeAddress range, SheetLine header) {
        int row = (int) header.number() - 1;
        return range.containsRow(row) && (range.getLastRow() > row || range.getFirstRow() == row);
    }

    private SheetLine spread(SheetLine line) {
        List<String> cells = new ArrayList<>(line.cells());
        for (CellRangeAddress range : merged) {
            if (range.containsRow((int) line.number() - 1)) {
                for (int i = range.getFirstColumn(); i <= Math.min(range.getLastColumn(), cells.size() - 1); i++) {
                    cells.set(i, line.cell(range.getFirstColumn()));
                }
            }
        }
        return new SheetLine(line.number(), cells, line.numeric());
    }

    /** Puts a name that is merged across several columns, right above the header, before the name of each. */
    private TableLayout withGroupNames(TableLayout layout, List<SheetLine> sample) {
        SheetLine header = layout.first();
        Optional<SheetLine> above = sample.stream()
                .filter(line -> line.number() == header.number() - 1)
                .findFirst();
        if (!layout.hasHeader()
                || above.isEmpty()
                || (above.get().filled().size() == 1 && above.get().indent() <= header.indent())) {
            return layout;
        }
        List<String> labels = new ArrayList<>(header.cells());
        for (CellRangeAddress range : merged) {
            if (range.getFirstRow() == range.getLastRow()
                    && range.getFirstRow() + 1 == above.get().number()) {
                String group = above.get().cell(range.getFirstColumn());
                for (int i = range.getFirstColumn(); i <= Math.min(range.getLastColumn(), labels.size() - 1); i++) {
                    labels.set(i, (group + " " + labels.get(i)).strip());
                }
            }
        }
        return new TableLayout(
                        new SheetLine(header.number(), labels),
                        true,
                        layout.unitsLine(),
                        layout.above(),
                        layout.grouped())
                .withTitle(header);
    }

    private static String text(Cell cell) {
        Object value = cell.getValue();
        if (value instanceof BigDecimal number) {
            return number(cell, number);
        }
        String text = Objects.toString(value, "").strip();
        return ESCAPED.matcher(text)
                .replaceAll(
                        escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    private static String number(Cell cell, BigDecimal number) {
        String format = requireNonNullElse(cell.getDataFormatString(), "");
        if (isMoment(cell)) {
            LocalDateTime moment = cell.asDate();
            if (number.compareTo(BigDecimal.ONE) < 0 && !shown(format).matches("(?i).*[yd].*")) {
                return ISO_LOCAL_TIME.format(moment);
            }
            return (moment.toLocalTime().equals(LocalTime.MIDNIGHT) ? ISO_LOCAL_DATE : ISO_LOCAL_DATE_TIME)
                    .format(moment);
        }
        // A workbook holds doubles, and may spell 1.1 as 1.1000000000000001.
        BigDecimal exact =
                number.scale() == 0 ? number : new BigDecimal(NumberOutput.toString(number.doubleValue(), true));
        String digits = exact.stripTrailingZeros().toPlainString();
        // Postal codes and the like are kept as numbers, and given their zeros by the format.
        return format.matches("00+") && digits.matches("\\d+")
                ? "0".repeat(Math.max(0, format.length() - digits.length())) + digits
                : digits;
    }

    /** A duration is no moment, and stays the number of days that it is stored as. */
    private static boolean isMoment(Cell cell) {
        String format = cell.getDataFormatString();
        if (format == null) {
            // The built-in date formats of East Asian locales are known by number alone.
            int id = requireNonNullElse(cell.getDataFormatId(), 0);
            return (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
        }
        return !ELAPSED.matcher(format).find() && shown(format).matches("(?is).*[ymdhs].*");
    }

    private static String shown(String format) {
        return LITERAL.matcher(format).replaceAll("");
    }

    /** The sheet's rows, with a blank line for each gap between them, and merged cells repeated downwards. */
    private final class Lines implements SheetLine.Cursor {
        private final ReadableWorkbook workbook =
                new ReadableWorkbook(file.path().toFile(), new ReadingOptions(styled, false));
        private final Iterator<Row> rows = workbook.findSheet(name)
                .orElseThrow(WorkbookArchive::damaged)
                .openStream()
                .iterator();
        private final Map<Integer, List<CellRangeAddress>> mergesByRow =
                merged.stream().collect(groupingBy(CellRangeAddress::getFirstRow));
        private final Map<CellRangeAddress, Cell> repeating = new HashMap<>();
        private final int firstColumn;
        private @Nullable SheetLine afterGap;
        private long number;

        Lines(int firstColumn) throws IOException {
            this.firstColumn = firstColumn;
        }

        @Override
        public @Nullable SheetLine next() throws IOException {
            SheetLine line = afterGap;
            afterGap = null;
            if (line != null || !rows.hasNext()) {
                return line;
            }
            Row row = rows.next();
            long before = number;
            number = Math.max(number + 1, row.getRowNum());
            if (number == before + 1) {
                return line(row);
            }
            afterGap = line(row);
            return new SheetLine(number - 1, List.of());
        }

        private SheetLine line(Row row) {
            List<String> cells = new ArrayList<>();
            BitSet numeric = new BitSet();
            for (Cell cell : row) {
                if (cell != null) {
                    put(cell, cells, numeric);
                }
            }
            SheetLine own = new SheetLine(number, cells, numeric);
            repeating.keySet().removeIf(range -> range.getLastRow() + 1 < number);
            if (!own.isBlank()) {
                for (Cell cell : repeating.values()) {
                    put(cell, cells, numeric);
                }
            }
            for (CellRangeAddress range : mergesByRow.getOrDefault((int) number - 1, List.of())) {
                int column = range.getFirstColumn();
                if (!numeric.get(column) || column == firstColumn) {
                    row.getOptionalCell(column).ifPresent(cell -> repeating.put(range, cell));
                }
            }
            return own;
        }

        private static void put(Cell cell, List<String> cells, BitSet numeric) {
            String text = text(cell);
            if (!text.isEmpty()) {
                cells.addAll(Collections.nCopies(Math.max(0, cell.getColumnIndex() + 1 - cells.size()), ""));
                cells.set(cell.getColumnIndex(), text);
                numeric.set(cell.getColumnIndex(), cell.getValue() instanceof BigDecimal && !isMoment(cell));
            }
        }

        @Override
        public void close() throws IOException {
            workbook.close();
        }
    }
}
