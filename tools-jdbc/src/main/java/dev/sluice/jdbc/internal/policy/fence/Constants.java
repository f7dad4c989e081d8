package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.relation.Family;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads values that are the same for every row and cannot fail to be computed. One that could fail would be as
 * telling as a column, since an engine may compute it only when some row gets that far. Numbers and dates are
 * kept small, so that they also fit whichever type they are cast to.
 */
final class Constants {
    private static final Set<String> SIGNS = Set.of("+", "-");
    private static final Set<String> KEYWORDS = Set.of("NULL", "TRUE", "FALSE");
    private static final Set<String> TIME_TYPES = Set.of("DATE", "TIMESTAMP", "TIMESTAMPTZ");
    private static final Set<String> OTHER_TYPES = Words.setOf("UUID TEXT INT INTEGER BIGINT");
    private static final Set<String> CLOCKS = Set.of("CURRENT_DATE", "CURRENT_TIMESTAMP");
    private static final Set<String> CLOCK_CALLS = Set.of("NOW", "CURDATE");
    private static final Set<String> UNITS = Words.setOf("SECOND MINUTE HOUR DAY WEEK MONTH YEAR");
    private static final Pattern SHORT_INTERVAL =
            Pattern.compile("(?i)\\d{1,3}( ?(second|minute|hour|day|week|month|year)s?)?");
    private static final Pattern INTEGER = Pattern.compile("\\d{1,18}");
    private static final Pattern DECIMAL = Pattern.compile("\\d{0,20}(\\.\\d{0,20})?");
    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?([ T][\\d:. +Z-]*)?");

    private Constants() {}

    /** Moves past a constant and returns its family, or returns nothing if none comes next. */
    static Optional<Family> read(Cursor cursor) {
        if (SIGNS.contains(cursor.peek().key()) && isInteger(cursor.peek(1))) {
            cursor.next();
        }
        Token token = cursor.peek();
        if (token.kind() == Token.Kind.NUMBER) {
            return DECIMAL.matcher(token.text()).matches()
                    ? Optional.of(isInteger(cursor.next()) ? Family.NUMBER : Family.SCALAR)
                    : Optional.empty();
        }
        if (token.kind() == Token.Kind.STRING) {
            return Optional.of(string(cursor));
        }
        if (TIME_TYPES.contains(token.key()) && isTime(cursor.peek(1))) {
            cursor.next();
            cursor.next();
            return Optional.of(Family.TIME);
        }
        return cursor.takeAny(KEYWORDS) || clock(cursor) || interval(cursor)
                ? Optional.of(Family.SCALAR)
                : Optional.empty();
    }

    private static boolean isTime(Token token) {
        return token.kind() == Token.Kind.STRING && TIME.matcher(token.value()).matches();
    }

    static boolean isInteger(Token token) {
        return token.kind() == Token.Kind.NUMBER
                && INTEGER.matcher(token.text()).matches();
    }

    private static Family string(Cursor cursor) {
        Token text = cursor.next();
        String type = cursor.peek(1).key();
        boolean cast =
                (TIME_TYPES.contains(type) ? isTime(text) : OTHER_TYPES.contains(type)) && cursor.take("::", type);
        return cast ? Family.SCALAR : Family.TEXT;
    }

    /** Reads the present, moved by no more than 999 of a unit, which stays within every engine's range. */
    private static boolean clock(Cursor cursor) {
        String word = cursor.peek().key();
        if (!cursor.takeAny(CLOCKS) && !(CLOCK_CALLS.contains(word) && cursor.take(word, "(", ")"))) {
            return false;
        }
        if (SIGNS.contains(cursor.peek().key()) && cursor.peek(1).is("INTERVAL") && isShort(cursor.peek(2))) {
            cursor.next();
            interval(cursor);
        }
        return true;
    }

    private static boolean interval(Cursor cursor) {
        if (!cursor.peek().is("INTERVAL") || !isShort(cursor.peek(1))) {
            return false;
        }
        cursor.next();
        cursor.next();
        cursor.takeAny(UNITS);
        return true;
    }

    private static boolean isShort(Token amount) {
        return SHORT_INTERVAL.matcher(amount.value()).matches();
    }
}
