package dev.sluice.jdbc.internal.sql;

/**
 * One word, name, literal or symbol. Comments and white space are not tokens.
 *
 * @param text the token as it was typed
 * @param value a name as the engine takes it, without quotes and folded; a plain string without its quotes, with
 *     backslashes left as typed; otherwise the text
 * @param key what {@link #is} compares: a symbol, or a word in upper case. It is empty for everything else, and for a
 *     word that its place makes a name, such as one after a dot or {@code AS}
 */
public record Token(Kind kind, String text, String value, String key, int start) {
    /** What a token is. */
    public enum Kind {
        /** A keyword or an unquoted name. */
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        /** A variable or placeholder, such as {@code @total} or {@code $1}. */
        VARIABLE,
        SYMBOL,
        /** What lies beyond either end of the text, so that looking around needs no bounds check. */
        NONE
    }

    /** Tells whether this is the given symbol, or the given upper-case keyword. */
    public boolean is(String keywordOrSymbol) {
        return key.equals(keywordOrSymbol);
    }

    /** Tells whether this is a word or a quoted name. */
    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** Tells whether this is a symbol made of operator characters, as opposed to punctuation. */
    public boolean isOperator() {
        return kind == Kind.SYMBOL && Symbols.isOperatorPart(text.charAt(0));
    }

    public int end() {
        return start + text.length();
    }

    public Span span() {
        return new Span(start, end());
    }
}
