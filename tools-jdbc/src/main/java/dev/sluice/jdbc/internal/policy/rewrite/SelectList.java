package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.policy.fence.Binding;
import dev.sluice.jdbc.internal.policy.fence.FromScope;
import dev.sluice.jdbc.internal.policy.fence.Source;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The labels and positions of one grouped select list, and the stored columns that they stand for. */
final class SelectList {
    /** More than PostgreSQL takes in a select list. */
    private static final int MOST_COLUMNS = 2_000;

    private static final Set<String> AFTER_SORT_KEY = Words.setOf(", ASC DESC NULLS LIMIT OFFSET FETCH");

    private final Query query;
    private final SelectBlock block;
    private final FromScope scope;
    private final Map<String, Optional<Binding>> byLabel = new HashMap<>();
    private final Map<String, Optional<Binding>> byPosition = new HashMap<>();
    private final Set<Integer> starts = new HashSet<>();

    SelectList(Query query, SelectBlock block, FromScope scope) {
        this.query = query;
        this.block = block;
        this.scope = scope;
        boolean countable = true;
        for (Span item : block.select()) {
            starts.add(item.start());
            List<Token> tokens = query.tokens(item);
            countable &= byPosition.size() < MOST_COLUMNS;
            if (tokens.isEmpty() || tokens.get(tokens.size() - 1).is("*")) {
                countable = countable && countStar(tokens);
            } else {
                Optional<Binding> column = read(tokens);
                if (countable) {
                    count(column);
                }
            }
        }
    }

    private void count(Optional<Binding> column) {
        byPosition.put(String.valueOf(byPosition.size() + 1), column);
    }

    /** Gives a star's columns their positions, and tells whether they are known. */
    private boolean countStar(List<Token> star) {
        Optional<Source> table = starred(star);
        table.ifPresent(source -> source.columns().forEach(column -> count(Optional.of(new Binding(source, column)))));
        return table.isPresent();
    }

    /** Notes an item's label, and returns the column that the item is, if it is one. */
    private Optional<Binding> read(List<Token> item) {
        int last = item.size() - 1;
        boolean named = item.get(last).isName();
        List<Token> expression = named && last > 0 && !item.get(last - 1).is(".")
                ? item.subList(0, item.get(last - 1).is("AS") ? last - 1 : last)
                : item;
        Optional<Binding> column = name(expression).flatMap(scope::bindValue);
        if (named) {
            byLabel.putIfAbsent(item.get(last).value(), column);
        }
        return column;
    }

    private Optional<Source> starred(List<Token> star) {
        if (star.size() == 1 && readsOneTable()) {
            return scope.sources().stream().findFirst();
        }
        return star.size() == 3 ? scope.named(star.get(0).value()) : Optional.empty();
    }

    /** Tells whether a bare star stands for one table's columns. */
    boolean readsOneTable() {
        return block.from().size() == 1 && block.from().get(0).table().isPresent();
    }

    /** Returns the column that a label or a position stands for. */
    Optional<Binding> columnAt(Token key) {
        return key.isName()
                ? byLabel.getOrDefault(key.value(), Optional.empty())
                : byPosition.getOrDefault(key.text(), Optional.empty());
    }

    /** Tells whether a name gives a label, as after {@code AS} or another operand, or orders the rows by one. */
    boolean isLabel(Name name) {
        if (name.isQualified() || starts.contains(name.span().start())) {
            return false;
        }
        List<Token> before = query.tokens(new Span(0, name.span().start()));
        Token previous = before.get(before.size() - 1);
        if (previous.is("BY") || previous.is(",")) {
            return byLabel.containsKey(name.simple()) && isSortKey(name);
        }
        return previous.is("AS")
                || previous.is(")")
                || (previous.kind() != Token.Kind.SYMBOL && !query.syntax().isReserved(previous));
    }

    private boolean isSortKey(Name name) {
        return block.groupBy().get(0).end() < name.span().start()
                && query.tokens(new Span(name.span().end(), block.span().end())).stream()
                        .limit(1)
                        .allMatch(next -> AFTER_SORT_KEY.contains(next.key()));
    }

    /** Returns the name that these tokens spell, if they are nothing else. */
    static Optional<Name> name(List<Token> tokens) {
        boolean dotted = tokens.size() % 2 == 1
                && IntStream.range(0, tokens.size())
                        .allMatch(i -> i % 2 == 0
                                ? tokens.get(i).isName()
                                : tokens.get(i).is("."));
        return dotted
                ? Optional.of(new Name(tokens.stream().filter(Token::isName).toList()))
                : Optional.empty();
    }
}
