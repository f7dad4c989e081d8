package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.policy.query.BoundColumn;
import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.policy.visibility.SortKey;
import dev.sluice.jdbc.internal.relation.ColumnComparison;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that is done inside the barriers of one query, beside the rules. Each method checks what it is offered, so a fault
 * in whatever fills this can lose visible rows, and cannot make anything fail on a hidden one.
 */
public final class Narrowings {
    private static final Pattern DIRECTION = Pattern.compile("( ASC| DESC)?( NULLS (FIRST|LAST))?");

    private record Link(BoundColumn target, BoundColumn source) {}

    private final ResolvedQuery resolved;
    private final PolicyDialect dialect;
    private final Syntax syntax;
    private final Map<TableUse, List<Leakproof>> predicates = new HashMap<>();
    private final Map<TableUse, Link> links = new HashMap<>();
    private final Map<TableUse, List<String>> correlations = new HashMap<>();
    private final Map<TableUse, List<SortKey>> orders = new HashMap<>();
    private final Map<TableUse, Long> limits = new HashMap<>();
    private final List<Span> done = new ArrayList<>();

    /** Returns the narrowings of a query in which there are none yet. */
    public Narrowings(ResolvedQuery resolved, PolicyDialect dialect) {
        this.dialect = dialect;
        this.resolved = resolved;
        this.syntax = resolved.query().syntax();
    }

    public void add(Leakproof predicate) {
        predicates
                .computeIfAbsent(predicate.table(), table -> new ArrayList<>())
                .add(predicate);
    }

    /** Keeps only the rows whose target column has a value that the source has, in a table that is narrowed already. */
    public void link(BoundColumn target, BoundColumn source) {
        if (compare(target, source)
                && !chain(source.table()).contains(target.table())
                && (predicates.containsKey(source.table()) || links.containsKey(source.table()))) {
            links.putIfAbsent(target.table(), new Link(target, source));
        }
    }

    private boolean compare(BoundColumn one, BoundColumn other) {
        return one.comparesLike(other)
                && dialect.comparesSafely(one.column().field(), other.column().field());
    }

    /** Keeps only the rows whose column equals one of an enclosing query, and tells whether it will. */
    public boolean correlate(BoundColumn inner, BoundColumn outer) {
        boolean safe = compare(inner, outer) && hasItsNameAlone(outer.table());
        if (safe) {
            String table = syntax.quoteName(outer.table().name().value());
            correlations
                    .computeIfAbsent(inner.table(), key -> new ArrayList<>())
                    .add(name(inner.column()) + " = " + table + "." + name(outer.column()));
        }
        return safe;
    }

    /**
     * Tells whether no word of the query could give a table's name to anything but that table. Which queries enclose
     * the word does not count: SQLite seeks a CTE's names where it is used, and not where it is written. It also makes
     * up a name for an item of FROM that has none, and lets a query use that.
     */
    private boolean hasItsNameAlone(TableUse table) {
        Set<Token> ofTable = resolved.tables().stream()
                .filter(use -> use.exposure().equals(table.exposure())
                        && use.reference().alias().flatMap(Alias::columns).isEmpty())
                .flatMap(use -> Stream.of(use.name(), use.reference().name().last()))
                .collect(Collectors.toSet());
        String name = Words.fold(table.name().value());
        boolean allNamed = resolved.query().blocks().stream()
                .flatMap(block -> block.allItems().stream())
                .allMatch(item -> item.name().isPresent());
        return allNamed
                && resolved.query().tokens().stream()
                        .filter(token -> syntax.mayName(token)
                                && Words.fold(token.value()).equals(name))
                        .allMatch(token -> ofTable.contains(token)
                                || resolved.query().from(token.end()).is("."));
    }

    /** Keeps only the first rows in an order of plain columns. */
    public void limit(TableUse table, List<SortKey> order, long count) {
        if (order.stream()
                .allMatch(key -> table.isPlain(key.column())
                        && DIRECTION.matcher(key.direction()).matches())) {
            orders.put(table, List.copyOf(order));
            limits.put(table, count);
        }
    }

    /** Takes out of the caller's text a condition whose work is all done inside a barrier. */
    public void drop(Span condition) {
        done.add(condition);
    }

    /** Returns the names of the columns by which an index could narrow a table. */
    public List<String> narrowedBy(TableUse table) {
        return Stream.concat(
                        predicatesOn(table)
                                .filter(Leakproof::mayUseIndex)
                                .flatMap(predicate -> predicate.columns().stream()),
                        Stream.ofNullable(links.get(table))
                                .filter(link -> dialect.mayUseIndex(new ColumnComparison(
                                        link.target().inBarrier(),
                                        name(link.target().column()),
                                        "IN",
                                        List.of())))
                                .map(link -> link.target().column()))
                .map(ShownColumn::name)
                .distinct()
                .toList();
    }

    /** Tells whether every barrier reads all of its table. */
    public boolean isEmpty() {
        return Stream.of(predicates, links, correlations, limits).allMatch(Map::isEmpty);
    }

    /** Returns how many of a table's rows are needed, which is {@link Long#MAX_VALUE} for all. */
    public long mostRows(TableUse table) {
        return limits.getOrDefault(table, Long.MAX_VALUE);
    }

    /**
     * Returns what follows FROM in a SELECT of a table's narrowed rows.
     *
     * @param rows gives a FROM item for what the account sees of a table
     */
    String source(TableUse table, Function<TableUse, String> rows) {
        List<String> conditions =
                new ArrayList<>(predicatesOn(table).map(Leakproof::sql).toList());
        Link link = links.get(table);
        if (link != null) {
            BoundColumn source = link.source();
            String values = "SELECT " + name(source.column()) + " FROM " + source(source.table(), rows);
            conditions.add(dialect.inBarrier(link.target().inBarrier(), values));
        }
        conditions.addAll(correlations(table));
        return rows.apply(table) + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
    }

    /** Returns further conditions, which name an enclosing query's columns and so must stay where the table is. */
    List<String> correlations(TableUse table) {
        return correlations.getOrDefault(table, List.of());
    }

    List<SortKey> order(TableUse table) {
        return orders.getOrDefault(table, List.of());
    }

    /** Returns a table and those that it is linked to. */
    private List<TableUse> chain(TableUse table) {
        return Stream.iterate(
                        Optional.of(table),
                        Optional::isPresent,
                        each -> each.map(links::get).map(link -> link.source().table()))
                .map(Optional::orElseThrow)
                .toList();
    }

    boolean reorders(TableUse table) {
        return links.containsKey(table)
                || correlations.containsKey(table)
                || predicatesOn(table).anyMatch(Leakproof::searches);
    }

    List<Span> dropped() {
        return done;
    }

    private Stream<Leakproof> predicatesOn(TableUse table) {
        return predicates.getOrDefault(table, List.of()).stream();
    }

    private String name(ShownColumn column) {
        return syntax.quoteName(column.name());
    }
}
