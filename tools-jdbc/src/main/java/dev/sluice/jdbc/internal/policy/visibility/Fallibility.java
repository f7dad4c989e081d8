package dev.sluice.jdbc.internal.policy.visibility;

import static java.util.stream.Collectors.groupingBy;

import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.sql.FunctionCall;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Judges whether an operator's filter or view could fail on some row. If it could, a caller who chose which rows it
 * meets would learn that row's values from the failures. It is taken to, unless all that it does with a column is on
 * these lists: compare it, select it, sort by it, or pass it to a function that takes any value.
 */
final class Fallibility {
    private static final String BETWEEN_OPERANDS =
            " , = == <> != < <= > >= <=> AND OR NOT IN BETWEEN WHERE ON HAVING FROM JOIN USING UNION EXCEPT INTERSECT";
    private static final Set<String> BEFORE_OPERAND =
            Words.setOf("( ! SELECT DISTINCT BY EXISTS ANY ALL" + BETWEEN_OPERANDS);
    private static final Set<String> AFTER_OPERAND = Words.setOf(
            ") IS LIKE ILIKE ~~ ~~* !~~ AS ASC DESC NULLS GROUP ORDER LIMIT INNER LEFT RIGHT CROSS" + BETWEEN_OPERANDS);
    private static final Set<String> AFTER_JSONB = Words.setOf("-> ->> @> ?");
    private static final Set<String> BEFORE_QUANTIFIER = Words.setOf("= <> != < <= > >= UNION SELECT");
    private static final Set<String> BEFORE_SUBQUERY = Words.setOf("IN EXISTS ANY ALL");
    private static final Set<String> TOTAL_FUNCTIONS =
            Words.setOf("coalesce ifnull isnull lower upper lcase ucase trim length count");
    private static final Set<String> CLOCK_FUNCTIONS =
            Words.setOf("now curdate date datetime date_trunc date_add date_sub");

    private final Query query;
    private final PolicyDialect dialect;
    private final Map<String, List<Field>> columns;
    private final Map<Token, Token> openingAround = new HashMap<>();
    private final Map<Token, Token> closingOf = new HashMap<>();

    /** The columns are those of every table that the SQL reads, but for those of views, which are judged apart. */
    Fallibility(Query query, List<Field> columns, PolicyDialect dialect) {
        this.query = query;
        this.dialect = dialect;
        this.columns = columns.stream().collect(groupingBy(column -> Words.fold(column.name())));
        Deque<Token> open = new ArrayDeque<>();
        for (Token token : query.tokens()) {
            if (token.is(")")) {
                closingOf.put(open.pop(), token);
            } else if (!open.isEmpty()) {
                openingAround.put(token, open.peek());
            }
            if (token.is("(")) {
                open.push(token);
            }
        }
    }

    boolean mayFail() {
        return !query.calls().stream().allMatch(Fallibility::isTotal)
                || query.tokens().stream().anyMatch(this::mayFailAt)
                || query.names().stream()
                        .filter(this::mayBeColumn)
                        .anyMatch(name -> mayBeCall(name) || isComputedWith(name.span()));
    }

    /** With a second argument, {@code length} decodes bytes. */
    private static boolean isTotal(FunctionCall call) {
        String name = Words.lower(call.name().toString());
        return call.name().parts().get(0).is("EXISTS")
                || CLOCK_FUNCTIONS.contains(name)
                || (TOTAL_FUNCTIONS.contains(name) && (call.arguments() < 2 || !name.equals("length")));
    }

    /** On PostgreSQL, {@code t.f} calls a function if it is no column. */
    private boolean mayBeCall(Name name) {
        return name.isQualified() && named(name.last()).isEmpty();
    }

    /** A subquery that stands for one value may give two, and a virtual column is computed when it is read. */
    private boolean mayFailAt(Token token) {
        Token before = query.before(token.start());
        if (before.is("(") && token.key().matches("SELECT|WITH|TABLE|VALUES")) {
            return !BEFORE_SUBQUERY.contains(query.before(before.start()).key()) || isComputedWith(within(before));
        }
        // After LIKE, each value would be a pattern.
        if (token.key().matches("ANY|ALL|SOME") && !BEFORE_QUANTIFIER.contains(before.key())) {
            return true;
        }
        // A pattern that ends in its escape character fails only on a value that matches up to there.
        if (token.kind() == Token.Kind.STRING && token.text().contains("\\")) {
            return true;
        }
        List<Field> read =
                token.is("*") ? columns.values().stream().flatMap(List::stream).toList() : named(token);
        return token.is("CASE") || !read.stream().allMatch(Field::stored);
    }

    /** Tells a column from a label, and from the words of a constant such as {@code CURRENT_DATE - INTERVAL 1 DAY}. */
    private boolean mayBeColumn(Name name) {
        Token before = query.before(name.span().start());
        boolean isUnit = before.kind() == Token.Kind.NUMBER || before.kind() == Token.Kind.STRING;
        return !before.is("AS")
                && !before.is("::")
                && !query.from(name.span().end()).is(".")
                && (!named(name.last()).isEmpty()
                        || !(isUnit
                                || name.last()
                                        .key()
                                        .matches("INTERVAL|CURRENT_\\w+|TRUE|FALSE|VARYING|BY|NULLS|FIRST|LAST")));
    }

    /** Tells whether an operand, or any pair of parentheses around it, has a neighbour that is not on the lists. */
    private boolean isComputedWith(Span operand) {
        Token last = query.before(operand.end());
        Token after = pastCast(query.from(operand.end()));
        boolean isJson = !named(last).isEmpty() && named(last).stream().allMatch(dialect::holdsParsedJson);
        while (isJson && AFTER_JSONB.contains(after.key()) && next(after).kind() == Token.Kind.STRING) {
            after = pastCast(next(next(after)));
        }
        if (after.is("NOT")) {
            after = next(after);
        }
        if (!(after.kind() == Token.Kind.NONE || AFTER_OPERAND.contains(after.key()))
                || !BEFORE_OPERAND.contains(query.before(operand.start()).key())) {
            return true;
        }
        Token opening = openingAround.get(query.from(operand.start()));
        return opening != null && isComputedWith(within(opening));
    }

    /** Any value can be cast to text. The other cast is the one that PostgreSQL writes after a JSON constant. */
    private Token pastCast(Token token) {
        boolean isConstant = query.before(token.start()).kind() == Token.Kind.STRING;
        String type = next(token).value();
        return token.is("::") && (type.equals("text") || (isConstant && type.equals("jsonb")))
                ? next(next(token))
                : token;
    }

    private Token next(Token token) {
        return query.from(token.end());
    }

    /** Returns a pair of parentheses, with the name before it if that is a function which takes any value. */
    private Span within(Token opening) {
        Token function = query.before(opening.start());
        Token first = TOTAL_FUNCTIONS.contains(Words.lower(function.value())) ? function : opening;
        return new Span(first.start(), closingOf.getOrDefault(opening, opening).end());
    }

    private List<Field> named(Token token) {
        return token.isName() ? columns.getOrDefault(Words.fold(token.value()), List.of()) : List.of();
    }
}
