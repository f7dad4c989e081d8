package dev.sluice.jdbc.internal.engine.files;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Delimited text. Every line that is not blank becomes a row, or is named in a note, or fails the file. */
final class CsvSheet implements Sheet {
    private static final Pattern TOTAL =
            Pattern.compile("(?iu)(?:grand )?(?:totals?|totale|totaal|sum|summe|gesamt|合计|合計):?");
    private static final Pattern REMARK = Pattern.compile("(?s)#.*|```.*|\\(\\d+ rows?.*\\)|\\x1A");

    /** How Excel is told to keep leading zeros. */
    private static final Pattern TEXT_FORMULA = Pattern.compile("=\"([^\"]*)\"");

    private final DataFile file;
    private final CsvLayout layout;
    private final int width;
    private final Map<String, Set<Long>> linesByNote = new LinkedHashMap<>();

    CsvSheet(DataFile file) throws IOException {
        this.file = file;
        this.layout = CsvLayout.of(file);
        this.width = layout.first().cells().size();
    }

    @Override
    public long read(long mostRows, Visitor visitor) throws IOException, SQLException {
        long rows = 0;
        try (CsvLines lines = new CsvLines(file.text(), layout.delimiter())) {
            CsvLines.Line row = nextRow(lines);
            while (row != null && rows < mostRows) {
                CsvLines.Line following = nextRow(lines);
                if (following != null || !isTotals(row, rows)) {
                    visitor.visit(row.number(), cells(row));
                    rows++;
                }
                row = following;
            }
        }
        return rows;
    }

    private CsvLines.@Nullable Line nextRow(CsvLines lines) throws IOException {
        long firstRow = layout.first().number() + (layout.hasHeader() ? 1 : 0);
        boolean apart = false;
        for (CsvLines.Line line = lines.next(); line != null; line = lines.next()) {
            if (line.number() >= firstRow && !line.isBlank() && isRow(line, apart)) {
                return line;
            }
            apart |= line.isBlank() && line.number() >= firstRow;
        }
        return null;
    }

    private boolean isRow(CsvLines.Line line, boolean apart) throws Unreadable {
        List<String> cells = line.cells();
        if (line.length() > width) {
            throw new Unreadable("a row has " + line.length() + " values for " + width + " columns (line "
                    + line.number() + "). Put quotes around values that hold the separator.");
        }
        if (width > 1
                && cells.size() == 1
                && (apart || REMARK.matcher(cells.get(0)).matches())) {
            note("A remark was left out", line);
            return false;
        }
        if (width > 1 && layout.hasHeader() && cells.equals(layout.first().cells())) {
            note("A repeated header was left out", line);
            return false;
        }
        if (cells.size() < layout.first().length()) {
            note("A row has too few values, so its last columns are null", line);
        }
        return true;
    }

    /** A last row that is called a total is left out only if it really adds up the others. */
    private boolean isTotals(CsvLines.Line last, long rowsAbove) throws IOException, SQLException {
        if (rowsAbove == 0
                || last.cells().stream().noneMatch(cell -> TOTAL.matcher(cell).matches())) {
            return false;
        }
        Totals totals = new Totals(last.cells());
        read(rowsAbove, (line, cells) -> totals.subtract(cells));
        note(
                totals.addUp()
                        ? "A last row of totals was left out"
                        : "The last row was kept, though it may hold totals",
                last);
        return totals.addUp();
    }

    private List<@Nullable Object> cells(CsvLines.Line line) {
        List<@Nullable Object> cells = new ArrayList<>(width);
        for (String cell : line.cells().subList(0, line.length())) {
            Matcher formula = cell.startsWith("=\"") ? TEXT_FORMULA.matcher(cell) : null;
            cells.add(cell.isEmpty() ? null : formula != null && formula.matches() ? formula.group(1) : cell);
        }
        return cells;
    }

    private void note(String what, CsvLines.Line line) {
        Set<Long> lines = linesByNote.computeIfAbsent(what, added -> new TreeSet<>());
        if (lines.size() < 4) {
            lines.add(line.number());
        }
    }

    @Override
    public List<String> labels() {
        return IntStream.range(0, width)
                .mapToObj(i -> layout.hasHeader()
                        ? layout.first().cells().get(i).replaceAll("^\\h+|\\h+$", "")
                        : "column" + (i + 1))
                .toList();
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (layout.titled()) {
            notes.add("What stands above the table's start (line "
                    + layout.first().number() + ") was left out as a title.");
        }
        if (!layout.hasHeader()) {
            notes.add("The first row looks like data, so the columns are numbered.");
        }
        linesByNote.forEach((what, lines) -> notes.add(what + " (line "
                + lines.stream().limit(3).map(String::valueOf).collect(joining(", "))
                + (lines.size() > 3 ? " and more)." : ").")));
        return notes;
    }

    @Override
    public boolean isTyped() {
        return false;
    }

    /** A file keeps to one decimal sign. Where no column shows which, it is a point unless semicolons hint otherwise. */
    @Override
    public Set<Spelling> habits(List<Survey> columns) {
        Set<Spelling> shown = EnumSet.noneOf(Spelling.class);
        columns.forEach(column -> column.onlySpelling().ifPresent(shown::add));
        if (!shown.contains(Spelling.DECIMAL_COMMA)
                && layout.delimiter() != ';'
                && columns.stream().noneMatch(Survey::hasDoubtfulCommas)) {
            shown.add(Spelling.DECIMAL_POINT);
        }
        return shown;
    }
}
