package dev.sluice.jdbc.internal.sql;

import dev.sluice.jdbc.internal.sql.FromItem.Join;
import java.util.Set;

/**
 * Recognises the keywords that shape a query. A word that the engine does not reserve counts only where what follows
 * it could follow no name: otherwise an alias could end a FROM clause early and hide the tables after it.
 */
final class Keywords {
    private static final Set<String> JOIN_WORDS =
            Words.setOf("NATURAL INNER CROSS LEFT RIGHT FULL OUTER SEMI ANTI ASOF POSITIONAL");
    private static final Set<String> AFTER_SET_OPERATOR = Words.setOf("( ALL DISTINCT CORRESPONDING");
    private static final Set<String> BEFORE_TABLE = Words.setOf("FROM , JOIN STRAIGHT_JOIN");
    private static final int MOST_JOIN_WORDS = 3;

    private final Tokens tokens;

    Keywords(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Tells whether a query begins with the keyword at an index. */
    boolean beginsQuery(int at) {
        return switch (tokens.get(at).key()) {
            case "SELECT", "TABLE" -> true;
            case "WITH" -> tokens.isNamePart(at + 1);
            case "VALUES" -> tokens.isReserved(at) || tokens.is(at + 1, "(");
            case "FROM" -> tokens.has(Trait.FROM_FIRST);
            default -> beginsReshaping(at) || beginsDescription(at);
        };
    }

    boolean beginsReshaping(int at) {
        return tokens.has(Trait.FROM_FIRST)
                && switch (tokens.get(at).key()) {
                    case "PIVOT", "UNPIVOT", "PIVOT_WIDER", "PIVOT_LONGER" -> true;
                    default -> false;
                };
    }

    boolean beginsDescription(int at) {
        return tokens.has(Trait.FROM_FIRST)
                && switch (tokens.get(at).key()) {
                    case "DESCRIBE", "DESC", "SUMMARIZE", "SHOW" -> true;
                    default -> false;
                };
    }

    /** Tells whether the parentheses at an index of a FROM clause hold a query, and not a join. */
    boolean holdsQuery(int open) {
        int first = open + 1;
        if (!tokens.is(first, "(")) {
            return beginsQuery(first);
        }
        int next = tokens.after(first);
        return (next == tokens.partner(open) || beginsClause(next) || isSetOperator(next)) && holdsQuery(first);
    }

    /** Tells whether a keyword that may stand in a FROM clause is a value there, and no table. */
    boolean isValue(int at) {
        String key = tokens.get(at).key();
        boolean function = key.startsWith("CURRENT_") || key.startsWith("LOCALTIME") || key.endsWith("USER");
        return (function || key.equals("DUAL")) && tokens.isReserved(at);
    }

    boolean isSetOperator(int at) {
        if (!tokens.is(at, "INTERSECT") && !tokens.is(at, "EXCEPT")) {
            return tokens.is(at, "UNION");
        }
        // Before MySQL 8.0.31 these two are ordinary names.
        return beginsQuery(at + 1)
                || AFTER_SET_OPERATOR.contains(tokens.get(at + 1).key());
    }

    boolean beginsClause(int at) {
        if (BEFORE_TABLE.contains(tokens.get(at - 1).key()) && !tokens.isReserved(at)) {
            return false;
        }
        return switch (tokens.get(at).key()) {
            case "SELECT", "WHERE", "HAVING" -> true;
            case "FROM" -> !isPartOfExpression(at);
            case "GROUP", "ORDER" ->
                tokens.is(at + 1, "BY") && !(tokens.is(at - 1, "FOR") && tokens.isReserved(at - 1));
            case "WINDOW" -> tokens.isNamePart(at + 1) && tokens.is(at + 2, "AS", "(");
            case "LIMIT", "OFFSET" ->
                tokens.isReserved(at) || tokens.get(at + 1).kind() == Token.Kind.NUMBER || tokens.is(at + 1, "ALL");
            case "FETCH" -> tokens.is(at + 1, "FIRST") || tokens.is(at + 1, "NEXT");
            case "QUALIFY", "PROCEDURE" -> tokens.isReserved(at);
            case "USING" -> tokens.has(Trait.FROM_FIRST) && tokens.is(at + 1, "SAMPLE");
            default -> false;
        };
    }

    private boolean isPartOfExpression(int from) {
        if (tokens.is(from - 1, "DISTINCT")) {
            return tokens.is(from - 2, "IS") || tokens.is(from - 3, "IS", "NOT");
        }
        boolean direction = tokens.is(from + 1, "FIRST") || tokens.is(from + 1, "LAST");
        boolean window = tokens.is(from + 2, "OVER") || tokens.is(from + 3, "NULLS");
        return direction && window && tokens.is(tokens.partner(from - 1) - 1, "NTH_VALUE", "(");
    }

    /** Returns the index after the keywords of the join that begins at an index, or -1 if none begins there. */
    int afterJoin(int start) {
        int at = start;
        while (at - start < MOST_JOIN_WORDS
                && JOIN_WORDS.contains(tokens.get(at).key())
                && tokens.isReserved(at)) {
            at++;
        }
        boolean joins = tokens.is(at, "JOIN") || (tokens.is(at, "STRAIGHT_JOIN") && tokens.isReserved(at));
        return joins ? at + 1 : -1;
    }

    boolean isNatural(int from, int to) {
        return from < to && (tokens.is(from, "NATURAL") || isNatural(from + 1, to));
    }

    /** Returns the kind of join that some keywords make. SQLite takes them in any order. */
    Join join(int from, int to) {
        Join join = Join.INNER;
        for (int at = from; at < to; at++) {
            join = switch (tokens.get(at).key()) {
                case "SEMI", "ANTI", "ASOF", "POSITIONAL" -> Join.OTHER;
                case "CROSS" -> Join.CROSS;
                case "FULL" -> Join.FULL;
                case "LEFT" -> join == Join.INNER ? Join.LEFT : Join.FULL;
                case "RIGHT" -> join == Join.INNER ? Join.RIGHT : Join.FULL;
                default -> join;
            };
            if (join == Join.OTHER) {
                break;
            }
        }
        return join;
    }
}
