package dev.sluice.jdbc.internal.catalog;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Columns of one table that point to columns of another, pair by pair. */
public record ForeignKey(TableName table, List<String> columns, TableName target, List<String> targetColumns) {
    /** Returns the same key as another table would have it. */
    public ForeignKey from(TableName other) {
        return new ForeignKey(other, columns, target, targetColumns);
    }

    /** Returns the join for a person to read, as {@code orders.customer_id = customers.id}. */
    public String condition(String defaultSchema) {
        return condition(table.relativeTo(defaultSchema), target.relativeTo(defaultSchema), UnaryOperator.identity());
    }

    /** Returns the join of the two tables under these aliases, with every name quoted. */
    public String condition(String tableAlias, String targetAlias, UnaryOperator<String> quote) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> quote.apply(tableAlias) + "." + quote.apply(columns.get(i)) + " = "
                        + quote.apply(targetAlias) + "." + quote.apply(targetColumns.get(i)))
                .collect(joining(" AND "));
    }
}
