package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Finds the tokens that stand where a table could, by brackets and reserved words alone, without the clause reader. */
final class TablePositions {
    private static final Set<String> BEFORE_TABLE = Words.setOf("JOIN STRAIGHT_JOIN TABLE");
    private static final Set<String> AFTER_FROM = Words.setOf("WHERE GROUP HAVING WINDOW QUALIFY ORDER");

    /** What a comma separates inside one pair of brackets. */
    private enum Among {
        SELECTED,
        TABLES,
        OTHERS
    }

    private TablePositions() {}

    static List<Token> in(List<Token> tokens) {
        List<Token> found = new ArrayList<>();
        Deque<Among> outer = new ArrayDeque<>();
        Among among = Among.OTHERS;
        boolean expectsTable = false;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            boolean placed = expectsTable;
            if (placed) {
                found.add(token);
            }
            expectsTable = false;
            if (token.is("(") || token.is("[")) {
                outer.push(among);
                among = placed ? Among.TABLES : Among.OTHERS;
                expectsTable = placed;
            } else if (token.is(")") || token.is("]")) {
                among = outer.isEmpty() ? among : outer.pop();
            } else if (token.is("SELECT")) {
                among = Among.SELECTED;
            } else if (token.is("FROM")
                    && (among == Among.SELECTED ? !endsComparison(tokens, i) : beginsQuery(tokens, i))) {
                among = Among.TABLES;
                expectsTable = true;
            } else if (AFTER_FROM.contains(token.key()) && among == Among.TABLES) {
                among = Among.OTHERS;
            } else if (token.is("VALUES") && i > 0 && tokens.get(i - 1).is("(")) {
                among = Among.OTHERS;
            } else {
                expectsTable = BEFORE_TABLE.contains(token.key()) || (token.is(",") && among == Among.TABLES);
            }
        }
        return found;
    }

    /** On DuckDB a query may begin with its FROM clause. */
    private static boolean beginsQuery(List<Token> tokens, int from) {
        return from == 0
                || (tokens.get(from - 1).is("(")
                        && (from == 1 || !tokens.get(from - 2).is("TRIM")));
    }

    private static boolean endsComparison(List<Token> tokens, int from) {
        return from > 1
                && tokens.get(from - 1).is("DISTINCT")
                && (tokens.get(from - 2).is("IS") || tokens.get(from - 2).is("NOT"));
    }
}
