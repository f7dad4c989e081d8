package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.relation.Family;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.FromItem;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds conditions that can be copied inside a fence, where they let an index serve and change no answer.
 *
 * <p>A condition qualifies if it cannot fail, and if the query drops every row of the table that does not meet it. It
 * must therefore reject nulls too, or an outer join would bring back as unmatched what the copy removed. An equality
 * between two tables carries the narrower one's conditions over to the other.
 */
public final class Narrowing {
    private static final int MOST_HOPS = 4;
    private static final int MOST_CONDITIONS = 32;

    /** Beyond this the search, which pairs names with tables, would take longer than it could save. */
    private static final int MOST_SOURCES = 64;

    private record Link(Binding target, Binding source) {}

    private final Sources sources;
    private final Query query;
    private final PolicyDialect dialect;
    private final Map<Source, List<String>> own = new LinkedHashMap<>();
    private final Set<Source> keyed = new LinkedHashSet<>();
    private final List<Link> links = new ArrayList<>();
    private final Map<Source, Link> chosen = new HashMap<>();
    private final Map<Source, List<String>> correlated = new HashMap<>();

    public Narrowing(Sources sources) {
        this.sources = sources;
        this.query = sources.query();
        this.dialect = sources.dialect();
        if (sources.all().size() <= MOST_SOURCES) {
            query.blocks().forEach(this::search);
            Set<Source> settled = new HashSet<>();
            spread(keyed, settled);
            spread(own.keySet(), settled);
        }
    }

    /**
     * Returns the conditions for one table, over its columns' bare names.
     *
     * @param relation gives the SQL that names what the account sees of another table
     */
    public List<String> conditions(Source source, Function<Source, String> relation) {
        List<String> conditions = new ArrayList<>(own.getOrDefault(source, List.of()));
        Link link = chosen.get(source);
        if (link != null) {
            Source other = link.source().source();
            conditions.add(name(link.target()) + " IN (SELECT " + name(link.source()) + " FROM " + relation.apply(other)
                    + " WHERE " + String.join(" AND ", conditions(other, relation)) + ")");
        }
        return conditions;
    }

    /** Returns further conditions that name an enclosing query's columns, and so must stay where the table is. */
    public List<String> correlations(Source source) {
        return correlated.getOrDefault(source, List.of());
    }

    private void search(SelectBlock block) {
        FromScope scope = sources.scope(block);
        if (!scope.sources().isEmpty() && searchJoins(block.from())) {
            block.where().ifPresent(where -> search(where, scope, scope, true));
        }
    }

    /** Returns false if there is a join whose meaning is not known. */
    private boolean searchJoins(List<FromItem> items) {
        if (items.size() > MOST_SOURCES || items.stream().anyMatch(item -> item.join() == FromItem.Join.OTHER)) {
            return false;
        }
        int first = 0;
        for (int i = 0; i < items.size(); i++) {
            FromItem item = items.get(i);
            first = item.join() == FromItem.Join.COMMA ? i : first;
            if (!searchJoins(item.nested())) {
                return false;
            }
            searchJoin(item, items.subList(first, i + 1));
        }
        return true;
    }

    private void searchJoin(FromItem item, List<FromItem> joined) {
        FromScope both = new FromScope(sources, joined);
        FromScope left = new FromScope(sources, joined.subList(0, joined.size() - 1));
        FromScope right = new FromScope(sources, List.of(item));
        FromScope dropped = switch (item.join()) {
            case INNER, CROSS -> both;
            case LEFT -> right;
            case RIGHT -> left;
            default -> new FromScope(sources, List.of());
        };
        item.on().ifPresent(on -> search(on, both, dropped, false));
        for (Token column : item.using().map(query::tokens).orElse(List.of())) {
            Name name = new Name(List.of(column));
            if (joined.size() == 2
                    && item.nested().isEmpty()
                    && joined.get(0).nested().isEmpty()) {
                left.bind(name).ifPresent(one -> right.bind(name).ifPresent(other -> link(one, other, dropped)));
            }
        }
    }

    /** The second scope holds the tables whose rows the condition drops. */
    private void search(Span condition, FromScope scope, FromScope dropped, boolean seesOutward) {
        for (List<Token> conjunct : Conjuncts.of(query.tokens(condition), dialect)) {
            Cursor cursor = new Cursor(conjunct);
            Reading reading = new Reading(cursor, dialect);
            if (!reading.condition() || !cursor.atEnd() || !reading.isStrict()) {
                continue;
            }
            List<Binding> bindings = reading.columns().stream()
                    .flatMap(name -> scope.bind(name).stream())
                    .toList();
            if (!isEquation(conjunct, reading)) {
                addOwn(conjunct, reading, bindings, dropped);
            } else if (bindings.size() == 2) {
                link(bindings.get(0), bindings.get(1), dropped);
            } else if (bindings.size() == 1 && seesOutward) {
                reading.columns().forEach(name -> correlate(bindings.get(0), name, scope));
            }
        }
    }

