package dev.sluice.jdbc.internal.engine.files;

import static dev.sluice.jdbc.internal.engine.files.ValueFormat.BOOLEAN;
import static dev.sluice.jdbc.internal.engine.files.ValueFormat.DAY_FIRST;
import static dev.sluice.jdbc.internal.engine.files.ValueFormat.DECIMAL_COMMA;
import static dev.sluice.jdbc.internal.engine.files.ValueFormat.DECIMAL_POINT;
import static dev.sluice.jdbc.internal.engine.files.ValueFormat.MONTH_FIRST;
import static dev.sluice.jdbc.internal.engine.files.ValueFormat.TIME_OF_DAY;
import static dev.sluice.jdbc.internal.engine.files.ValueFormat.matches;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.engine.duckdb.Digits;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDbSyntax;
import dev.sluice.jdbc.internal.engine.files.ImportDatabase.Measures;
import dev.sluice.jdbc.internal.engine.files.RawTable.CellKind;
import dev.sluice.jdbc.internal.engine.files.RawTable.RawColumn;
import dev.sluice.jdbc.internal.engine.files.ValueFormat.Patterns;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/**
 * Chooses the type of one column whose values are not all plain. It looks at every value, and at no other column. A
 * column that could be read in two ways is refused. One of numbers or dates that no type holds whole stays text, which
 * {@link FileRemarks} keeps from being sorted.
 */
final class ColumnAnalyzer {
    /** The table that holds the column. */
    static final String TABLE = "temp.main.cells";

    /** A number with no more digits than this was most likely printed from a double. */
    private static final int DOUBLE_DIGITS = 17;

    private static final String NAMED_MONTHS =
            "'%Y %m %d', '%d %b %y', '%d %B %y', '%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y'";

    /** Such as 12a, C5363, A/5 21171, 99501-1234, (555) 123-4567 or 1.2.10. */
    private static final String CODE =
            "^(?:\\d+[A-Za-z]\\w*|[A-Z][^a-z]*\\d[^a-z]*|[(\\d]\\d*\\)? ?\\d*-[\\d -]+|\\d+(?:\\.\\d+){2,})$";

    private final ImportDatabase database;
    private final RawColumn column;
    private final ReadOptions options;
    private final char delimiter;

    /** The SQL for a cell's text, which is null for the words that stand for no value. */
    private final String value;

    /** A FROM item with {@code line}, the text as {@code cell}, and the {@link #value} as {@code v}. */
    private final String values;

    ColumnAnalyzer(ImportDatabase database, RawColumn column, ReadOptions options, char delimiter) {
        this.database = database;
        this.column = column;
        this.options = options;
        this.delimiter = delimiter;
        String missing =
                ValueFormat.MISSING.stream().map(ColumnAnalyzer::literal).collect(joining(", "));
        this.value = column.has(CellKind.TEXT)
                ? "(CASE WHEN %1$s NOT IN (%2$s) THEN %1$s END)".formatted(column.text(), missing)
                : column.text();
        this.values = "(SELECT line, " + column.text() + " AS cell, " + value + " AS v FROM " + TABLE + ")";
    }

    Conversion analyze(Set<ValueFormat> candidates) throws SQLException {
        String firstMisfits = candidates.stream()
                .map(format -> "min(line) FILTER (NOT (" + fits(format) + ")) AS " + format.name())
                .collect(joining(", "));
        Measures found = database.measure("count(v) AS filled, count(cell) AS cells, " + firstMisfits, values);
        if (found.get("filled") == 0) {
            return text();
        }
        Set<ValueFormat> fitting = EnumSet.copyOf(candidates);
        fitting.removeIf(format -> found.has(format.name()));
        String note =
                found.get("filled") < found.get("cells") ? "Words for no value, such as N/A, were read as null. " : "";
        if (fitting.contains(BOOLEAN) || fitting.contains(TIME_OF_DAY)) {
            return Conversion.cast(value, fitting.contains(BOOLEAN) ? "BOOLEAN" : "TIME", note);
        } else if (fitting.contains(DECIMAL_POINT) || fitting.contains(DECIMAL_COMMA)) {
            return numbers(fitting, note);
        } else if (!fitting.isEmpty()) {
            return moments(fitting, note);
        }
        return mixed(candidates.stream()
                .mapToLong(format -> found.get(format.name()))
                .max()
                .orElse(0));
    }

