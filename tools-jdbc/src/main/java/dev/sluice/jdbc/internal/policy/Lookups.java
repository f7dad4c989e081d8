package dev.sluice.jdbc.internal.policy;

import static java.util.stream.Collectors.toSet;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.rewrite.RuledTable;
import dev.sluice.jdbc.internal.policy.rewrite.RuledTables;
import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectItem;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Narrows one table to the rows that have a real value in a masked column, and tells callers when they need to. */
final class Lookups implements RuledTables {
    private static final Set<String> COMPARISONS = Words.setOf("= <> != < <= > >= LIKE ILIKE IN BETWEEN NOT");

    private final RuledTables tables;
    private final Relation narrowed;
    private final RuledTable found;

    /**
     * Looks a value up.
     *
     * @throws ToolException {@code forbidden} unless a {@code lookup} rule names the column
     */
    Lookups(RuledTables tables, Visibility visibility, Exposure table, String column, String value)
            throws SQLException {
        Optional<ShownColumn> shown = table.columns().stream()
                .filter(each -> each.name().equals(column))
                .findFirst();
        if (shown.isEmpty() || !visibility.allowsLookup(table.relation(), column)) {
            throw new ToolException(
                    ErrorCode.FORBIDDEN,
                    "The column " + Texts.quote(column) + " is masked, and this account may not find rows by its real"
                            + " value. Match another column, or ask the operator for a lookup.");
        }
        this.tables = tables;
        this.narrowed = table.relation();
        this.found = tables.matching(table, shown.get(), value);
    }

    @Override
    public RuledTable compile(Exposure exposure) throws SQLException {
        return exposure.relation().equals(narrowed) ? found : tables.compile(exposure);
    }

    /** Two at once would test which values go together. */
    @Override
    public RuledTable matching(Exposure exposure, ShownColumn column, String value) {
        throw new ToolException(ErrorCode.INVALID_ARGUMENT, "Match only one masked column at a time.");
    }

    @Override
    public RuledTable empty(Exposure exposure) throws SQLException {
        return tables.empty(exposure);
    }

    /** Returns a note on each masked column in a condition, since no rows would otherwise read as "there is none". */
    static List<String> notes(ResolvedQuery resolved, Visibility visibility) throws SQLException {
        Set<String> notes = new LinkedHashSet<>();
        for (TableUse table : resolved.tables()) {
            for (String column : new TreeSet<>(table.exposure().masked())) {
                if (isCompared(resolved, table, column)) {
                    notes.add("The column " + Texts.quote(column) + " is masked, so the query compared its masked"
                            + " values. A row may exist although none matched."
                            + (visibility.allowsLookup(table.exposure().relation(), column)
                                    ? " To find one by its real value, give preview_rows a match."
                                    : ""));
                }
            }
        }
        return List.copyOf(notes);
    }

    private static boolean isCompared(ResolvedQuery resolved, TableUse table, String column) {
        Query query = resolved.query();
        Set<String> keys = keysOf(query, column);
        List<Span> conditions = query.blocks().stream()
                .flatMap(block -> Stream.concat(
                        Stream.concat(block.where().stream(), block.having().stream()),
                        block.allItems().stream().flatMap(item -> item.on().stream())))
                .toList();
        return isInUsing(query, keys)
                || query.names().stream()
                        .filter(name -> keys.contains(query.syntax().columnKey(name.simple())))
                        .filter(name -> name.qualifier()
                                .map(qualifier -> mayMean(qualifier, table, resolved))
                                .orElse(true))
                        .map(Name::span)
                        .filter(name -> !query.from(name.end()).is("IS"))
                        .anyMatch(name ->
                                COMPARISONS.contains(query.from(name.end()).key())
                                        || COMPARISONS.contains(
                                                query.before(name.start()).key())
                                        || conditions.stream().anyMatch(condition -> condition.contains(name)));
    }

    /** Returns a column's name and the labels that a query gives it, as the engine compares them. */
    private static Set<String> keysOf(Query query, String column) {
        Syntax syntax = query.syntax();
        String own = syntax.columnKey(column);
        Stream<String> labels = query.blocks().stream()
                .flatMap(block -> SelectItem.allOf(query, block).stream())
                .filter(item -> query.name(item.value())
                        .filter(name -> syntax.columnKey(name.simple()).equals(own))
                        .isPresent())
                .flatMap(item -> item.label().stream())
                .map(label -> syntax.columnKey(label.value()));
        return Stream.concat(Stream.of(own), labels).collect(toSet());
    }

    /** A qualifier that names no table is a subquery's, which may pass the column on. */
    private static boolean mayMean(String qualifier, TableUse table, ResolvedQuery resolved) {
        return table.name().value().equalsIgnoreCase(qualifier)
                || resolved.tables().stream()
                        .noneMatch(other -> other.name().value().equalsIgnoreCase(qualifier));
    }

    private static boolean isInUsing(Query query, Set<String> keys) {
        boolean inList = false;
        for (Token token : query.tokens()) {
            inList = token.is("(") ? query.before(token.start()).is("USING") : inList && !token.is(")");
            if (inList && token.isName() && keys.contains(query.syntax().columnKey(token.value()))) {
                return true;
            }
        }
        return false;
    }
}
