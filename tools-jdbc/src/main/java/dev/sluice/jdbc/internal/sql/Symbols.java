package dev.sluice.jdbc.internal.sql;

import java.util.List;

/** Finds the end of an operator or a punctuation mark. */
final class Symbols {
    private static final List<String> LONGEST_FIRST =
            List.of("<=>", "->>", "::", ":=", "<=", ">=", "<>", "!=", "==", "=>", "->", "<<", ">>", "||", "&&");
    private static final String SQL_OPERATORS = "+-*/<>=";
    private static final String OTHER_OPERATORS = "~!@#%^&|`?";
    // Engines reject anything longer, and the bound keeps a long run of signs from being scanned once for each sign.
    private static final int LONGEST_OPERATOR = 64;

    private Symbols() {}

    static int end(SqlText text, int start) {
        if (text.has(Trait.CUSTOM_OPERATORS) && isOperatorPart(text.at(start))) {
            return endOfOperator(text, start);
        }
        for (String symbol : LONGEST_FIRST) {
            if (text.sql().startsWith(symbol, start)) {
                return start + symbol.length();
            }
        }
        return start + 1;
    }

    static boolean isOperatorPart(char character) {
        return SQL_OPERATORS.indexOf(character) >= 0 || OTHER_OPERATORS.indexOf(character) >= 0;
    }

    private static int endOfOperator(SqlText text, int start) {
        boolean mayEndInSign = false;
        int end = start;
        while (isOperatorPart(text.at(end))
                && end - start < LONGEST_OPERATOR
                && !text.sql().startsWith("--", end)
                && !text.sql().startsWith("/*", end)) {
            mayEndInSign |= OTHER_OPERATORS.indexOf(text.at(end)) >= 0;
            end++;
        }
        while (!mayEndInSign && end > start + 1 && (text.at(end - 1) == '+' || text.at(end - 1) == '-')) {
            end--;
        }
        return end;
    }
}
