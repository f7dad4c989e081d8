package dev.sluice.jdbc.internal.engine.files;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where the table starts in a sheet, as its first lines show.
 *
 * @param first the header, or the first row if there is no header
 * @param unitsLine the number of a line of units right below the header, or zero
 * @param above the lines above it that are not blank
 * @param grouped the places of the columns whose name in the header may be that of a group
 */
record TableLayout(SheetLine first, boolean hasHeader, long unitsLine, List<SheetLine> above, Set<Integer> grouped) {

    private static final int LONGEST_PREAMBLE = 30;
    private static final Pattern UNIT =
            Pattern.compile(ValueFormat.Patterns.UNIT + "|[(\\[]\\D{1,12}[)\\]]|°[CF]?|[kmc]?[gm]|m?s|m?l|pcs");

    /** Returns this layout with one more line above, so that a rule on a name there holds for the column beneath it. */
    TableLayout withTitle(SheetLine title) {
        return new TableLayout(
                first,
                hasHeader,
                unitsLine,
                Stream.concat(above.stream(), Stream.of(title)).toList(),
                grouped);
    }

    /** Returns the places of the columns whose real names may stand in a further line of the header, read as a row. */
    IntPredicate namedBelow() {
        Map<String, Integer> uses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        IntStream.range(0, first.length()).forEach(i -> uses.merge(first.label(i), 1, Integer::sum));
        return place -> {
            String label = first.label(place);
            return hasHeader && (grouped.contains(place) || label.isEmpty() || uses.getOrDefault(label, 0) > 1);
        };
    }

    /** Returns the header as it stands in the file, before any group's name was put in. */
    SheetLine asWritten() {
        return above.stream()
                .filter(line -> line.number() == first.number())
                .findFirst()
                .orElse(first);
    }

    /** How a cell of the first line compares with the numbers or dates below it. */
    private enum Resemblance {
        ALIKE,
        /** A number too, but a year among other numbers, or whole among fractions. */
        UNUSUAL,
        /** A date above numbers, or a number above dates. */
        OTHER_KIND,
        NAME
    }

