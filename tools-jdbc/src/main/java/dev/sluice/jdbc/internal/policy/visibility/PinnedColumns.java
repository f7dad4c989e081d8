package dev.sluice.jdbc.internal.policy.visibility;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Finds the indexed columns that a planner may compare with a hidden value as it plans, because it reads a row or runs
 * a subquery beforehand. Were it shown a caller's condition on one, it could find the barrier empty, and the rest of the
 * query would behave accordingly. That can bear on any column of a view, and on those that a filter names.
 */
record PinnedColumns(Directory directory, Derivations derivations, PolicyDialect dialect, Session session) {
    /**
     * Returns those of a table.
     *
     * @param filters each of its filters, as a query that has it for its WHERE clause
     * @param beneath all that they read, and all that it reads if it is a view that hides rows
     */
    List<Field> of(Exposure table, List<Query> filters, Set<Relation> beneath) throws SQLException {
        boolean isView = table.relation().kind() == Relation.Kind.DERIVED;
        Set<String> named = filters.stream()
                .flatMap(filter -> ownColumns(filter, table.ruledAs()).stream())
                .collect(toSet());
        List<Field> indexed = directory.fields(table.relation()).stream()
                .filter(field -> field.wholeInIndex() && (isView || named.contains(Words.fold(field.name()))))
                .toList();
        if (indexed.isEmpty() || beneath.isEmpty()) {
            return List.of();
        }
        boolean pinned =
                filters.stream().anyMatch(isView ? PinnedColumns::mayFoldInView : PinnedColumns::hasConstantSubquery)
                        || mayBeConstant(beneath)
                        || dialect.readsRowInPlanning(session, select(table, isView ? "*" : "1", filters));
        return pinned ? indexed : List.of();
    }

    /** Returns the folded names by which a filter may mean its own table's columns. A bare one in a subquery cannot. */
    private static List<String> ownColumns(Query filter, String table) {
        return filter.names().stream()
                .filter(name -> name.qualifier()
                        .map(table::equalsIgnoreCase)
                        .orElseGet(() -> filter.blocks().stream()
                                .skip(1)
                                .noneMatch(block -> block.span().contains(name.span()))))
                .map(name -> Words.fold(name.simple()))
                .toList();
    }

    /** Whether a small table or a view's subquery is read beforehand depends on its rows, so no plan of today can tell. */
    private boolean mayBeConstant(Set<Relation> relations) throws SQLException {
        for (Relation relation : relations) {
            if (relation.kind() == Relation.Kind.DERIVED
                    ? derivations
                            .definitionOf(relation)
                            .map(view -> view.blocks().size() > 1)
                            .orElse(true)
                    : directory.fields(relation).stream().noneMatch(Field::wholeInIndex)) {
                return true;
            }
        }
        return false;
    }

    /** A view's column may be a constant, so that even a subquery which is compared with it can decide an alternative. */
    private static boolean mayFoldInView(Query query) {
        return hasConstantSubquery(query)
                || (query.blocks().size() > 1
                        && hasAlternatives(query, query.blocks().get(0)));
    }

    /** Tells whether some subquery is not tied to the rows around it, or has alternatives, one of which could untie it. */
    private static boolean hasConstantSubquery(Query query) {
        return query.blocks().stream()
                .skip(1)
                .anyMatch(block -> hasAlternatives(query, block)
                        || !(isComparedWithColumn(query, block) || isCorrelated(query, block)));
    }

    private static boolean hasAlternatives(Query query, SelectBlock block) {
        return query.tokens(block.span()).stream()
                .anyMatch(token -> token.is("OR")
                        || token.is("!")
                        || token.is("FALSE")
                        || (token.is("NOT") && !query.before(token.start()).is("IS")));
    }

    private static boolean isComparedWithColumn(Query query, SelectBlock block) {
        Token in = query.before(query.before(block.span().start()).start());
        int end = query.before(in.start()).end();
        return in.is("IN")
                && query.names().stream().anyMatch(name -> name.span().end() == end);
    }

    private static boolean isCorrelated(Query query, SelectBlock block) {
        Set<String> inside = query.blocks().stream()
                .filter(each -> block.span().contains(each.span()))
                .flatMap(each -> each.allItems().stream())
                .flatMap(item -> item.name().stream())
                .map(name -> Words.fold(name.value()))
                .collect(toSet());
        return query.names().stream()
                .filter(name -> block.where()
                        .filter(where -> where.contains(name.span()))
                        .isPresent())
                .filter(name -> isEquatedWithColumn(query, name))
                .flatMap(name -> name.qualifier().stream())
                .anyMatch(table -> !inside.contains(Words.fold(table)));
    }

    private static boolean isEquatedWithColumn(Query query, Name name) {
        Token before = query.before(name.span().start());
        Token after = query.from(name.span().end());
        return query.names().stream()
                .map(Name::span)
                .anyMatch(other -> (before.is("=")
                                && other.end() == query.before(before.start()).end())
                        || (after.is("=")
                                && other.start() == query.from(after.end()).start()));
    }

    private String select(Exposure table, String columns, List<Query> filters) {
        return "SELECT %s FROM %s.%s WHERE 1 = 1%s"
                .formatted(
                        columns,
                        dialect.syntax().quoteName(table.name().schema()),
                        dialect.syntax().quoteName(table.name().name()),
                        filters.stream()
                                .map(filter -> " AND "
                                        + filter.text(
                                                filter.blocks().get(0).where().orElseThrow()))
                                .collect(joining()));
    }
}
