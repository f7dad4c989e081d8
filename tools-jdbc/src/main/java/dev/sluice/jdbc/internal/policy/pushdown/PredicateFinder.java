package dev.sluice.jdbc.internal.policy.pushdown;

import dev.sluice.jdbc.internal.policy.query.BoundColumn;
import dev.sluice.jdbc.internal.policy.rewrite.Leakproof;
import dev.sluice.jdbc.internal.policy.scope.FromScope;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Literal;
import dev.sluice.jdbc.internal.relation.Literals;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.sql.Condition;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds in a caller's condition the parts of a {@link Leakproof} one, and where that could be applied. */
final class PredicateFinder {
    /**
     * A leakproof condition that means what the caller's does.
     *
     * @param movable whether to apply it to its table is all that the caller's own condition does
     * @param repeatable whether it may be applied to its table as well. It must then reject nulls, or an outer join would
     *     bring back as unmatched what it removed
     */
    record Found(Leakproof predicate, boolean movable, boolean repeatable) {}

    private record Operand(BoundColumn column, String applied, boolean movable) {}

    private final Query query;
    private final PolicyDialect dialect;
    private final Literals literals;
    private final FromScope scope;
    private final FromScope dropped;

    /** The first scope is where the conditions' names are sought. The second holds the tables whose rows they drop. */
    PredicateFinder(Query query, PolicyDialect dialect, Literals literals, FromScope scope, FromScope dropped) {
        this.query = query;
        this.dialect = dialect;
        this.literals = literals;
        this.scope = scope;
        this.dropped = dropped;
    }

    Optional<Found> find(Condition condition) {
        if (condition instanceof Condition.Junction junction) {
            List<Found> parts = junction.parts().stream()
                    .map(this::find)
                    .takeWhile(Optional::isPresent)
                    .map(Optional::get)
                    .toList();
            return Leakproof.join(
                            parts.stream().map(Found::predicate).toList(),
                            junction.operator().equals("AND"))
                    .filter(joined -> parts.size() == junction.parts().size())
                    .map(joined -> new Found(
                            joined,
                            parts.stream().allMatch(Found::movable),
                            parts.stream().allMatch(Found::repeatable)));
        }
        if (condition instanceof Condition.Comparison comparison) {
            return comparison.operator().equals("AGAINST")
                    ? search(comparison)
                    : operand(comparison.left()).flatMap(operand -> compare(operand, comparison));
        }
        return Optional.empty();
    }

    private Optional<Operand> operand(Span span) {
        List<Token> tokens = query.tokens(span);
        int count = tokens.size();
        if (count < 3 || query.name(span).isPresent()) {
            return column(span, "");
        }
        if (tokens.get(0).isName()
                && !tokens.get(0).key().isEmpty()
                && tokens.get(1).is("(")
                && tokens.get(count - 1).is(")")) {
            return column(
                    new Span(tokens.get(1).end(), span.end() - 1), tokens.get(0).key());
        }
        Token operator = tokens.get(count - 2);
        return column(
                new Span(span.start(), operator.start()),
                operator.text() + " " + tokens.get(count - 1).text());
    }

    private Optional<Operand> column(Span span, String applied) {
        return query.name(span)
                .flatMap(name -> scope.bind(name)
                        .filter(bound -> dropped.reads(bound.table())
                                && !bound.table().reference().has(TableReference.Modifier.Kind.SAMPLE))
                        .map(bound -> new Operand(
                                bound,
                                applied,
                                bound.table().isIsolated()
                                        && dropped.alwaysHolds(bound.table())
                                        && scope.isUnambiguous(name))));
    }

    private Optional<Found> compare(Operand operand, Condition.Comparison comparison) {
        String operator = comparison.operator();
        boolean repeatable = !Set.of("IS NULL", "IS NOT TRUE", "IS NOT FALSE").contains(operator);
        List<Literal> values = new ArrayList<>();
        for (Span value : comparison.right()) {
            Optional<Literal> literal = literals.written(query.tokens(value));
            if (literal.isEmpty() && mayCompute(operand, value)) {
                // The clock moves on, so the caller's own condition must not stay beside its value.
                literal = literals.computed(query, value);
                repeatable = false;
            }
            if (literal.isEmpty()) {
                return Optional.empty();
            }
            values.add(literal.get());
        }
        Optional<Leakproof> predicate =
                Leakproof.compare(operand.column(), operand.applied(), operator, values, dialect);
        return predicate.isEmpty()
                ? Optional.empty()
                : Optional.of(new Found(predicate.get(), operand.movable(), repeatable));
    }

    /** A text compares with a value's text otherwise than with the value. A word such as {@code day} may be a column too. */
    private boolean mayCompute(Operand operand, Span value) {
        ShownColumn column = operand.column().column();
        return operand.movable()
                && operand.column().isPlain()
                && column.family() != Comparability.TEXT
                && query.tokens(value).stream()
                        .filter(token ->
                                token.isName() && !query.from(token.end()).is("("))
                        .noneMatch(token -> scope.bind(new Name(List.of(token))).isPresent());
    }

    private Optional<Found> search(Condition.Comparison comparison) {
        List<Token> match = query.tokens(comparison.left());
        List<Token> against = query.tokens(comparison.right().get(0));
        if (match.size() < 4
                || against.size() < 3
                || !match.get(0).is("MATCH")
                || !match.get(1).is("(")
                || match.subList(2, match.size() - 1).stream().anyMatch(token -> token.is(")"))) {
            return Optional.empty();
        }
        List<Span> names =
                query.items(new Span(match.get(1).end(), comparison.left().end() - 1));
        List<Operand> columns =
                names.stream().flatMap(name -> column(name, "").stream()).toList();
        String mode =
                against.subList(2, against.size() - 1).stream().map(Token::text).collect(Collectors.joining(" "));
        return literals.written(against.subList(1, 2))
                .filter(words -> columns.size() == names.size())
                .flatMap(words -> Leakproof.search(
                        columns.stream().map(Operand::column).toList(), words, mode.toUpperCase(Locale.ROOT), dialect))
                .map(search -> new Found(search, columns.stream().allMatch(Operand::movable), false));
    }
}