    private static String fits(ValueFormat format) {
        return format.matchedBy("v")
                + switch (format) {
                    case DAY_FIRST, MONTH_FIRST, YEAR_FIRST ->
                        " AND (v IS NULL OR " + moment("v", format) + " IS NOT NULL)";
                    case TIME_OF_DAY -> " AND (v IS NULL OR TRY_CAST(v AS TIME) IS NOT NULL)";
                    default -> "";
                };
    }

    /** Judges a column that no one format fits from this line on. Words and codes are text, though some look like numbers. */
    private Conversion mixed(long line) throws SQLException {
        String sample = "SELECT v FROM " + values + " WHERE v IS NOT NULL LIMIT " + TypeInference.SAMPLE_ROWS;
        ValueFormat usual = ValueFormat.prevailing(database.query(sample, row -> row.getString(1)))
                .orElse(null);
        // JSON itself says that a string is text.
        if (usual == null || column.has(CellKind.STRING)) {
            return text();
        } else if (usual == DAY_FIRST || usual == TIME_OF_DAY) {
            return unsortable("dates", "a value is not a date or time in one form with the rest" + place(line));
        }
        Measures found = database.measure("""
                bool_or(regexp_matches(v, '^(?:0|\\+\\d{6})[\\d -]+$')) AS leading_zero_or_plus,
                100 * count_if(%s AND NOT %s) >= count(v) AS many_codes""".formatted(matches("v", CODE), usual.matchedBy("v")), values);
        return found.has("leading_zero_or_plus") || found.has("many_codes")
                ? Conversion.of(column.text(), "Text, as some of its values are codes.")
                : unsortable("decimal", "a value is not a number in one form with the rest" + place(line));
    }

    private Conversion numbers(Set<ValueFormat> fitting, String note) throws SQLException {
        Measures found = database.measure(
                """
                min(line) FILTER (regexp_matches(v, '[.,]')) AS first_mark,
                min(line) FILTER (regexp_matches(v, '^[+(]| |-$')) AS first_sign_or_space,
                bool_or(contains(v, ',')) AS commas,
                bool_or(regexp_matches(v, '[$£¥]')) AS currency_with_points,
                count(DISTINCT unit) AS units,
                bool_or(unit = '%') AS percentages,
                bool_or(unit IS NULL AND regexp_matches(v, '[1-9]')) AS bare_numbers,
                bool_and(regexp_matches(v, '^\\d\\d?(?:,[1-9])?$')) AS like_lists,
                bool_and(regexp_matches(v, '^\\+|^\\d{3} \\d{3} \\d{3}$')) OR bool_or(regexp_matches(v, '^\\+[\\d ]{7}')) AS like_phones""",
                "(SELECT *, nullif(regexp_extract(v, " + literal(Patterns.UNIT) + "), '') AS unit FROM " + values
                        + ")");
        ValueFormat setting = column.has(CellKind.NUMBER) ? DECIMAL_POINT : options.format("decimal");
        boolean marked = found.has("first_mark");
        boolean hasUnit = found.get("units") > 0;
        String where = place(found.get("first_mark"));

        if (found.get("units") > 1 || (found.has("percentages") && found.has("bare_numbers"))) {
            return unsortable("decimal", "its amounts are not all in one unit");
        }
        if (found.has("first_sign_or_space") && !marked && !hasUnit) {
            if (found.has("like_phones")) {
                return text();
            } else if (setting == null) {
                return numbersInDoubt("its signs, brackets or spaces could be either those of numbers or of codes"
                        + place(found.get("first_sign_or_space")) + ". Set decimal=point or decimal=text.");
            }
        }
        ValueFormat format = fitting.contains(DECIMAL_POINT) ? DECIMAL_POINT : DECIMAL_COMMA;
        if (fitting.size() > 1 && marked) {
            boolean pointIsUsual = found.has("commas") ? found.has("currency_with_points") : delimiter != ';';
            if (setting == null && !pointIsUsual) {
                return numbersInDoubt("its points or commas could mark either thousands or decimals" + where
                        + ". Set decimal=point or decimal=comma.");
            }
            format = requireNonNullElse(setting, DECIMAL_POINT);
        } else if (format == DECIMAL_COMMA && setting != DECIMAL_COMMA && delimiter != ';') {
            boolean mayBeLists = found.has("like_lists") && delimiter == ',';
            // Such as 1.100.200, which is as likely an address or a version.
            boolean onlyPoints = !found.has("commas") && !hasUnit;
            if (onlyPoints || (mayBeLists && setting == DECIMAL_POINT)) {
                return text();
            } else if (mayBeLists) {
                return numbersInDoubt("its commas could be either decimal signs or those of lists" + where
                        + ". Set decimal=comma or decimal=text.");
            }
        }
        if (setting == null && format == DECIMAL_POINT && marked && hasTwinVersions()) {
            return numbersInDoubt("values that differ only in a last zero could be either one number or two versions"
                    + where + ". Set decimal=point or decimal=text.");
        }
        String unitNote = found.has("percentages")
                ? "Percentages were read as fractions, so 5% is 0.05."
                : "The currency sign was left out.";
        return narrowestNumber(format, hasUnit ? note + unitNote : note);
    }

