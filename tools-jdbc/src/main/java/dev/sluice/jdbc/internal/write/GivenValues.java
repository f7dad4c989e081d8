package dev.sluice.jdbc.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.jdbc.internal.value.ValueKind;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads a value that is spelled as results spell it. It is stricter than the engines, which would take {@code
 * tomorrow} for a date or drop a time zone, and so write something that nobody previewed.
 */
final class GivenValues {
    /** Beyond any column's, and small enough that spelling a number out costs nothing. */
    private static final int MOST_DIGITS = 1_000;

    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,4})?");
    private static final String DAY = "\\d{4,7}-(0\\d|1[0-2])-([0-2]\\d|3[01])";
    private static final String CLOCK = ":[0-5]\\d(:[0-5]\\d(\\.\\d{1,9})?)?";
    private static final String MOMENT = DAY + "([T ]([01]\\d|2[0-4])" + CLOCK + ")?";
    private static final Pattern DATE = Pattern.compile(DAY + "( BC)?|-?infinity");
    private static final Pattern TIME = Pattern.compile("-?\\d{1,3}" + CLOCK);
    private static final Pattern TIMESTAMP = Pattern.compile(MOMENT + "( BC)?|-?infinity");
    private static final Pattern INSTANT = Pattern.compile(MOMENT + "(\\+00)?( BC)?|-?infinity");

    private GivenValues() {}

    /**
     * Returns a {@code String}, {@code Long}, {@code BigDecimal}, {@code Double}, {@code Boolean}, {@code byte[]} or
     * {@code List}. A timestamp is text in UTC, which is every session's zone.
     *
     * @throws IllegalArgumentException saying what the value must be, without repeating it
     */
    static Object read(ValueKind kind, Object given) {
        return switch (kind) {
            case BOOLEAN -> typed(Boolean.class, given, "true or false");
            case INTEGER -> integer(given);
            case DECIMAL -> NOT_FINITE.contains(given) ? Double.valueOf(given.toString()) : number(given, "a number");
            case FLOAT -> floating(given);
            case DATE -> matching(DATE, given, "a date such as 2026-01-31");
            case TIME -> matching(TIME, given, "a time such as 13:45:00");
            case TIMESTAMP ->
                matching(TIMESTAMP, given, "a timestamp without a zone, such as 2026-01-31T13:45:00")
                        .replace('T', ' ');
            case INSTANT -> instant(given);
            case BINARY -> bytes(given);
            case JSON -> new String(Json.bytes(given), UTF_8);
            case NESTED -> given instanceof List<?> ? given : text(given, "a list");
            case TEXT -> text(given, "a string");
            case ANY -> any(given);
        };
    }

    private static Object integer(Object given) {
        BigDecimal number = number(given, "an integer");
        if (number.stripTrailingZeros().scale() > 0) {
            throw new IllegalArgumentException("an integer");
        }
        return number.toBigInteger().bitLength() < Long.SIZE ? (Object) number.longValue() : number.setScale(0);
    }

    private static Double floating(Object given) {
        if (NOT_FINITE.contains(given)) {
            return Double.valueOf(given.toString());
        }
        double number = number(given, "a number").doubleValue();
        if (Double.isInfinite(number)) {
            throw new IllegalArgumentException("a number that a float can hold");
        }
        return number;
    }

    private static BigDecimal number(Object given, String expected) {
        String digits = given instanceof Number ? given.toString() : text(given, expected);
        if (digits.length() > MOST_DIGITS || !NUMBER.matcher(digits).matches()) {
            throw new IllegalArgumentException(expected);
        }
        return new BigDecimal(digits);
    }

    private static String instant(Object given) {
        String expected = "a timestamp such as 2026-01-31T13:45:00Z";
        String text = text(given, expected);
        try {
            LocalDateTime utc = OffsetDateTime.parse(text.replace(' ', 'T'))
                    .withOffsetSameInstant(ZoneOffset.UTC)
                    .toLocalDateTime();
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(utc).replace('T', ' ');
        } catch (DateTimeParseException hasNoOffset) {
            return matching(INSTANT, text, expected).replace('T', ' ');
        }
    }

    private static byte[] bytes(Object given) {
        try {
            return Base64.getDecoder().decode(text(given, ""));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("a string of Base64", e);
        }
    }

    private static Object any(Object given) {
        if (given instanceof Boolean flag) {
            return flag ? 1L : 0L;
        } else if (given instanceof Number) {
            return number(given, "a number").scale() == 0 ? integer(given) : floating(given);
        }
        return text(given, "a string or a number");
    }

    private static String matching(Pattern pattern, Object given, String expected) {
        String text = text(given, expected);
        if (!pattern.matcher(text).matches()) {
            throw new IllegalArgumentException(expected);
        }
        return text;
    }

    private static String text(Object given, String expected) {
        String text = typed(String.class, given, expected);
        if (Words.firstUnsendable(text) >= 0) {
            throw new IllegalArgumentException("free of NUL characters and of halves of surrogate pairs");
        }
        return text;
    }

    private static <T> T typed(Class<T> type, Object given, String expected) {
        if (!type.isInstance(given)) {
            throw new IllegalArgumentException(expected);
        }
        return type.cast(given);
    }
}
