package dev.sluice.jdbc.internal.policy.pushdown;

import dev.sluice.jdbc.internal.policy.query.BoundColumn;
import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.rewrite.Leakproof;
import dev.sluice.jdbc.internal.policy.rewrite.Narrowings;
import dev.sluice.jdbc.internal.policy.scope.FromScope;
import dev.sluice.jdbc.internal.policy.scope.FromScopes;
import dev.sluice.jdbc.internal.policy.scope.PlainSubquery;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.Literals;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Condition;
import dev.sluice.jdbc.internal.sql.FromItem;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What each barrier of one query may do inside, with no change to the answer: apply leakproof predicates, keep only the
 * rows that can join those of a narrower table, and stop after the first rows.
 */
public final class Pushdown {
    /** Beyond this the search, which pairs names with tables, would take longer than it could save. */
    private static final int MOST_TABLES = 64;

    private static final int MOST_PREDICATES = 128;
    private static final int MOST_HOPS = 4;

    /** An equality that drops every row of the target's table whose value the source's table lacks. */
    private record Link(BoundColumn target, BoundColumn source) {}

    private final FromScopes scopes;
    private final Query query;
    private final PolicyDialect dialect;
    private final Literals literals;
    private final Narrowings narrowings;
    private final List<Leakproof> predicates = new ArrayList<>();
    private final List<Link> candidates = new ArrayList<>();

    private Pushdown(ResolvedQuery resolved, PolicyDialect dialect, Literals literals) {
        this.scopes = new FromScopes(resolved);
        this.query = resolved.query();
        this.dialect = dialect;
        this.literals = literals;
        this.narrowings = new Narrowings(resolved, dialect);
    }

    /** Searches a query, of whose result at most so many rows will be read. */
    public static Narrowings find(ResolvedQuery resolved, PolicyDialect dialect, Literals literals, long mostRows) {
        Pushdown search = new Pushdown(resolved, dialect, literals);
        // Such a column's name may look like a literal, and is another inside the barrier.
        boolean renames = resolved.tables().stream()
                .flatMap(table -> table.columns().stream().map(ShownColumn::name))
                .anyMatch(name -> !dialect.passedAs(name).equals(name));
        if (!renames
                && resolved.tables().size() <= MOST_TABLES
                && resolved.tables().stream().anyMatch(TableUse::isIsolated)) {
            for (SelectBlock block : resolved.query().blocks()) {
                if (block.allItems().size() <= MOST_TABLES && PlainSubquery.joinsPlainly(block)) {
                    search.searchJoins(block.from());
                    search.searchWhere(block, mostRows);
                }
            }
            search.chooseLinks();
        }
        return search.narrowings;
    }

    private void searchWhere(SelectBlock block, long mostRows) {
        FromScope scope = scopes.of(block);
        boolean allInside = true;
        for (Condition conjunct : conjuncts(block.where())) {
            allInside &= apply(conjunct, scope, scope) || correlate(conjunct, scope) || isAlwaysTrue(conjunct);
        }
        if (allInside
                && block.from().size() == 1
                && scopes.tableOf(block.from().get(0))
                        .filter(Pushdown::isReadWhole)
                        .isPresent()) {
            FirstRows.limit(query, block, scope, mostRows, narrowings);
            FirstRows.limitToExtreme(query, block, scope, dialect, narrowings);
        }
    }

    private void searchJoins(List<FromItem> items) {
        int first = 0;
        for (int i = 0; i < items.size(); i++) {
            FromItem item = items.get(i);
            searchJoins(item.nested());
            first = item.join() == FromItem.Join.COMMA ? i : first;
            FromScope both = new FromScope(scopes, items.subList(first, i + 1));
            FromScope left = new FromScope(scopes, items.subList(first, i));
            FromScope right = new FromScope(scopes, List.of(item));
            FromScope dropped = switch (item.join()) {
                case INNER, CROSS -> both;
                case LEFT -> right;
                case RIGHT -> left;
                default -> new FromScope(scopes, List.of());
            };
            conjuncts(item.on()).forEach(conjunct -> apply(conjunct, both, dropped));
            // After a comma, SQLite looks for the left column among the earlier tables too.
            for (Token column : first == 0 ? item.using().map(query::tokens).orElse(List.of()) : List.<Token>of()) {
                Name name = new Name(List.of(column));
                left.bind(name)
                        .ifPresent(one -> right.bind(name).ifPresent(other -> linkBothWays(one, other, dropped)));
            }
        }
    }

    private List<Condition> conjuncts(Optional<Span> condition) {
        return condition.map(span -> Condition.read(query, span).conjuncts()).orElse(List.of());
    }

