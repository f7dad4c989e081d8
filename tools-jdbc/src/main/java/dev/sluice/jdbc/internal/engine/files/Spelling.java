package dev.sluice.jdbc.internal.engine.files;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A way to write the values of a column. */
enum Spelling {
    BOOLEAN("(?i)true|false"),
    DECIMAL_POINT(Patterns.number(",", "\\.") + "|(?i:nan|[+-]?inf(?:inity)?)"),
    DECIMAL_COMMA(Patterns.number("\\.", ",")),
    YEAR_FIRST("(?<y>\\d{4})([-/.])(?<m>\\d\\d?)\\2(?<d>\\d\\d?)" + Patterns.AT_TIME),
    DAY_FIRST("(?<d>\\d\\d?)([-/.])(?<m>\\d\\d?)\\2(?<y>\\d{4})" + Patterns.AT_TIME),
    MONTH_FIRST("(?<m>\\d\\d?)([-/.])(?<d>\\d\\d?)\\2(?<y>\\d{4})" + Patterns.AT_TIME),
    DAY_AND_NAME("(?<d>\\d\\d?)[ -](?<m>[A-Za-z]{3,9})[ -](?<y>\\d{4})" + Patterns.AT_TIME),
    NAME_AND_DAY("(?<m>[A-Za-z]{3,9}) (?<d>\\d\\d?),? (?<y>\\d{4})" + Patterns.AT_TIME),
    TIME_OF_DAY("(?=\\d\\d:\\d\\d:)" + Patterns.TIME);

    static final Set<Spelling> DATES = Set.of(YEAR_FIRST, DAY_FIRST, MONTH_FIRST, DAY_AND_NAME, NAME_AND_DAY);

    private static final Set<String> MISSING = Set.of("NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "\\N", "-");
    private static final Pattern VALUE =
            Pattern.compile("[\\p{Sc}(+\\-−\\h]*+\\p{Nd}[\\p{Nd}.,/:'\\hT+Z-]*+[\\p{Sc}%)\\h]*+");

    private final Pattern pattern;

    Spelling(String pattern) {
        this.pattern = Pattern.compile(pattern);
    }

    private static final class Patterns {
        static final String TIME =
                "(?<h>\\d\\d?):(?<min>\\d\\d)(?::(?<s>\\d\\d)(?<f>\\.\\d{1,6}?)?0*)?(?:\\h?(?<half>[AaPp])[Mm])?";
        static final String AT_TIME = "(?:(?:T|,? )" + TIME + " ?(?<zone>Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?)?";

        /** A leading zero or plus marks a code, as plain spaces between whole groups and an {@code E} alone may. */
        static String number(String group, String point) {
            String unsigned =
                    "(?:0|[1-9]\\d{0,99}|[1-9]\\d{0,2}(?:(?:" + group + "|['’\\u00a0\\u202f\\u2009]| (?=.*" + point
                            + "))\\d{3}){1,12}|(?=" + point + "))(?:" + point
                            + "\\d{1,99}(?:[eE]\\d{1,3})?)?(?:(?<=\\d)[eE][+-]\\d{1,3})?";
            // Ledgers write a negative amount as (1.50) or 1.50-. Without a fraction, that may be a note or a range.
            return "[-−]?" + unsigned + "|(?=.*" + point + ")(?:\\(" + unsigned + "\\)|" + unsigned + "-)";
        }
    }

    /** Tells whether a cell is a usual word for no value. Among text it is text all the same. */
    static boolean isMissing(String cell) {
        return MISSING.contains(cell);
    }

    /** Tells whether a cell is more like a number or a date than like a name, however it is spelled. */
    static boolean isValue(String cell) {
        return VALUE.matcher(cell).matches();
    }

    static boolean isDate(String cell) {
        return DATES.stream().anyMatch(spelling -> spelling.read(cell) != null);
    }

    /** Returns the boolean, number, date or time that a cell holds, or null unless it is spelled this way. */
    @Nullable
    Object read(String cell) {
        Matcher parts = pattern.matcher(cell);
        try {
            return cell.isEmpty() || !parts.matches()
                    ? null
                    : switch (this) {
                        case BOOLEAN -> Boolean.valueOf(cell);
                        case DECIMAL_POINT -> number(cell, '.');
                        case DECIMAL_COMMA -> number(cell, ',');
                        case TIME_OF_DAY -> time(parts);
                        default -> moment(parts);
                    };
        } catch (DateTimeException | NumberFormatException noSuchValue) {
            return null;
        }
    }

    private static Object number(String cell, char point) {
        char last = Character.toLowerCase(cell.charAt(cell.length() - 1));
        if (Character.isLetter(last)) {
            return last == 'n'
                    ? Double.NaN
                    : cell.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        if (last == ')' || last == '-') {
            return number("-" + cell.substring(0, cell.length() - 1), point);
        }
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if (c == point || c == '−') {
                plain.append(c == point ? '.' : '-');
            } else if (Character.isLetterOrDigit(c) || c == '-') {
                plain.append(c);
            }
        }
        return new BigDecimal(plain.toString());
    }

    private static Object moment(Matcher parts) {
        LocalDate date = LocalDate.of(whole(parts, "y"), month(parts.group("m")), whole(parts, "d"));
        if (parts.group("h") == null) {
            return date;
        }
        LocalDateTime moment = date.atTime(time(parts));
        String zone = parts.group("zone");
        return zone == null ? moment : moment.atOffset(ZoneOffset.of(zone.replace("UTC", "Z")));
    }

    private static int month(String text) {
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, text, 0, text.length())) {
                return month.getValue();
            }
        }
        return Integer.parseInt(text);
    }

    private static LocalTime time(Matcher parts) {
        String half = parts.group("half");
        String fraction = parts.group("f");
        int hour = half == null ? whole(parts, "h") : whole(parts, "h") % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        int nanos = fraction == null
                ? 0
                : new BigDecimal(fraction).movePointRight(9).intValue();
        return LocalTime.of(hour, whole(parts, "min"), whole(parts, "s"), nanos);
    }

    private static int whole(Matcher parts, String group) {
        return Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
    }
}
