package dev.sluice.jdbc.internal.sql;

import java.util.List;
import java.util.Optional;

/**
 * One SELECT with its clauses, up to a set operator or its closing parenthesis. No clause includes its keyword.
 *
 * @param select the items of the select list, each with its label, without {@code DISTINCT} and its kin
 * @param groupBy the items after {@code GROUP BY}; the last includes a closing {@code WITH ROLLUP}
 */
public record SelectBlock(
        Span span,
        List<Span> select,
        List<FromItem> from,
        Optional<Span> where,
        List<Span> groupBy,
        Optional<Span> having) {
    public SelectBlock {
        select = List.copyOf(select);
        from = List.copyOf(from);
        groupBy = List.copyOf(groupBy);
    }
}
