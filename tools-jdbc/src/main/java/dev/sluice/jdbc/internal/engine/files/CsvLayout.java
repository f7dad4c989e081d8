package dev.sluice.jdbc.internal.engine.files;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where the table stands in delimited text, as its first lines show.
 *
 * @param first the header, or the first row if there is no header
 * @param titled whether anything but blank lines and Excel's {@code sep=} stands above it
 */
record CsvLayout(char delimiter, CsvLines.Line first, boolean hasHeader, boolean titled) {
    /** Of two that fit alike the earlier wins, since a comma is also part of numbers and sentences. */
    private static final String DELIMITERS = "\t;|,";

    private static final Pattern DECLARED = Pattern.compile("(?i)\"?sep=([^\\r\\n\"])\"?[,;]*\\R");
    private static final Pattern YEAR = Pattern.compile("(?:19|20)\\d\\d");
    private static final int SAMPLE_CHARACTERS = 1 << 18;
    private static final int SAMPLE_LINES = 500;
    private static final int LONGEST_PREAMBLE = 30;

    static CsvLayout of(DataFile file) throws IOException {
        String head = file.head(SAMPLE_CHARACTERS);
        if (head.startsWith("PK\3\4") || head.chars().filter(c -> c == 0).count() * 4 > head.length()) {
            throw new Unreadable("it is not text in UTF-8. Save it as UTF-8, which Excel calls CSV UTF-8.");
        }
        Matcher declared = DECLARED.matcher(head);
        if (declared.lookingAt()) {
            char delimiter = declared.group(1).charAt(0);
            return locate(delimiter, sample("\n" + head.substring(declared.end()), delimiter));
        }
        char best = CsvLines.NO_DELIMITER;
        long bestFit = 0;
        for (int i = 0; i < DELIMITERS.length(); i++) {
            long fit = fit(sample(head, DELIMITERS.charAt(i)));
            if (fit > bestFit) {
                best = DELIMITERS.charAt(i);
                bestFit = fit;
            }
        }
        List<CsvLines.Line> lines = sample(head, best);
        if (bestFit == 0
                && sample(head, ',').stream().anyMatch(line -> line.cells().size() > 1 && line.number() == 1)) {
            return locate(',', sample(head, ','));
        }
        return locate(best, lines);
    }

    /** Returns the lines up to the first that the delimiter cannot explain. */
    private static List<CsvLines.Line> sample(String head, char delimiter) throws IOException {
        List<CsvLines.Line> sample = new ArrayList<>();
        try (CsvLines lines = new CsvLines(new StringReader(head), delimiter)) {
            for (CsvLines.Line line = lines.next(); line != null && sample.size() < SAMPLE_LINES; line = lines.next()) {
                sample.add(line);
            }
            return sample;
        } catch (Unreadable misfit) {
            return sample;
        }
    }

    /** Returns how many lines a delimiter splits alike, or zero if it is rather part of the values of one column. */
    private static long fit(List<CsvLines.Line> lines) {
        int start = 0;
        while (start < lines.size() && lines.get(start).cells().size() == 1) {
            start++;
        }
        List<CsvLines.Line> rest = lines.subList(start, lines.size()).stream()
                .filter(line -> !line.isBlank())
                .toList();
        long split = rest.stream().filter(line -> line.cells().size() > 1).count();
        boolean continuesOneColumn = start > 0
                && !lines.get(start - 1).isBlank()
                && (split < 2
                        || rest.get(0).cells().stream()
                                .anyMatch(cell -> Spelling.isValue(cell)
                                        && !YEAR.matcher(cell).matches()));
        if (continuesOneColumn || (start > 0 && split * 2 < rest.size())) {
            return 0;
        }
        int width = usualWidth(rest);
        return rest.stream().filter(line -> line.cells().size() == width).count();
    }

    private static int usualWidth(List<CsvLines.Line> lines) {
        return lines.stream()
                .filter(line -> line.cells().size() > 1)
                .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(1);
    }

    private static CsvLayout locate(char delimiter, List<CsvLines.Line> lines) throws Unreadable {
        int width = usualWidth(lines);
        boolean titled = false;
        for (int i = 0; i < lines.size(); i++) {
            CsvLines.Line line = lines.get(i);
            if (!line.isBlank() && !isTitle(lines, i, width)) {
                return new CsvLayout(delimiter, line, !isData(line, after(lines, i)), titled);
            }
            titled |= !line.isBlank();
        }
        throw new Unreadable("it is empty, or has no line of column names with its quotes closed.");
    }

    private static boolean isTitle(List<CsvLines.Line> lines, int index, int width) {
        CsvLines.Line line = lines.get(index);
        List<CsvLines.Line> below = lines.subList(index + 1, Math.min(lines.size(), index + LONGEST_PREAMBLE));
        if (line.length() == 1 && below.stream().anyMatch(other -> other.length() > 1)) {
            return true;
        }
        for (int i = index + 1; i <= index + below.size(); i++) {
            CsvLines.Line other = lines.get(i);
            boolean apart = lines.get(i - 1).isBlank();
            boolean headsValues = after(lines, i).cells().stream().anyMatch(Spelling::isValue);
            boolean outranks = other.filled() > line.filled()
                    ? apart
                            || headsValues
                            || (line.cells().size() < width
                                    && line.cells().get(0).matches("#.*|.*:"))
                    : other.filled() == line.filled() && apart && headsValues;
            if (outranks && isNames(other) && other.length() <= width) {
                return true;
            }
            if (other.filled() > Math.max(2, line.filled()) || (other.filled() == width && width > 2)) {
                return false;
            }
        }
        return false;
    }

    /** Tells whether a line could be a header: a name in every cell. */
    private static boolean isNames(CsvLines.Line line) {
        return line.filled() == line.length()
                && line.cells().subList(0, line.length()).stream()
                        .noneMatch(cell -> Spelling.isValue(cell) || Spelling.isMissing(cell));
    }

    /** Tells whether a line has a number or date wherever the next has one. Years alone may be the names of columns. */
    private static boolean isData(CsvLines.Line line, CsvLines.Line next) {
        boolean evidence = false;
        for (int i = 0; i < Math.min(line.cells().size(), next.cells().size()); i++) {
            String own = line.cells().get(i);
            String below = next.cells().get(i);
            if (Spelling.isValue(below)) {
                if (!Spelling.isValue(own) || Spelling.isDate(own) != Spelling.isDate(below)) {
                    return false;
                }
                evidence |= !YEAR.matcher(own).matches() || (YEAR.matcher(below).matches() && i == 0);
            }
        }
        return evidence;
    }

    private static CsvLines.Line after(List<CsvLines.Line> lines, int index) {
        return lines.stream()
                .skip(index + 1L)
                .filter(line -> !line.isBlank())
                .findFirst()
                .orElse(new CsvLines.Line(0, List.of()));
    }
}