    /** @throws Unreadable if there is no table, or it could start in two ways */
    static TableLayout find(List<SheetLine> lines, ReadOptions options) throws UnreadableFile {
        int headerLine = options.headerLine();
        List<SheetLine> above = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            SheetLine line = lines.get(i);
            if (line.isBlank()) {
                continue;
            }
            if (headerLine > 0 ? line.number() >= headerLine : !isTitle(lines, i)) {
                boolean hasHeader = options.has("header")
                        ? !options.is("header", "false")
                        : isHeader(line, lines.subList(i + 1, lines.size()));
                return new TableLayout(
                        line, hasHeader, hasHeader ? unitsLine(lines, i) : 0, above, groupStarts(lines, i));
            }
            if (!options.has("header") && above.isEmpty()) {
                requireNotOneColumn(lines, i);
            }
            above.add(line);
        }
        throw new UnreadableFile("it is empty.");
    }

    boolean titled() {
        return above.stream().anyMatch(line -> line.number() > 0 && line.number() < first.number());
    }

    List<String> labels() {
        return IntStream.range(0, first.cells().size())
                .mapToObj(i -> hasHeader ? first.label(i) : "")
                .toList();
    }

    /** Returns the commonest number of cells among lines that have several. */
    static int usualWidth(List<SheetLine> lines) {
        return lines.stream()
                .filter(line -> line.cells().size() > 1)
                .collect(groupingBy(line -> line.cells().size(), counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(1);
    }

    /** Tells whether a line stands above the table: it is a lone value, or a likelier header follows it. */
    private static boolean isTitle(List<SheetLine> lines, int index) {
        SheetLine line = lines.get(index);
        int filled = line.filled().size();
        int width = usualWidth(lines);
        List<SheetLine> below = lines.subList(index + 1, Math.min(lines.size(), index + LONGEST_PREAMBLE));
        Optional<SheetLine> wider =
                below.stream().filter(other -> other.filled().size() > 1).findFirst();
        // A lone name to the right of its rows' first cells heads a table whose index column has none.
        if (filled == 1
                && wider.isPresent()
                && (line.indent() <= wider.get().indent()
                        || wider.get().filled().size() > 2
                        || below.get(0).isBlank())) {
            return true;
        }
        for (int i = index + 1; i <= index + below.size(); i++) {
            SheetLine other = lines.get(i);
            int otherFilled = other.filled().size();
            boolean apart = lines.get(i - 1).isBlank();
            boolean headsValues = headsValues(lines, i);
            boolean outranks = otherFilled > filled
                    ? apart
                            || headsValues
                            || (line.cells().size() < width && line.cell(0).matches("#.*|.*:"))
                    : otherFilled == filled && apart && headsValues;
            if (outranks && isNames(other) && other.length() <= width) {
                return true;
            }
            if (otherFilled > Math.max(2, filled) || (otherFilled == width && width > 2)) {
                return false;
            }
        }
        return false;
    }

    /** Refuses a short line right above words with separators, which may as well name one column that holds them. */
    private static void requireNotOneColumn(List<SheetLine> lines, int index) throws UnreadableFile {
        SheetLine line = lines.get(index);
        SheetLine next = lines.get(index + 1);
        if (line.cells().size() == 1
                && line.cell(0).matches("[\\p{L}_]+(?: [\\p{L}_]+)?")
                && next.filled().size() > 1
                && !(isNames(next) && headsValues(lines, index + 1))) {
            throw new UnreadableFile(
                    "its first line is either the header of one column, or a title above several (line "
                            + line.number() + "). Set header=" + line.number() + " for the first, or header="
                            + next.number()
                            + " for the second.");
        }
    }

    /** Saved as text, a merged name stands over its first column, and nothing over the next, which has a name below. */
    private static Set<Integer> groupStarts(List<SheetLine> lines, int header) {
        SheetLine names = lines.get(header);
        return lines.stream()
                .skip(header + 1L)
                .filter(line -> !line.isBlank())
                .limit(1)
                .flatMap(next -> IntStream.range(0, next.length())
                        .filter(i ->
                                names.cell(i + 1).isEmpty() && !next.cell(i + 1).isEmpty())
                        .boxed())
                .collect(toSet());
    }

    /** A line of units has nothing but units, and those only above figures. It is not a row with its figures left out. */
    private static long unitsLine(List<SheetLine> lines, int header) {
        if (header + 2 >= lines.size()) {
            return 0;
        }
        SheetLine line = lines.get(header + 1);
        SheetLine row = lines.get(header + 2);
        boolean aboveFigures = IntStream.range(0, line.length())
                .allMatch(i -> line.cell(i).isEmpty()
                        || (UNIT.matcher(line.cell(i)).matches() && ValueFormat.isValue(row.cell(i))));
        return aboveFigures && !line.isBlank() && row.filled().size() > 1 ? line.number() : 0;
    }

    /** Tells whether the next line that is not blank has a number or a date. */
    private static boolean headsValues(List<SheetLine> lines, int index) {
        return lines.stream()
                .skip(index + 1L)
                .filter(line -> !line.isBlank())
                .limit(1)
                .anyMatch(line -> line.cells().stream().anyMatch(ValueFormat::isValue));
    }

    /** Tells whether a line could be a header: a name in every cell from its first to its last. */
    private static boolean isNames(SheetLine line) {
        return line.filled().size() == line.length() - line.indent()
                && line.filled().stream().noneMatch(cell -> ValueFormat.isValue(cell) || ValueFormat.isMissing(cell));
    }

    /** The first line is the header, unless its numbers and dates look just like those below it. */
    private static boolean isHeader(SheetLine line, List<SheetLine> below) throws UnreadableFile {
        Set<Resemblance> seen = EnumSet.noneOf(Resemblance.class);
        for (int i = 0; i < line.cells().size(); i++) {
            int column = i;
            List<String> cells = below.stream()
                    .map(row -> row.cell(column))
                    .filter(cell -> !cell.isEmpty() && !ValueFormat.isMissing(cell))
                    .toList();
            List<String> values = cells.stream().filter(ValueFormat::isValue).toList();
            if (values.size() * 2 > cells.size() && !line.cell(i).isEmpty() && !ValueFormat.isMissing(line.cell(i))) {
                seen.add(resemblance(line.cell(i), values));
            }
        }
        if (seen.isEmpty() || seen.contains(Resemblance.NAME) || seen.equals(Set.of(Resemblance.OTHER_KIND))) {
            return true;
        }
        List<String> figures =
                line.filled().stream().filter(ValueFormat::isValue).toList();
        boolean counts = countsUp(figures)
                && below.stream()
                        .filter(row -> !row.isBlank())
                        .anyMatch(row -> !countsUp(row.filled().stream()
                                .filter(ValueFormat::isValue)
                                .toList()));
        if (!seen.contains(Resemblance.ALIKE)
                && (counts || (countsUp(figures) && ValueFormat.isYear(figures.get(0))))) {
            return true;
        }
        if (seen.contains(Resemblance.ALIKE)
                && !seen.contains(Resemblance.OTHER_KIND)
                && !(counts && (figures.size() > 2 || ValueFormat.isYear(figures.get(0))))) {
            return false;
        }
        throw new UnreadableFile("its first row has figures that could be either the names of columns or data (line "
                + line.number() + "). Set header=true or header=false.");
    }

    private static Resemblance resemblance(String cell, List<String> values) {
        if (!ValueFormat.isValue(cell)) {
            return Resemblance.NAME;
        }
        if (values.stream().noneMatch(value -> ValueFormat.isDate(value) == ValueFormat.isDate(cell))) {
            return Resemblance.OTHER_KIND;
        }
        Predicate<String> isWhole = figure -> figure.matches("-?\\d+");
        return values.stream()
                        .anyMatch(value -> isWhole.test(value) == isWhole.test(cell)
                                && (!ValueFormat.isYear(cell) || ValueFormat.isYear(value)))
                ? Resemblance.ALIKE
                : Resemblance.UNUSUAL;
    }

    /** Tells whether figures step evenly, as years, rounds or sizes do in a header. */
    private static boolean countsUp(List<String> figures) {
        if (figures.size() < 2 || !figures.stream().allMatch(figure -> figure.matches("\\d{1,9}"))) {
            return false;
        }
        int[] numbers = figures.stream().mapToInt(Integer::parseInt).toArray();
        int step = numbers[1] - numbers[0];
        return (Math.abs(step) == 1 || (step > 0 && numbers.length > 2))
                && IntStream.range(1, numbers.length).allMatch(i -> numbers[i] - numbers[i - 1] == step);
    }
}
