package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What an account sees of one visible relation.
 *
 * @param ruledAs the name by which its rules know it, which for a partition is its parent's
 * @param key the columns of its primary key, or none unless the account sees them all as they are
 * @param hidden the names of its other columns
 * @param filters the rules whose conditions all hold of every row shown
 * @param readsSecrets whether it is a view, beneath which lies what the account may not see
 * @param ranksBySecret whether its rows may come in the order of a hidden or masked column
 * @param hidesPartitions whether a hidden or masked column decides which partition a row lies in
 * @param viewOrder the order that it sets itself, if it is a view
 * @param throughView whether it must be read through the database's own view of it
 */
public record Exposure(
        Relation relation,
        String ruledAs,
        List<ShownColumn> columns,
        List<ShownColumn> key,
        Set<String> hidden,
        List<Rule> filters,
        boolean readsSecrets,
        boolean ranksBySecret,
        boolean hidesPartitions,
        ViewOrder viewOrder,
        boolean throughView) {
    public TableName name() {
        return relation.name();
    }

    public boolean isFiltered() {
        return !filters.isEmpty();
    }

    /** Tells whether reading it has the engine pass over rows that the account may not see. */
    public boolean hidesRows() {
        return isFiltered() || readsSecrets;
    }

    /** Returns, for a column whose type would name the keys of hidden rows, SQL that gives a row's own as JSON. */
    public Optional<String> asJson(ShownColumn column) {
        return Optional.ofNullable(column.field().inferred().asJson()).filter(sql -> isFiltered());
    }

    /** Tells whether a column is a virtual one, which the engine would compute for the filtered-out rows too. */
    public boolean isComputedBeforeFilter(Field column, PolicyDialect dialect) {
        return isVirtualUnderFilter(column) && !dialect.computesColumnsLate();
    }

    /** Tells whether a column of a filtered table, and no view, is computed as it is read. */
    public boolean isVirtualUnderFilter(Field column) {
        return isFiltered() && !column.stored() && relation.kind() != Relation.Kind.DERIVED;
    }

    public Set<String> masked() {
        return columns.stream()
                .filter(column -> column.mask().isPresent())
                .map(ShownColumn::name)
                .collect(Collectors.toSet());
    }

    Stream<String> maskExpressions() {
        return columns.stream().flatMap(column -> column.mask().flatMap(Mask::expression).stream());
    }

    public boolean hasMaskWithSubquery(Syntax syntax) {
        return maskExpressions().anyMatch(sql -> Fragments.hasSubquery(sql, syntax));
    }

    public boolean showsEveryColumn() {
        return hidden.isEmpty() && masked().isEmpty();
    }

    /** Tells whether the account sees all of it. One whose columns could not be read is never taken to be so. */
    public boolean isOpen() {
        return !throughView
                && !hidesRows()
                && showsEveryColumn()
                && !columns.isEmpty()
                && columns.stream().allMatch(column -> column.field().readAs() == null);
    }
}
