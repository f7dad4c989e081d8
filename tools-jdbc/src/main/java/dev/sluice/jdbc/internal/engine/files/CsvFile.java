package dev.sluice.jdbc.internal.engine.files;

import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.engine.duckdb.DuckDbSyntax;
import dev.sluice.jdbc.internal.engine.files.CsvLines.Quoting;
import dev.sluice.jdbc.internal.engine.files.RawTable.CellKind;
import dev.sluice.jdbc.internal.engine.files.RawTable.RawColumn;
import dev.sluice.jdbc.internal.engine.files.RowExtractor.Widths;
import dev.sluice.jdbc.internal.sql.Syntax;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Delimited text: finds its separator and its way of quoting. */
final class CsvFile {
    /** The name of a first column for which the header has none. */
    static final String ROW_NAME = "row_name";

    /** Of two that fit alike the earlier wins, since a comma is also part of numbers and sentences. */
    private static final String DELIMITERS = "\t;|,";

    private static final Pattern DECLARED = Pattern.compile("(?i)\"?sep=([^\\r\\n\"])\"?[,;]*\\R");
    private static final Pattern SEPARATING_COMMA = Pattern.compile(",[^ ]|, \"");
    private static final Syntax SQL = DuckDbSyntax.INSTANCE;
    private static final int HEAD_BYTES = 1 << 18;

    private final DataFile file;
    private final String head;
    private final char delimiter;

    CsvFile(DataFile file) throws IOException {
        this.file = file;
        String text = file.head(HEAD_BYTES);
        if (text.startsWith("PK\3\4")) {
            throw new UnreadableFile(
                    "it is a workbook or an archive, not text. End its name in .xlsx if it is a workbook.");
        }
        if (text.chars().filter(c -> c == 0).count() * 4 > text.length()) {
            throw new UnreadableFile(
                    "it is not text, or is UTF-16 with no byte-order mark. If so, set encoding=UTF-16LE.");
        }
        Matcher declared = DECLARED.matcher(text);
        this.head = declared.lookingAt() ? "\n" + text.substring(declared.end()) : text;
        this.delimiter = declared.lookingAt() ? declared.group(1).charAt(0) : likeliestDelimiter();
    }

    /** Stages the rows, in the first way of quoting that explains all the text. */
    void stage(StagingWriter staging) throws IOException {
        Charset encoding = file.encoding(Long.MAX_VALUE);
        try {
            stage(staging, encoding, Quoting.DOUBLED);
        } catch (CsvLines.BadQuote badQuote) {
            for (Quoting quoting :
                    delimiter == '\t' ? List.of(Quoting.NONE, Quoting.BACKSLASH) : List.of(Quoting.BACKSLASH)) {
                try {
                    stage(staging, encoding, quoting);
                    return;
                } catch (UnreadableFile misfit) {
                    badQuote.addSuppressed(misfit);
                }
            }
            throw badQuote;
        }
    }

    private void stage(StagingWriter staging, Charset encoding, Quoting quoting) throws IOException {
        RowExtractor.Opener lines = () -> new CsvLines(file.text(encoding), delimiter, quoting);
        Widths widths = quoting == Quoting.NONE ? Widths.EXACT : Widths.AT_MOST;
        new RowExtractor(file, layout(quoting), lines, widths).stage(staging);
        staging.noteEncoding(encoding);
        staging.noteDelimiter(delimiter);
    }

    /**
     * Returns the cells as DuckDB reads them from the file itself, which is several times faster, if the file is large
     * and its start needs nothing of ours. {@link RawTable#irregular} tells whether the rest does.
     */
    Optional<RawTable> inPlace() throws IOException {
        if (Files.size(file.path()) <= HEAD_BYTES
                || !DataFile.isUtf8(file.encoding(HEAD_BYTES))
                || delimiter == CsvLines.NO_DELIMITER
                || sample(delimiter, Quoting.DOUBLED).size() < 2) {
            return Optional.empty();
        }
        TableLayout layout = layout(Quoting.DOUBLED);
        if (layout.first().number() != 1
                || !layout.hasHeader()
                || layout.unitsLine() > 0
                || !layout.above().isEmpty()
                || IntStream.range(0, layout.labels().size()).anyMatch(layout.namedBelow())) {
            return Optional.empty();
        }
        List<RawColumn> columns = new ArrayList<>();
        for (String label : layout.labels()) {
            columns.add(new RawColumn("c" + columns.size(), label, Set.of(CellKind.TEXT)));
        }
        String from = """
                (SELECT 0 AS line, * FROM read_csv(%s, columns = {%s}, delim = %s, quote = '"', escape = '"', comment = '',
                    compression = '%s', header = true, auto_detect = false, strict_mode = true, hive_partitioning = false))""".formatted(
                DataFile.literal(file.path()),
                columns.stream().map(column -> column.name() + ": 'VARCHAR'").collect(joining(", ")),
                SQL.literal(String.valueOf(delimiter)),
                file.gzipped() ? "gzip" : "none");
        return Optional.of(new RawTable(from, columns, delimiter, List.of(), irregular(columns, layout.first())));
    }

