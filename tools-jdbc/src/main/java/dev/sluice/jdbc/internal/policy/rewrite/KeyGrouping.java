package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.policy.fence.Binding;
import dev.sluice.jdbc.internal.policy.fence.FromScope;
import dev.sluice.jdbc.internal.policy.fence.Source;
import dev.sluice.jdbc.internal.policy.fence.Sources;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.Family;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Keeps {@code GROUP BY} a primary key working where the engine sees no key in a subquery. The table's other columns
 * are added to the grouping, which splits no group. One that has no equality is grouped, and read back, as text.
 */
final class KeyGrouping {
    private final Sources sources;
    private final Query query;
    private final Splice splice;

    KeyGrouping(Sources sources, Splice splice) {
        this.sources = sources;
        this.query = sources.query();
        this.splice = splice;
    }

    /** The function gives the name by which the rewritten query knows a replaced table. */
    void mend(Function<Source, Optional<String>> alias) {
        for (SelectBlock block : query.blocks()) {
            if (block.groupBy().isEmpty()) {
                continue;
            }
            FromScope scope = sources.scope(block);
            Set<Binding> grouped = grouped(block, scope);
            for (Source source :
                    grouped.stream().map(Binding::source).distinct().toList()) {
                if (isKeyGrouped(source, grouped)) {
                    alias.apply(source).ifPresent(name -> free(block, scope, source, name));
                }
            }
        }
    }

    private Set<Binding> grouped(SelectBlock block, FromScope scope) {
        Set<Binding> grouped = new LinkedHashSet<>();
        for (Span item : block.groupBy()) {
            for (List<Token> key : keys(query.tokens(item))) {
                name(key)
                        .flatMap(scope::bind)
                        .or(() ->
                                selected(block, key).flatMap(KeyGrouping::name).flatMap(scope::bind))
                        .ifPresent(grouped::add);
            }
        }
        return grouped;
    }

    /** Returns the keys of {@code a} or of {@code (a, b)}. */
    private static List<List<Token>> keys(List<Token> item) {
        if (item.size() < 3
                || !item.get(0).is("(")
                || item.stream().filter(token -> token.is("(")).count() > 1
                || !item.get(item.size() - 1).is(")")) {
            return List.of(item);
        }
        List<List<Token>> keys = new ArrayList<>();
        int start = 1;
        for (int i = 1; i < item.size(); i++) {
            if (item.get(i).is(",") || item.get(i).is(")")) {
                keys.add(item.subList(start, i));
                start = i + 1;
            }
        }
        return keys;
    }

    /** Returns the expression of the select item that a position or a label stands for. */
    private Optional<List<Token>> selected(SelectBlock block, List<Token> key) {
        for (int i = 0; key.size() == 1 && i < block.select().size(); i++) {
            List<Token> item = query.tokens(block.select().get(i));
            int last = item.size() - 1;
            boolean labelled =
                    last > 0 && item.get(last).isName() && !item.get(last - 1).is(".");
            if (key.get(0).text().equals(String.valueOf(i + 1))
                    || (last >= 0
                            && item.get(last).isName()
                            && item.get(last).value().equals(key.get(0).value()))) {
                return Optional.of(labelled ? item.subList(0, item.get(last - 1).is("AS") ? last - 1 : last) : item);
            }
            if (key.get(0).kind() == Token.Kind.NUMBER
                    && last >= 0
                    && item.get(last).is("*")) {
                break;
            }
        }
        return Optional.empty();
    }

    private static Optional<Name> name(List<Token> tokens) {
        boolean dotted = tokens.size() % 2 == 1
                && IntStream.range(0, tokens.size())
                        .allMatch(i -> i % 2 == 0
                                ? tokens.get(i).isName()
                                : tokens.get(i).is("."));
        return dotted
                ? Optional.of(new Name(tokens.stream().filter(Token::isName).toList()))
                : Optional.empty();
    }

    private static boolean isKeyGrouped(Source source, Set<Binding> grouped) {
        List<ShownColumn> key = source.exposure().key();
        return !key.isEmpty() && key.stream().allMatch(column -> grouped.contains(new Binding(source, column)));
    }

    private void free(SelectBlock block, FromScope scope, Source source, String alias) {
        List<Span> stars = block.select().stream()
                .filter(item -> isStarOf(item, scope, source))
                .toList();
        List<Name> names = query.names().stream()
                .filter(name -> block.span().contains(name.span()))
                .toList();
        Set<String> words = names.stream().map(Name::simple).collect(Collectors.toSet());
        StringBuilder keys = new StringBuilder();
        for (ShownColumn column : source.columns()) {
            if (!stars.isEmpty() || words.contains(column.name())) {
                keys.append(", ").append(column(alias, column)).append(isIncomparable(column) ? "::text" : "");
            }
        }
        if (names.stream().anyMatch(name -> isWholeRow(name, source))) {
            keys.append(", ").append(alias);
        }
        splice.insert(block.groupBy().get(block.groupBy().size() - 1).end(), keys.toString());
        if (source.columns().stream().anyMatch(KeyGrouping::isIncomparable)) {
            readBackFromText(block, scope, source, alias, stars);
        }
    }

    private boolean isStarOf(Span item, FromScope scope, Source source) {
        List<Token> tokens = query.tokens(item);
        return query.text(item).endsWith("*")
                && (tokens.size() < 3
                        || scope.named(tokens.get(tokens.size() - 3).value()).equals(Optional.of(source)));
    }

    private boolean isWholeRow(Name name, Source source) {
        return !name.isQualified()
                && name.simple().equals(source.name().value())
                && !name.span().equals(source.name().span())
                && !query.sql().startsWith(".", name.span().end())
                && source.columns().stream().noneMatch(KeyGrouping::isIncomparable);
    }

    private void readBackFromText(SelectBlock block, FromScope scope, Source source, String alias, List<Span> stars) {
        for (Span star : stars) {
            if (!splice.touches(star)
                    && (query.tokens(star).size() > 1 || block.from().size() == 1)) {
                splice.replace(
                        star,
                        source.columns().stream()
                                .map(column -> readBack(alias, column))
                                .collect(Collectors.joining(", ")));
            }
        }
        for (Name name : query.names()) {
            if (block.span().contains(name.span()) && isOperand(name, block) && !splice.touches(name.span())) {
                scope.bind(name)
                        .filter(binding -> binding.source().equals(source) && isIncomparable(binding.column()))
                        .ifPresent(binding -> splice.replace(name.span(), readBack(alias, binding.column())));
            }
        }
    }

    /** Tells a column of this very block from a label, which follows {@code AS} or another operand. */
    private boolean isOperand(Name name, SelectBlock block) {
        List<Token> before = query.tokens(new Span(0, name.span().start()));
        Token previous = before.get(before.size() - 1);
        boolean isLabel = previous.is("AS")
                || previous.is(")")
                || (previous.kind() != Token.Kind.SYMBOL && !query.syntax().isReserved(previous) && !previous.is("BY"));
        return !isLabel && sources.around(name.span()).get(0).span().equals(block.span());
    }

    private String readBack(String alias, ShownColumn column) {
        return isIncomparable(column)
                ? "(" + column(alias, column) + "::text::" + column.field().type() + ")"
                : column(alias, column);
    }

    private String column(String alias, ShownColumn column) {
        return alias + "." + query.syntax().quoteName(column.name());
    }

    private static boolean isIncomparable(ShownColumn column) {
        return column.mask().isEmpty() && column.family() == Family.INCOMPARABLE;
    }
}
