package dev.sluice.jdbc.internal.policy.repair;

import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.rewrite.Rewritten;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.result.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Gives a result's columns the labels that the caller's own text would have. Some engines label by an expression's text. */
public final class ResultLabels {
    /** Engines cut a label that they take from the text at about this length. */
    private static final int CUT_LABEL = 250;

    private final Rewritten rewritten;
    private final Query query;
    private final EngineRepairs engine;

    /** For each column that the query reads, the name of the one that it is another name for, if any. */
    private final Map<String, Optional<String>> trueNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public ResultLabels(Rewritten rewritten, PolicyDialect dialect) {
        this.rewritten = rewritten;
        this.query = rewritten.resolved().query();
        this.engine = EngineRepairs.of(dialect);
        for (TableUse table : rewritten.resolved().tables()) {
            table.columns()
                    .forEach(column -> trueNames.computeIfAbsent(column.name(), name -> trueName(table, column)));
        }
        for (Token token : query.tokens()) {
            if (token.is("AS")) {
                trueNames.replace(query.from(token.end()).value(), Optional.empty());
            }
        }
    }

    /** SQLite labels {@code rowid} with the name of the key that it stands for. */
    private static Optional<String> trueName(TableUse table, ShownColumn column) {
        return Optional.ofNullable(column.field().computedFrom())
                .filter(name -> !column.field().listed())
                .filter(name -> table.columns().stream().map(ShownColumn::name).anyMatch(name::equals));
    }

    public List<Column> of(List<Column> reported) {
        List<String> labels = engine.relabel(
                query, reported.stream().map(column -> label(column.name())).toList());
        return IntStream.range(0, reported.size())
                .mapToObj(i -> new Column(labels.get(i), reported.get(i).type()))
                .toList();
    }

    private String label(String reported) {
        Optional<String> ofColumn = trueNames.get(reported);
        if (ofColumn != null) {
            return ofColumn.orElse(reported);
        }
        return rewritten
                .find(reported)
                .flatMap(ends -> reported.length() >= CUT_LABEL ? longLabel(ends, reported.length()) : ownText(ends))
                .orElseGet(() -> rewritten.restore(reported));
    }

    private Optional<String> ownText(Rewritten.Ends ends) {
        Span first = ends.first();
        Span last = ends.last();
        return first.start() == first.end() && last.start() == last.end() && first.start() < last.end()
                ? Optional.of(query.text(new Span(first.start(), last.end())))
                : Optional.empty();
    }

    /** A label that stops before its item's end was cut, and the caller's own would have been at the same length. */
    private Optional<String> longLabel(Rewritten.Ends ends, int length) {
        int start = ends.first().start();
        return query.blocks().stream()
                .flatMap(block -> block.select().stream())
                .filter(item -> item.start() == start)
                .findFirst()
                .map(item -> query.text(new Span(
                        start, ends.last().start() < item.end() ? Math.min(item.end(), start + length) : item.end())));
    }
}
