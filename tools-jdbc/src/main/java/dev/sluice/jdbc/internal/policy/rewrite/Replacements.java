package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.dialect.Dialect;
import dev.sluice.jdbc.internal.policy.fence.Narrowing;
import dev.sluice.jdbc.internal.policy.fence.Source;
import dev.sluice.jdbc.internal.policy.fence.Sources;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.Quirk;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Builds what stands in for each ruled table: a query for the rows and values that the account may see and, where
 * the caller's conditions could fail on other rows, a fence around it.
 */
final class Replacements {
    private final Sources sources;
    private final Dialect dialect;
    private final Preamble preamble;

    private final Wanted wanted;
    private final UnaryOperator<String> fencing;
    private final Map<Source, String> shown = new HashMap<>();
    private @Nullable Narrowing narrowing;

    Replacements(Sources sources, Dialect dialect, Preamble preamble, Wanted wanted) {
        this.sources = sources;
        this.dialect = dialect;
        this.preamble = preamble;

        this.wanted = wanted;
        this.fencing = dialect.policy().fencing(sources.query());
    }

    /** Defines what the account sees of a source, whose real rows the FROM item reads. */
    void define(Source source, RuledTable table, String from) {
        if (source.columns().isEmpty()) {
            throw RuleFault.closing(
                    "the rules leave no column of " + source.exposure().name() + " to read");
        }
        StringJoiner columns = new StringJoiner(", ");
        for (ShownColumn column : source.columns()) {
            columns.add(table.columns().get(column.name()) + " AS " + quote(column.name()));
        }
        String where = table.filter().map(filter -> " WHERE " + filter).orElse("");
        String select = "SELECT " + columns + " FROM " + from + where;
        shown.put(source, preamble.defineRuled(select, names(source.columns()), tableName(source)));
    }

    boolean replaces(Source source) {
        return shown.containsKey(source);
    }

    /** Returns the name of a source's rows, or of the table itself if no rule touches it. */
    String unfenced(Source source) {
        return shown.getOrDefault(source, dialect.quote(source.exposure().name()));
    }

    /** Returns a name, or a query in parentheses, for a source's rows behind a fence. */
    String fenced(Source source) {
        if (narrowing == null) {
            narrowing = new Narrowing(sources);
        }
        List<String> conditions = new ArrayList<>(narrowing.conditions(source, this::unfenced));
        List<String> correlations = narrowing.correlations(source);
        conditions.addAll(correlations);
        String columns = names(fencedColumns(source));
        String rows = "SELECT " + columns + " FROM " + unfenced(source)
                + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions));
        String select = fencing.apply(rows);
        return correlations.isEmpty() ? preamble.defineFenced(select, columns, tableName(source)) : "(" + select + ")";
    }

    private List<ShownColumn> fencedColumns(Source source) {
        if (!dialect.policy().has(Quirk.STORES_FENCED_ROWS) || wanted.takesWholeRows()) {
            return source.columns();
        }
        List<ShownColumn> named =
                source.columns().stream().filter(wanted::names).toList();
        return named.isEmpty() ? source.columns().subList(0, 1) : named;
    }

    private String names(List<ShownColumn> columns) {
        return columns.stream().map(column -> quote(column.name())).collect(Collectors.joining(", "));
    }

    private static String tableName(Source source) {
        return source.exposure().name().name();
    }

    private String quote(String name) {
        return dialect.policy().syntax().quoteName(name);
    }
}
