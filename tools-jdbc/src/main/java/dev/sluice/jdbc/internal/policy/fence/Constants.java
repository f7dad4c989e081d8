package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.relation.Family;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads values that are the same for every row and cannot fail to be computed. One that could fail would be as
 * telling as a column, since an engine may compute it only when some row gets that far.
 */
final class Constants {
    private static final Set<String> SIGNS = Set.of("+", "-");
    private static final Set<String> KEYWORDS = Set.of("NULL", "TRUE", "FALSE");
    private static final Set<String> TIME_TYPES = Set.of("DATE", "TIMESTAMP", "TIMESTAMPTZ");
    private static final Set<String> CAST_TYPES =
            Words.setOf("DATE TIMESTAMP TIMESTAMPTZ UUID TEXT INT INTEGER BIGINT");
    private static final Set<String> CLOCKS = Set.of("CURRENT_DATE", "CURRENT_TIMESTAMP");
    private static final Set<String> CLOCK_CALLS = Set.of("NOW", "CURDATE");
    private static final Set<String> UNITS = Words.setOf("SECOND MINUTE HOUR DAY WEEK MONTH YEAR");
    private static final Pattern SHORT_INTERVAL =
            Pattern.compile("(?i)\\d{1,3}( ?(second|minute|hour|day|week|month|year)s?)?");
    private static final Pattern INTEGER = Pattern.compile("\\d{1,18}");

    private Constants() {}

    /** Moves past a constant and returns its family, or returns nothing if none comes next. */
    static Optional<Family> read(Cursor cursor) {
        if (SIGNS.contains(cursor.peek().key()) && isInteger(cursor.peek(1))) {
            cursor.next();
        }
        Token token = cursor.peek();
        if (token.kind() == Token.Kind.NUMBER) {
            return Optional.of(isInteger(cursor.next()) ? Family.NUMBER : Family.SCALAR);
        }
        if (token.kind() == Token.Kind.STRING) {
            return Optional.of(string(cursor));
        }
        if (TIME_TYPES.contains(token.key()) && cursor.peek(1).kind() == Token.Kind.STRING) {
            cursor.next();
            cursor.next();
            return Optional.of(Family.TIME);
        }
        return cursor.takeAny(KEYWORDS) || clock(cursor) || interval(cursor)
                ? Optional.of(Family.SCALAR)
                : Optional.empty();
    }

    private static boolean isInteger(Token token) {
        return token.kind() == Token.Kind.NUMBER
                && INTEGER.matcher(token.text()).matches();
    }

    private static Family string(Cursor cursor) {
        cursor.next();
        boolean cast = cursor.peek().is("::")
                && CAST_TYPES.contains(cursor.peek(1).key())
                && cursor.take("::", cursor.peek(1).key());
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