    /** Uses a condition that drops the rows of some tables, and tells whether all of its work is done inside a barrier. */
    private boolean apply(Condition conjunct, FromScope scope, FromScope dropped) {
        Optional<PredicateFinder.Found> found = new PredicateFinder(query, dialect, literals, scope, dropped)
                .find(conjunct)
                .filter(each -> predicates.size() < MOST_PREDICATES && (each.movable() || each.repeatable()));
        if (found.isPresent()) {
            predicates.add(found.get().predicate());
            narrowings.add(found.get().predicate());
            if (found.get().movable() && (!found.get().repeatable() || dialect.estimatesThroughBarriers())) {
                narrowings.drop(conjunct.span());
            }
            return found.get().movable();
        }
        if (conjunct instanceof Condition.Comparison comparison
                && comparison.right().size() == 1) {
            Span right = comparison.right().get(0);
            query.name(comparison.left()).flatMap(scope::bind).ifPresent(left -> {
                if (comparison.operator().equals("=")) {
                    query.name(right).flatMap(scope::bind).ifPresent(other -> linkBothWays(left, other, dropped));
                } else if (comparison.operator().equals("IN") && dropped.reads(left.table())) {
                    columnSelectedBy(right).ifPresent(source -> link(left, source));
                }
            });
        }
        return false;
    }

    private Optional<BoundColumn> columnSelectedBy(Span subquery) {
        return scopes.blockAt(subquery.start())
                .filter(block -> block.span().equals(subquery) && block.select().size() == 1)
                .filter(block -> block.groupBy().isEmpty()
                        && block.having().isEmpty()
                        && block.others().isEmpty())
                .flatMap(block -> query.name(block.select().get(0)).flatMap(scopes.of(block)::bind));
    }

    private boolean isAlwaysTrue(Condition conjunct) {
        return query.text(conjunct.span()).matches("1 ?= ?1");
    }

    /** Uses {@code column = outer.column}, and tells whether that is now applied inside a barrier. */
    private boolean correlate(Condition conjunct, FromScope scope) {
        if (!(conjunct instanceof Condition.Comparison equality)
                || !equality.operator().equals("=")) {
            return false;
        }
        List<Name> names = Stream.of(equality.left(), equality.right().get(0))
                .flatMap(side -> query.name(side).stream())
                .toList();
        for (int i = 0; names.size() == 2 && i < 2; i++) {
            Name outerName = names.get(1 - i);
            Optional<BoundColumn> outer = outerColumn(outerName, scope);
            Optional<BoundColumn> inner = scope.bind(names.get(i))
                    .filter(bound -> outer.filter(bound::comparesLike).isPresent());
            if (inner.isPresent()
                    && dialect.correlatesSubqueries()
                    && isReadWhole(inner.get().table())
                    && scope.tables().contains(inner.get().table())
                    && outer.orElseThrow()
                            .table()
                            .name()
                            .value()
                            .equals(outerName.qualifier().orElse(""))) {
                return narrowings.correlate(inner.get(), outer.orElseThrow());
            }
            inner.ifPresent(target -> link(target, outer.orElseThrow()));
        }
        return false;
    }

    /** Finds {@code table.column} in the one enclosing query that has anything of that name. */
    private Optional<BoundColumn> outerColumn(Name name, FromScope scope) {
        String table = name.qualifier().orElse("");
        List<FromScope> holders = scopes.around(name.span()).stream()
                .map(scopes::of)
                .filter(outer -> outer.has(table))
                .toList();
        return name.parts().size() == 2 && !scope.has(table) && holders.size() == 1
                ? holders.get(0).bind(name)
                : Optional.empty();
    }

    private void linkBothWays(BoundColumn one, BoundColumn other, FromScope dropped) {
        if (dropped.reads(one.table())) {
            link(one, other);
        }
        if (dropped.reads(other.table())) {
            link(other, one);
        }
    }

    /** A link reads its source a second time, which must give the same rows and cost little. */
    private void link(BoundColumn target, BoundColumn source) {
        if (target.comparesLike(source)
                && isReadWhole(target.table())
                && isReadWhole(source.table())
                && source.table().exposure().relation().kind() != Relation.Kind.DERIVED) {
            candidates.add(new Link(target, source));
        }
    }

    private static boolean isReadWhole(TableUse table) {
        return table.reference().modifiers().stream()
                .allMatch(each -> each.kind() == TableReference.Modifier.Kind.INDEX_HINT);
    }

    /** Tables that are narrowed by their key, and then by an index, are followed first, as likely to have the fewest rows. */
    private void chooseLinks() {
        Set<TableUse> settled = new HashSet<>();
        spread(tablesOf(predicate -> predicate.columns().stream().allMatch(ShownColumn::isKey)), settled);
        spread(
                tablesOf(predicate -> predicate.columns().stream()
                        .allMatch(column -> column.field().indexed())),
                settled);
        spread(tablesOf(predicate -> true), settled);
    }

    private Set<TableUse> tablesOf(Predicate<Leakproof> test) {
        return predicates.stream().filter(test).map(Leakproof::table).collect(Collectors.toSet());
    }

    /** Gives each table that is not yet settled one link, by the shortest way from the seeds, so none forms a circle. */
    private void spread(Set<TableUse> seeds, Set<TableUse> settled) {
        Set<TableUse> frontier = new HashSet<>(seeds);
        frontier.removeAll(settled);
        for (int hop = 0; hop < MOST_HOPS && !frontier.isEmpty(); hop++) {
            settled.addAll(frontier);
            Set<TableUse> reached = new HashSet<>();
            for (Link link : candidates) {
                TableUse target = link.target().table();
                if (frontier.contains(link.source().table()) && !settled.contains(target) && reached.add(target)) {
                    narrowings.link(link.target(), link.source());
                }
            }
            frontier = reached;
        }
        settled.addAll(frontier);
    }
}
