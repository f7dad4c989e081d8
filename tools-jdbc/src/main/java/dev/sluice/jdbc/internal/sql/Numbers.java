package dev.sluice.jdbc.internal.sql;

/** Finds the end of a number. It matters because a keyword may follow with no space, as in {@code 1.5FROM t}. */
final class Numbers {
    private static final String HEX_DIGITS = "0123456789abcdefABCDEF";

    private Numbers() {}

    /** Returns the end of the number at an offset, or -1 if what begins there is a name such as {@code 2fa}. */
    static int end(SqlText text, int start) {
        boolean loose = text.has(Trait.LOOSE_NAMES);
        int end = Math.max(endOfPrefixed(text, start), endOfDecimal(text, start));
        if (!text.isNamePart(end)) {
            return end;
        }
        String number = text.sql().substring(start, end);
        boolean prefixed = endOfPrefixed(text, start) == end;
        if (loose && (prefixed || end == endOfDigits(text, start))) {
            return -1;
        }
        // Engines and their versions split these differently; MySQL even drops "1.e" from the statement.
        if (prefixed || number.contains("_") || (loose && Character.toLowerCase(text.at(end)) == 'e')) {
            throw text.unsupported(end, "A word runs into this number. Put a space between them.");
        }
        return end;
    }

    private static int endOfPrefixed(SqlText text, int start) {
        boolean loose = text.has(Trait.LOOSE_NAMES);
        String digits = switch (loose ? text.at(start + 1) : Character.toLowerCase(text.at(start + 1))) {
            case 'x' -> HEX_DIGITS;
            case 'b' -> "01";
            case 'o' -> loose ? "" : "01234567";
            default -> "";
        };
        int end = start + 2;
        while (digits.indexOf(text.at(end)) >= 0 || (!loose && end > start + 2 && text.at(end) == '_')) {
            end++;
        }
        return text.at(start) == '0' && end > start + 2 ? end : -1;
    }

    private static int endOfDecimal(SqlText text, int start) {
        int end = endOfDigits(text, start);
        if (text.at(end) == '.') {
            end = endOfDigits(text, end + 1);
        }
        if (text.at(end) != 'e' && text.at(end) != 'E') {
            return end;
        }
        int exponent = text.at(end + 1) == '+' || text.at(end + 1) == '-' ? end + 2 : end + 1;
        return text.isDigit(exponent) ? endOfDigits(text, exponent) : end;
    }

    private static int endOfDigits(SqlText text, int start) {
        boolean grouped = !text.has(Trait.LOOSE_NAMES);
        int end = start;
        while (text.isDigit(end) || (grouped && end > start && text.at(end) == '_' && text.isDigit(end + 1))) {
            end++;
        }
        return end;
    }
}
