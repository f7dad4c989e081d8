package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds where a row may be given although no row met the conditions: a column beside an aggregate with no {@code GROUP
 * BY}. Any window counts too, since its query may be made an aggregate one from inside a subquery.
 */
final class LooseGrouping {
    private static final Set<String> AGGREGATES = Words.setOf("""
            AVG BIT_AND BIT_OR BIT_XOR COUNT GROUP_CONCAT JSON_ARRAYAGG JSON_OBJECTAGG MAX MIN STD STDDEV STDDEV_POP
            STDDEV_SAMP ST_COLLECT SUM VARIANCE VAR_POP VAR_SAMP
            """);

    private LooseGrouping() {}

    static boolean isIn(Query query, SafeNames names) {
        return query.tokens().stream().anyMatch(token -> token.is("OVER"))
                || query.blocks().stream().anyMatch(block -> block.groupBy().isEmpty() && mixes(query, block, names));
    }

    private static boolean mixes(Query query, SelectBlock block, SafeNames names) {
        List<Span> parts = new ArrayList<>(block.select());
        block.having().ifPresent(parts::add);
        BlockParts.of(query, block).ifPresent(rest -> parts.add(rest.lastClauses()));
        boolean aggregates = false;
        boolean loose = false;
        for (Span part : parts) {
            for (Cursor cursor = new Cursor(query.tokens(part)); !cursor.atEnd(); ) {
                if (cursor.peek().is("(") && cursor.peek(1).is("SELECT")) {
                    loose = true;
                    cursor.group();
                } else if (AGGREGATES.contains(cursor.peek().key())
                        && cursor.peek(1).is("(")) {
                    aggregates = true;
                    cursor.next();
                    cursor.group();
                } else if (cursor.take("AS")) {
                    cursor.next();
                } else {
                    Token token = cursor.next();
                    loose |= token.isName() ? names.isColumn(token) : token.is("*") && cursor.atEnd();
                }
            }
        }
        return aggregates && loose;
    }
}