    /** Tells whether every value could be a version, and two of them, such as 1.1 and 1.10, would be one number. */
    private boolean hasTwinVersions() throws SQLException {
        String twins = """
                bool_and(regexp_matches(v, '^\\d\\d?\\.(?:0|[1-9]\\d{0,2})$'))
                AND count(DISTINCT v) > count(DISTINCT TRY_CAST(v AS DOUBLE)) AS twins""";
        return database.measure(twins, values).has("twins");
    }

    /** Casts to the narrowest type that holds every digit. */
    private Conversion narrowestNumber(ValueFormat format, String note) throws SQLException {
        String number = number(value, format);
        String parts = """
                (SELECT n, regexp_extract(n, '^-?0*(\\d*)', 1) AS whole, regexp_extract(n, '\\.(\\d+)', 1) AS fraction,
                    coalesce(TRY_CAST(regexp_extract(n, 'e(.+)', 1) AS INTEGER), 0) AS exponent
                FROM (SELECT %s AS n FROM %s))""".formatted(number, TABLE);
        // DuckDB needs room for the whole digits before it applies a negative exponent.
        Measures digits = database.measure("""
                max(strlen(whole) + greatest(exponent, 0)) AS before_point,
                max(strlen(fraction) - exponent) AS after_point,
                max(strlen(trim(whole || fraction, '0'))) AS significant,
                bool_or(strlen(whole) > 15 AND fraction = '' AND exponent = 0) AS long_integer,
                bool_and(regexp_matches(n, '\\d')) AS finite""", parts);
        Optional<String> exact = Digits.typeFor(digits.get("before_point"), digits.get("after_point"));
        if (exact.isPresent() && digits.has("finite")) {
            return Conversion.cast(number, exact.get(), note);
        }
        boolean inRange = Math.max(digits.get("before_point"), digits.get("after_point")) <= 308;
        return inRange && digits.get("significant") <= DOUBLE_DIGITS && !digits.has("long_integer")
                ? Conversion.cast(number, "DOUBLE", note)
                : unsortable("decimal", "its numbers have more digits than any type holds");
    }

    /** Returns the SQL for a number as plain text, which DuckDB can cast to any type of number. */
    private static String number(String value, ValueFormat format) {
        String point = format == DECIMAL_COMMA ? "," : ".";
        return """
                CASE WHEN regexp_matches(%1$s, '^\\D+$') THEN %1$s ELSE
                    CASE WHEN %2$s THEN '-' ELSE '' END
                    || replace(regexp_replace(regexp_extract(lower(%1$s), %3$s), '[^0-9e+%4$s-]', '', 'g'), '%4$s', '.')
                    || CASE WHEN contains(%1$s, '%%') THEN 'e-2' ELSE '' END
                END""".formatted(value, matches(value, Patterns.NEGATIVE), literal(Patterns.DIGITS), point);
    }

