package dev.sluice.jdbc.internal.engine.files;

import static java.util.Objects.requireNonNull;

import dev.sluice.result.JsonText;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Learns from every value of one column which spellings fit them all. A column that fits none, or two, stays text. */
final class Survey {
    private static final int SAMPLE = 1_000;
    private static final Pattern CODE = Pattern.compile("[0+][\\d -]+");

    /** Such a number would lose digits as a struct's double. Text that only looks like one costs just the struct. */
    private static final Pattern LONG_NUMBER = Pattern.compile("[:,\\[]-?(?:[\\d.]{16}|[\\d.]+[eE]|NaN|Inf)");

    private final boolean typed;
    private final Map<Spelling, Extent> fitting = new EnumMap<>(Spelling.class);
    private long values;
    private long texts;
    private long nested;
    private long valueLike;
    private long misfitLine;
    private boolean misfitIsCode;
    private boolean missing;
    private boolean commas;
    private boolean readingsDiffer;
    private boolean longNumbers;

    /** In a typed format, only what is not in quotes can be a number or a boolean. */
    Survey(boolean typed) {
        this.typed = typed;
        Stream.of(Spelling.values()).forEach(spelling -> fitting.put(spelling, new Extent()));
    }

    void see(@Nullable Object cell, long line) {
        if (cell == null) {
            return;
        }
        if (cell instanceof JsonText json) {
            seeLiteral(json.text());
        } else if (!typed && Spelling.isMissing((String) cell)) {
            missing = true;
            return;
        } else {
            seeText((String) cell, line);
        }
        values++;
    }

    private void seeLiteral(String json) {
        if (json.startsWith("{") || json.startsWith("[")) {
            nested++;
            longNumbers = longNumbers || LONG_NUMBER.matcher(json).find();
            fitting.clear();
        } else {
            Object value = Storage.literal(json);
            fitting.keySet().retainAll(Set.of(value instanceof Boolean ? Spelling.BOOLEAN : Spelling.DECIMAL_POINT));
            fitting.values().forEach(extent -> extent.add(value));
        }
    }

    private void seeText(String cell, long line) {
        if (texts++ == 0 && typed) {
            fitting.keySet().retainAll(Spelling.DATES);
        }
        if (values < SAMPLE && (typed ? Spelling.isDate(cell) : Spelling.isValue(cell))) {
            valueLike++;
        }
        if (fitting.isEmpty()) {
            return;
        }
        commas = commas || cell.contains(",");
        Object earlier = null;
        for (Iterator<Map.Entry<Spelling, Extent>> each = fitting.entrySet().iterator(); each.hasNext(); ) {
            Map.Entry<Spelling, Extent> spelling = each.next();
            Object value = spelling.getKey().read(cell);
            if (value == null || !spelling.getValue().add(value)) {
                each.remove();
            } else {
                readingsDiffer |= earlier != null && !earlier.equals(value);
                earlier = value;
            }
        }
        misfitLine = line;
        misfitIsCode = fitting.isEmpty() && CODE.matcher(cell).matches();
    }

    boolean isEmpty() {
        return values == 0 && !missing;
    }

    /** Tells whether every value is a JSON object or array that a struct or list could hold. */
    boolean isStructured() {
        return nested > 0 && nested == values && !longNumbers;
    }

    /** Returns the spelling, if the values rule out every other. Points alone may be those of addresses or versions. */
    Optional<Spelling> onlySpelling() {
        return fitting.keySet().stream()
                .filter(spelling -> fitting.size() == 1 && (commas || spelling != Spelling.DECIMAL_COMMA))
                .findFirst();
    }

    /** Tells whether commas here could mark either thousands or decimals. */
    boolean hasDoubtfulCommas() {
        return commas && fitting.containsKey(Spelling.DECIMAL_POINT) && fitting.containsKey(Spelling.DECIMAL_COMMA);
    }

    /** Decides how the column is stored, given what the file's other columns show. */
    Storage conclude(Set<Spelling> habits) {
        if (values == 0) {
            return Storage.text("");
        }
        if (fitting.isEmpty()) {
            return unfit();
        }
        List<Spelling> left = fitting.keySet().stream()
                .filter(spelling -> fitting.size() == 1
                        ? onlySpelling().isPresent() || habits.contains(spelling)
                        : !readingsDiffer || habits.contains(spelling))
                .toList();
        if (left.isEmpty() || (left.size() > 1 && readingsDiffer)) {
            return Storage.text(
                    fitting.containsKey(Spelling.DAY_FIRST)
                            ? "Text, as it is ambiguous whether the day or the month comes first. Read it with strptime."
                            : "Text, as it is ambiguous whether its points or commas mark thousands or decimals.");
        }
        return requireNonNull(fitting.get(left.get(0)))
                .storage(left.get(0), missing ? "Words for no value, such as N/A, were read as null." : "");
    }

    private Storage unfit() {
        if (texts < values) {
            return Storage.json(nested == values ? "" : "JSON, as its values are of several types.");
        }
        return Storage.text(
                valueLike * 2 >= Math.min(values, SAMPLE) && !misfitIsCode
                        ? "Text, as a value is not a plain number or date in one form with the rest (line " + misfitLine
                                + ")."
                        : "");
    }
}
