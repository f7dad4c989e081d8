package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Splits a condition into parts that must each hold. Where it cannot be sure of a part, it leaves that out. */
final class Conjuncts {
    private static final Set<String> QUERY_WORDS = Words.setOf("SELECT FROM VALUES TABLE ORDER LIMIT OFFSET FETCH");

    private Conjuncts() {}

    static List<List<Token>> of(List<Token> condition, PolicyDialect dialect) {
        List<List<Token>> parts = split(condition, dialect);
        if (parts.size() != 1) {
            return parts.stream().flatMap(part -> of(part, dialect).stream()).toList();
        }
        Cursor cursor = new Cursor(parts.get(0));
        if (cursor.peek().is("(")) {
            List<Token> inside = cursor.group();
            if (cursor.atEnd() && !isQuery(inside)) {
                return of(inside, dialect);
            }
        }
        return parts;
    }

    private static boolean isQuery(List<Token> tokens) {
        for (Cursor cursor = new Cursor(tokens); !cursor.atEnd(); ) {
            if (cursor.peek().is("(")) {
                cursor.group();
            } else if (QUERY_WORDS.contains(cursor.next().key())) {
                return true;
            }
        }
        return false;
    }

    private static List<List<Token>> split(List<Token> tokens, PolicyDialect dialect) {
        // END may be a column's name too, so everything from the first CASE to the last END is taken as one piece.
        int lastEnd = tokens.size() - 1;
        while (lastEnd >= 0 && !tokens.get(lastEnd).is("END")) {
            lastEnd--;
        }
        List<List<Token>> parts = new ArrayList<>();
        int start = 0;
        int depth = 0;
        int betweens = 0;
        boolean hasCase = false;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            depth += nesting(token);
            if (depth > 0) {
                continue;
            }
            if (token.is("OR") || token.is("XOR") || (token.is("||") && dialect.has(Quirk.PIPES_MEAN_OR))) {
                return List.of(tokens);
            }
            hasCase |= token.is("CASE");
            betweens += token.is("BETWEEN") ? 1 : 0;
            if (hasCase && betweens > 0) {
                // Which AND closes the BETWEEN would take a full grammar to tell.
                return List.of(tokens);
            }
            if (token.is("AND") && betweens > 0) {
                betweens--;
            } else if (token.is("AND") && !(hasCase && i < lastEnd)) {
                parts.add(tokens.subList(start, i));
                start = i + 1;
            }
        }
        parts.add(tokens.subList(start, tokens.size()));
        return parts;
    }

    private static int nesting(Token token) {
        return switch (token.key()) {
            case "(", "[", "{" -> 1;
            case ")", "]", "}" -> -1;
            default -> 0;
        };
    }
}