    private Conversion moments(Set<ValueFormat> fitting, String note) throws SQLException {
        ValueFormat setting = options.format("dates");
        ValueFormat order = setting != null && fitting.contains(setting)
                ? setting
                : fitting.iterator().next();
        String zone = "nullif(regexp_extract(" + value + ", "
                + literal(":\\d\\d[\\d.]*\\D{0,4}?(" + Patterns.ZONE + ")$") + ", 1), '')";
        String twoDays = fitting.containsAll(Set.of(DAY_FIRST, MONTH_FIRST))
                ? moment(value, DAY_FIRST) + " <> " + moment(value, MONTH_FIRST)
                : "false";
        String noCentury = matches(value, "^(?:" + Patterns.DAY_WITHOUT_CENTURY + ")(?:\\D|$)");
        Measures found = database.measure("""
                min(line) FILTER (%s) AS two_days, min(line) FILTER (%s) AS no_century,
                bool_or(contains(%3$s, ':')) AS timed, count(%3$s) AS filled, count(%4$s) AS zoned""".formatted(twoDays, noCentury, value, zone), TABLE);
        boolean zoned = found.get("zoned") > 0;
        String type = zoned ? "TIMESTAMPTZ" : found.has("timed") ? "TIMESTAMP" : "DATE";

        if (found.has("no_century") && order != setting) {
            return datesInDoubt(
                    type,
                    "its years have two digits, which could be of either century, and stand first or last"
                            + place(found.get("no_century"))
                            + ". Set dates=dmy, dates=mdy or dates=ymd to read them as 1969 to 2068, or dates=text.");
        } else if (found.has("two_days") && order != setting) {
            return datesInDoubt(
                    type,
                    "its dates could have either the day or the month first" + place(found.get("two_days"))
                            + ". Set dates=dmy or dates=mdy.");
        } else if (zoned && found.get("zoned") < found.get("filled")) {
            return unsortable("dates", "only some of its times have a zone");
        }
        String moment = moment(value, order);
        return Conversion.cast(
                zoned ? "CAST(" + moment + " AS VARCHAR) || replace(" + zone + ", 'UTC', 'Z')" : moment, type, note);
    }

    /** Returns the SQL for a value's date and time without its zone, which is null if there is no such moment. */
    private static String moment(String value, ValueFormat order) {
        String formats = switch (order) {
            case DAY_FIRST -> "'%d %m %y', '%d %m %Y'";
            case MONTH_FIRST -> "'%m %d %y', '%m %d %Y'";
            default -> "'%y %m %d'";
        };
        String day = "regexp_replace(regexp_extract(%s, %s), '[-/., ]+', ' ', 'g')"
                .formatted(value, literal("^(?:" + Patterns.DAY + "|" + Patterns.DAY_WITHOUT_CENTURY + ")"));
        // Left to itself, %Y would take the 13 of 13/13/26 for a year.
        String date = "CAST(CASE WHEN %s THEN try_strptime(%s, [%s]) ELSE try_strptime(%2$s, [%s]) END AS DATE)"
                .formatted(matches(value, "^\\d\\d?[-/.]\\d"), day, formats, NAMED_MONTHS);
        String time = "TRY_CAST(coalesce(nullif(regexp_extract(%s, %s), ''), '0:00') AS TIME)"
                .formatted(value, literal(Patterns.TIME));
        return "(%s + %s + to_hours(CASE WHEN %s AND hour(%2$s) < 12 THEN 12 WHEN %s AND hour(%2$s) = 12 THEN -12 ELSE 0 END))"
                .formatted(date, time, matches(value, ":.*[Pp][Mm]"), matches(value, ":.*[Aa][Mm]"));
    }

    private Conversion text() {
        return Conversion.of(column.text(), "");
    }

    private Conversion unsortable(String setting, String cause) {
        return options.is(setting, "text")
                ? text()
                : Conversion.of(column.text(), FileRemarks.unsortable(cause, setting));
    }

    private Conversion numbersInDoubt(String refusal) {
        return options.is("decimal", "text") ? text() : Conversion.refused("DOUBLE", refusal);
    }

    private Conversion datesInDoubt(String type, String refusal) {
        return options.is("dates", "text") ? text() : Conversion.refused(type, refusal);
    }

    private static String place(long line) {
        return line > 0 ? " (line " + line + ")" : "";
    }

    private static String literal(String text) {
        return DuckDbSyntax.INSTANCE.literal(text);
    }
}