    private static boolean isEquation(List<Token> conjunct, Reading reading) {
        return reading.columns().size() == 2
                && conjunct.stream().filter(token -> token.is("=")).count() == 1
                && reading.columns().stream()
                                .mapToInt(name -> 2 * name.parts().size())
                                .sum()
                        == conjunct.size() + 1;
    }

    private void addOwn(List<Token> conjunct, Reading reading, List<Binding> bindings, FromScope dropped) {
        if (bindings.isEmpty() || bindings.size() < reading.columns().size()) {
            return;
        }
        Source source = bindings.get(0).source();
        boolean qualifies = dropped.sources().contains(source)
                && bindings.stream().allMatch(each -> each.source().equals(source) && isSafe(each, reading, bindings));
        if (qualifies && own.getOrDefault(source, List.of()).size() < MOST_CONDITIONS) {
            own.computeIfAbsent(source, key -> new ArrayList<>()).add(spell(conjunct, reading.columns(), bindings));
            if (bindings.get(0).column().isKey()
                    && conjunct.stream().anyMatch(token -> token.is("=") || token.is("IN"))) {
                keyed.add(source);
            }
        }
    }

    /** An engine that casts a column to meet a constant may fail on it, unless the two are already alike. */
    private boolean isSafe(Binding binding, Reading reading, List<Binding> all) {
        Family family = binding.column().family();
        return family.isSafe()
                && (dialect.has(Quirk.SAFE_COMPARISONS)
                        || (family != Family.SCALAR
                                && all.stream().allMatch(binding::equals)
                                && Set.of(family).containsAll(reading.constants())));
    }

    private String spell(List<Token> conjunct, List<Name> names, List<Binding> bindings) {
        StringBuilder sql = new StringBuilder("(");
        int copied = conjunct.get(0).start();
        for (int i = 0; i < names.size(); i++) {
            Span span = names.get(i).span();
            sql.append(query.text(new Span(copied, span.start()))).append(name(bindings.get(i)));
            copied = span.end();
        }
        return sql
                + query.text(new Span(copied, conjunct.get(conjunct.size() - 1).end())) + ")";
    }

    private void link(Binding one, Binding other, FromScope dropped) {
        for (Link link : List.of(new Link(one, other), new Link(other, one))) {
            if (dropped.sources().contains(link.target().source())) {
                add(link);
            }
        }
    }

    private void correlate(Binding inner, Name name, FromScope scope) {
        String table = name.qualifier().orElse("");
        if (name.parts().size() != 2 || scope.has(table)) {
            return;
        }
        List<FromScope> holders = sources.around(name.span()).stream()
                .map(sources::scope)
                .filter(outer -> outer.has(table))
                .toList();
        Optional<Binding> outer = holders.size() == 1 ? holders.get(0).bind(name) : Optional.empty();
        if (outer.isEmpty() || !inner.comparesLike(outer.get(), dialect.has(Quirk.SAFE_COMPARISONS))) {
            return;
        }
        if (dialect.has(Quirk.CORRELATED_FENCES)) {
            correlated
                    .computeIfAbsent(inner.source(), key -> new ArrayList<>())
                    .add(name(inner) + " = " + query.text(name.span()));
        } else {
            add(new Link(inner, outer.get()));
        }
    }

    /** A link reads its source a second time, which must give the same rows and cost little. */
    private void add(Link link) {
        Source source = link.source().source();
        if (link.target().comparesLike(link.source(), dialect.has(Quirk.SAFE_COMPARISONS))
                && source.exposure().relation().kind() != Relation.Kind.DERIVED
                && source.reference().modifiers().stream()
                        .allMatch(modifier -> modifier.kind() == TableReference.Modifier.Kind.INDEX_HINT)) {
            links.add(link);
        }
    }

    /** Gives each table that is not yet settled one link, by the shortest way from the seeds, so none forms a circle. */
    private void spread(Set<Source> seeds, Set<Source> settled) {
        Set<Source> frontier = new HashSet<>(seeds);
        frontier.removeAll(settled);
        for (int hop = 0; hop < MOST_HOPS && !frontier.isEmpty(); hop++) {
            settled.addAll(frontier);
            Set<Source> reached = new HashSet<>();
            for (Link link : links) {
                Source target = link.target().source();
                if (frontier.contains(link.source().source()) && !settled.contains(target) && reached.add(target)) {
                    chosen.put(target, link);
                }
            }
            frontier = reached;
        }
        settled.addAll(frontier);
    }

    private String name(Binding binding) {
        return dialect.syntax().quoteName(binding.column().name());
    }
}