    /** Returns a condition that holds for each row that needs a {@link RowExtractor}. */
    private static String irregular(List<RawColumn> columns, SheetLine header) {
        String row = columns.stream().map(RawColumn::name).collect(joining(", ", "concat_ws(chr(31), ", ")"));
        String name = header.filled().stream().map(Pattern::quote).collect(joining("|", "(?i:", ")"));
        String patterns = String.join(
                "|",
                "^[^\\x1f]*$", // an empty row, or a remark
                "(?:^|\\x1f)(?:\\s|=\")|\\s(?:\\x1f|$)", // spaces around a value, or a text formula
                "\\t[^\\x1f]*[\\r\\n]|[\\r\\n][^\\x1f]*\\t", // rows within a value
                "(?:^|\\x1f)" + name + "\\x1f(?s:.*\\x1f)?" + name + "(?:\\x1f|$)", // the header, in any order
                "(?:^|\\x1f)" + TotalRows.LABEL + "(?:\\x1f|$)");
        String repeatsHeader =
                "coalesce(c0, '') = " + SQL.literal(header.cell(0)) + " AND c1 = " + SQL.literal(header.cell(1));
        return ValueFormat.matches(row, patterns) + " OR " + repeatsHeader;
    }

    private TableLayout layout(Quoting quoting) throws IOException {
        List<SheetLine> lines = sample(delimiter, quoting);
        if (lines.isEmpty() && !head.isBlank()) {
            throw new CsvLines.BadQuote(1);
        }
        List<SheetLine> named = withRowNames(lines);
        TableLayout layout = TableLayout.find(named, file.options());
        // If that guess is wrong, each column lies under its name as it was written, whose rules must then hold too.
        return named.equals(lines)
                ? layout
                : layout.withTitle(new SheetLine(0, lines.get(0).cells()));
    }

    /** R writes each row's name first, and leaves that column out of the header. */
    private List<SheetLine> withRowNames(List<SheetLine> lines) {
        List<SheetLine> rows =
                lines.stream().skip(1).filter(line -> !line.isBlank()).toList();
        boolean named = !rows.isEmpty()
                && lines.get(0).length() > 1
                && (delimiter == '\t' || head.lines().limit(2).allMatch(line -> line.startsWith("\"")))
                && rows.stream()
                        .allMatch(row ->
                                row.cells().size() == lines.get(0).cells().size() + 1)
                && rows.stream().anyMatch(row -> row.length() == row.cells().size())
                && rows.get(0).cells().stream().skip(1).anyMatch(ValueFormat::isValue)
                && rows.stream().map(row -> row.cell(0)).distinct().count() == rows.size();
        if (!named) {
            return lines;
        }
        SheetLine header = new SheetLine(
                1,
                Stream.concat(Stream.of(ROW_NAME), lines.get(0).cells().stream())
                        .toList());
        return Stream.concat(Stream.of(header), rows.stream()).toList();
    }

    private char likeliestDelimiter() throws IOException {
        char best = CsvLines.NO_DELIMITER;
        long bestFit = 0;
        for (int i = 0; i < DELIMITERS.length(); i++) {
            char candidate = DELIMITERS.charAt(i);
            for (Quoting quoting : List.of(Quoting.DOUBLED, candidate == '\t' ? Quoting.NONE : Quoting.BACKSLASH)) {
                long fit = fit(fromHeader(sample(candidate, quoting)), candidate);
                if (fit > bestFit) {
                    best = candidate;
                    bestFit = fit;
                }
            }
        }
        List<SheetLine> byCommas = sample(',', Quoting.DOUBLED);
        return bestFit == 0 && !byCommas.isEmpty() && byCommas.get(0).cells().size() > 1 ? ',' : best;
    }

    /** Returns the lines from the header on, if the operator named its line. One that does not split leaves none. */
    private List<SheetLine> fromHeader(List<SheetLine> lines) {
        int header = file.options().headerLine();
        List<SheetLine> rest =
                lines.stream().filter(line -> line.number() >= header).toList();
        return header > 0 && !rest.isEmpty() && rest.get(0).cells().size() == 1 ? List.of() : rest;
    }

    /** Returns the first lines, up to one that is not quoted that way. */
    private List<SheetLine> sample(char delimiter, Quoting quoting) throws IOException {
        List<SheetLine> sample = new ArrayList<>();
        // The last line of a head that is not the whole file is cut short.
        String whole = head.length() < HEAD_BYTES / 4
                ? head
                : head.substring(0, Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r')) + 1);
        try (CsvLines lines = new CsvLines(new StringReader(whole.isEmpty() ? head : whole), delimiter, quoting)) {
            lines.sampleInto(sample);
        } catch (UnreadableFile misfit) {
            // The lines before it are the sample.
        }
        return sample;
    }

    /** Returns how many lines a delimiter splits alike, or zero if it is rather part of the values of one column. */
    private long fit(List<SheetLine> lines, char delimiter) {
        int start =
                (int) lines.stream().takeWhile(line -> line.cells().size() == 1).count();
        List<SheetLine> rest =
                lines.stream().skip(start).filter(line -> !line.isBlank()).toList();
        long split = rest.stream().filter(line -> line.cells().size() > 1).count();
        boolean continuesOneColumn = start > 0
                && !lines.get(start - 1).isBlank()
                && (split < 2 || (delimiter == ',' && isProse(lines, start)));
        if (continuesOneColumn || (start > 0 && split * 2 < rest.size())) {
            return 0;
        }
        int width = TableLayout.usualWidth(rest);
        return rest.stream().filter(line -> line.cells().size() == width).count();
    }

    /** Tells whether the commas from a line on are those of numbers or of sentences, below a column's name. */
    private boolean isProse(List<SheetLine> lines, int start) {
        return (start == 1
                        && !SEPARATING_COMMA.matcher(head).find()
                        && lines.get(0).cell(0).matches("\\S+(?: \\S+)?"))
                || lines.get(start).cells().stream()
                        .anyMatch(cell ->
                                ValueFormat.isValue(cell) && !ValueFormat.isYear(cell) && !ValueFormat.isDate(cell));
    }
}
