package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Literal;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds where an operator's SQL has the engine convert a column's values unasked, which may fail on one of them. The text
 * is cut into comparisons, and all that stands in one must be alike.
 *
 * @param columns those of each table that it reads, by the table's folded name
 */
record Conversions(Query query, Map<String, List<Field>> columns, PolicyDialect dialect) {
    private static final Set<String> BEFORE_CONDITION = Words.setOf("AND OR WHERE ON HAVING");
    private static final Set<String> BEFORE_LIST = Words.setOf("FROM BY LIMIT UNION");
    private static final Set<String> COMPARING =
            Words.setOf("= == <> != < <= > >= <=> IN IS LIKE ILIKE ~~ BETWEEN EXISTS");
    private static final String MOMENTS = "NOW|TIMESTAMP.*|(CURRENT_|LOCAL)TIMESTAMP|INTERVAL";
    private static final Literal INSTANT =
            new Literal("CAST('2000-01-01' AS timestamp with time zone)", Literal.Kind.TIMESTAMP, false);
    private static final Literal FRACTION = new Literal("0.5", Literal.Kind.DECIMAL, false);
    private static final Literal NUMBER = new Literal("0", Literal.Kind.INTEGER, false);

    boolean mayFail() {
        List<Token> comparison = new ArrayList<>();
        // A filter is read as SELECT (condition).
        boolean isCondition = query.tokens().get(1).is("(");
        int depth = 0;
        for (Token token : query.tokens()) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (token.is("AND") && has(comparison, "BETWEEN") && !has(comparison, "AND")) {
                comparison.add(token);
            } else if (BEFORE_CONDITION.contains(token.key())
                    || BEFORE_LIST.contains(token.key())
                    || (token.is(",") && depth == 0)) {
                if (mayFail(comparison, isCondition)) {
                    return true;
                }
                comparison.clear();
                isCondition = BEFORE_CONDITION.contains(token.key());
            } else {
                comparison.add(token);
            }
        }
        return mayFail(comparison, isCondition)
                || (has(query.tokens(), "UNION|EXCEPT|INTERSECT") && mayWiden(query.tokens()));
    }

    /** Tells whether to give some values one type could overflow, as a late date does when it becomes a timestamp. */
    private boolean mayWiden(List<Token> tokens) {
        List<Field> narrow = tokens.stream()
                .flatMap(token -> meant(token).stream())
                .filter(column -> !column.isInteger() && column.family() != Comparability.TEXT)
                .toList();
        return kinds(narrow.stream()) > 1
                || (has(tokens, MOMENTS)
                        && narrow.stream()
                                .anyMatch(column -> column.family() == Comparability.TIME
                                        && !column.type().endsWith(" with time zone")));
    }

    private static boolean has(List<Token> tokens, String keys) {
        return tokens.stream().anyMatch(token -> token.key().matches(keys));
    }

    private boolean mayFail(List<Token> comparison, boolean isCondition) {
        List<Field> meeting =
                comparison.stream().flatMap(token -> meant(token).stream()).toList();
        if (meeting.size() > 1
                && !meeting.stream().allMatch(column -> column.family().isSafe())) {
            return true;
        }
        if (has(comparison, "COALESCE") && mayWiden(comparison)) {
            return true;
        }
        if (meeting.stream().anyMatch(column -> mayTakeAConstantsType(column, comparison))) {
            return true;
        }
        // A decimal may be too large for the float that it is compared with.
        if (kinds(meeting.stream().filter(column -> column.family() == Comparability.NUMBER && !column.isInteger()))
                > 1) {
            return true;
        }
        // Other engines than these convert a text to whatever it meets, even to a truth value.
        List<Field> strict = meeting.stream()
                .filter(column -> !dialect.comparesSafely(column, NUMBER))
                .toList();
        boolean meetsConstant = comparison.stream()
                .anyMatch(token -> token.kind() == Token.Kind.NUMBER
                        || token.key().matches("TRUE|FALSE|LENGTH|COUNT|DATE|TIMESTAMP|NOW|CURRENT_(DATE|TIMESTAMP)"));
        boolean standsAlone = isCondition && comparison.stream().noneMatch(token -> COMPARING.contains(token.key()));
        return (!strict.isEmpty() && kinds(meeting.stream()) > 1)
                || ((meetsConstant || standsAlone)
                        && strict.stream().anyMatch(column -> column.family() == Comparability.TEXT));
    }

    private boolean mayTakeAConstantsType(Field column, List<Token> comparison) {
        boolean hasFraction = comparison.stream()
                .anyMatch(token ->
                        token.kind() == Token.Kind.NUMBER && !token.text().matches("\\d+"));
        return switch (column.family()) {
            case TIME -> has(comparison, MOMENTS) && !dialect.comparesSafely(column, INSTANT);
            case NUMBER ->
                (hasFraction && !dialect.comparesSafely(column, FRACTION))
                        || (!column.isInteger() && has(comparison, "FLOAT[48]?|REAL|DOUBLE"));
            default -> false;
        };
    }

    private static long kinds(Stream<Field> columns) {
        return columns.map(column ->
                        column.isInteger() ? "integer" : column.family() == Comparability.TEXT ? "text" : column.type())
                .distinct()
                .count();
    }

    /** Returns the columns that a word may mean: its qualifier's, or else those of its own SELECT, or else any. */
    private List<Field> meant(Token word) {
        if (!word.isName()
                || query.from(word.end()).is(".")
                || query.before(word.start()).is("AS")) {
            return List.of();
        }
        Token dot = query.before(word.start());
        String qualifier = Words.fold(query.before(dot.start()).value());
        Stream<TableReference> near = dot.is(".")
                ? query.tables().stream()
                        .filter(table -> table.alias()
                                .filter(alias ->
                                        Words.fold(alias.name().value()).equals(qualifier))
                                .isPresent())
                : query.blocks().stream()
                        .filter(block -> block.span().contains(word.span()))
                        .reduce((outer, inner) -> inner)
                        .stream()
                        .map(SelectBlock::allItems)
                        .flatMap(List::stream)
                        .flatMap(item -> item.table().stream());
        List<Field> found = named(
                word,
                Stream.concat(
                        near.map(table -> Words.fold(table.name().simple())),
                        dot.is(".") ? Stream.of(qualifier) : Stream.empty()));
        return found.isEmpty() ? named(word, columns.keySet().stream()) : found;
    }

    private List<Field> named(Token word, Stream<String> tables) {
        String name = Words.fold(word.value());
        return tables.distinct()
                .flatMap(table -> columns.getOrDefault(table, List.of()).stream())
                .filter(column -> Words.fold(column.name()).equals(name))
                .toList();
    }
}
