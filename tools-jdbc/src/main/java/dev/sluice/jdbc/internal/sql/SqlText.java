package dev.sluice.jdbc.internal.sql;

import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;

/** SQL text with the syntax that it is read by. Reading past its end gives NUL, which the text itself never holds. */
record SqlText(String sql, Syntax syntax) {
    char at(int offset) {
        return offset >= 0 && offset < sql.length() ? sql.charAt(offset) : 0;
    }

    boolean has(Trait trait) {
        return syntax.has(trait);
    }

    boolean isDigit(int offset) {
        return at(offset) >= '0' && at(offset) <= '9';
    }

    boolean isLetter(int offset) {
        char character = at(offset);
        return (character >= 'a' && character <= 'z')
                || (character >= 'A' && character <= 'Z')
                || character == '_'
                || (character >= 0x80 && !isSpace(offset));
    }

    boolean isNamePart(int offset) {
        return isLetter(offset) || isDigit(offset) || at(offset) == '$';
    }

    boolean isSpace(int offset) {
        char character = at(offset);
        if (character < 0x80) {
            return character == ' ' || (character >= '\t' && character <= '\r');
        }
        return has(Trait.UNICODE_SPACES) && isUnicodeSpace(character);
    }

    /** Tells whether a character is nothing where a token could begin, even if it would be a letter inside a name. */
    boolean isBlank(int offset) {
        return isSpace(offset) || (at(offset) == '\uFEFF' && (offset == 0 || has(Trait.BYTE_ORDER_MARKS)));
    }

    private static boolean isUnicodeSpace(char character) {
        return (character >= 0x2000 && character <= 0x200F)
                || "\u00A0\u202F\u205F\u2060\u3000\uFEFF".indexOf(character) >= 0;
    }

    int endOfName(int start) {
        int end = start;
        while (isNamePart(end)) {
            end++;
        }
        return end;
    }

    /** Returns a refusal that points at an offset, counted for the caller in characters from one. */
    ToolException refusal(ErrorCode code, int offset, String message) {
        return new ToolException(code, message).with("position", sql.codePointCount(0, offset) + 1);
    }

    ToolException unsupported(int offset, String message) {
        return refusal(ErrorCode.UNSUPPORTED_SQL, offset, message);
    }
}
