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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Keeps {@code GROUP BY} a primary key working where the engine sees no key in a subquery. The table's other columns
 * are added to the grouping, which splits no group. One that has no equality is grouped, and read back, as text.
 */
final class KeyGrouping {
    private static final Set<String> GROUPING_SETS = Set.of("ROLLUP", "CUBE", "GROUPING");

    private final Sources sources;
    private final Query query;
    private final Splice splice;
    private final NavigableMap<Integer, Name> namesByStart = new TreeMap<>();

    /** A grouped SELECT, with its stars and the names inside it by their last parts. */
    private record Grouped(
            SelectBlock block, FromScope scope, SelectList selected, List<Span> stars, Map<String, List<Name>> names) {
        List<Name> called(String name) {
            return names.getOrDefault(name, List.of());
        }
    }

    KeyGrouping(Sources sources, Splice splice) {
        this.sources = sources;
        this.query = sources.query();
        this.splice = splice;
        query.names().forEach(name -> namesByStart.put(name.span().start(), name));
    }

    /** The function gives the name by which the rewritten query knows a replaced table. */
    void mend(Function<Source, Optional<String>> alias) {
        for (SelectBlock block : query.blocks()) {
            if (block.groupBy().isEmpty()) {
                continue;
            }
            FromScope scope = sources.scope(block);
            SelectList selected = new SelectList(query, block, scope);
            Set<Binding> grouped = grouped(block, scope, selected);
            List<Source> keyed = scope.sources().stream()
                    .filter(source -> isKeyGrouped(source, grouped))
                    .toList();
            if (!keyed.isEmpty()) {
                Grouped select = survey(block, scope, selected);
                keyed.forEach(source -> alias.apply(source).ifPresent(name -> free(select, source, name)));
            }
        }
    }

    private Grouped survey(SelectBlock block, FromScope scope, SelectList selected) {
        List<Span> stars = block.select().stream()
                .filter(item -> query.text(item).endsWith("*"))
                .toList();
        Map<String, List<Name>> names = namesByStart
                .subMap(block.span().start(), block.span().end())
                .values()
                .stream()
                .collect(Collectors.groupingBy(Name::simple));
        return new Grouped(block, scope, selected, stars, names);
    }

    private Set<Binding> grouped(SelectBlock block, FromScope scope, SelectList selected) {
        Set<Binding> grouped = new HashSet<>();
        for (Span item : block.groupBy()) {
            for (List<Token> key : keys(query.tokens(item))) {
                SelectList.name(key)
                        .flatMap(scope::bindValue)
                        .or(() -> key.size() == 1 ? selected.columnAt(key.get(0)) : Optional.empty())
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

    private static boolean isKeyGrouped(Source source, Set<Binding> grouped) {
        List<ShownColumn> key = source.exposure().key();
        return !key.isEmpty() && key.stream().allMatch(column -> grouped.contains(new Binding(source, column)));
    }

    private void free(Grouped select, Source source, String alias) {
        List<Span> stars = select.stars().stream()
                .filter(star -> isStarOf(star, select.scope(), source))
                .toList();
        StringBuilder keys = new StringBuilder();
        for (ShownColumn column : source.columns()) {
            List<Name> uses = select.called(column.name());
            if ((!stars.isEmpty() || !uses.isEmpty())
                    && uses.stream().noneMatch(use -> isInGroupingSet(use, select, source))) {
                keys.append(", ").append(column(alias, column)).append(isIncomparable(column) ? "::text" : "");
            }
        }
        boolean comparable = source.columns().stream().noneMatch(KeyGrouping::isIncomparable);
        if (comparable
                && select.called(source.name().value()).stream().anyMatch(name -> isWholeRow(name, source, stars))) {
            keys.append(", ").append(alias);
        }
        List<Span> groupBy = select.block().groupBy();
        splice.insert(groupBy.get(groupBy.size() - 1).end(), keys.toString());
        if (!comparable) {
            readBackFromText(select, source, alias, stars);
        }
    }

    /** As a key of every set, such a column would no longer be null in the subtotals. */
    private boolean isInGroupingSet(Name name, Grouped select, Source source) {
        return select.block().groupBy().stream()
                        .filter(item -> item.contains(name.span()))
                        .anyMatch(item ->
                                GROUPING_SETS.contains(query.tokens(item).get(0).key()))
                && select.scope().bind(name).map(Binding::source).equals(Optional.of(source));
    }

    private boolean isStarOf(Span star, FromScope scope, Source source) {
        List<Token> tokens = query.tokens(star);
        return tokens.size() < 3
                || scope.named(tokens.get(tokens.size() - 3).value()).equals(Optional.of(source));
    }

    private boolean isWholeRow(Name name, Source source, List<Span> stars) {
        return !name.isQualified()
                && !name.span().equals(source.name().span())
                && stars.stream().noneMatch(star -> star.contains(name.span()));
    }

    private void readBackFromText(Grouped select, Source source, String alias, List<Span> stars) {
        for (Span star : stars) {
            if (!splice.touches(star)
                    && (query.tokens(star).size() > 1 || select.selected().readsOneTable())) {
                splice.replace(
                        star,
                        source.columns().stream()
                                .map(column -> readBack(alias, column))
                                .collect(Collectors.joining(", ")));
            }
        }
        for (ShownColumn column : source.columns()) {
            for (Name name : isIncomparable(column) ? select.called(column.name()) : List.<Name>of()) {
                if (!splice.touches(name.span())
                        && select.scope().bind(name).equals(Optional.of(new Binding(source, column)))
                        && isOperand(name, select)) {
                    splice.replace(name.span(), readBack(alias, column));
                }
            }
        }
    }

    /** Tells a column of this very block from a label, and from an ordering by one. */
    private boolean isOperand(Name name, Grouped select) {
        return !select.selected().isLabel(name)
                && sources.around(name.span())
                        .get(0)
                        .span()
                        .equals(select.block().span());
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
