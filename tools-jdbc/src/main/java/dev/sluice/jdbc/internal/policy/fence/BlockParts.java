package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.sql.FromItem;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The two stretches of a SELECT that the reader does not name.
 *
 * @param options what stands between the keyword and the select list
 * @param lastClauses the ordering, limits and windows at its end
 */
record BlockParts(Span options, Span lastClauses) {
    private static final Set<String> LAST_CLAUSES = Words.setOf("ORDER LIMIT OFFSET FETCH WINDOW");
    private static final Set<String> SEPARATORS =
            Words.setOf(", FROM WHERE GROUP BY HAVING JOIN INNER LEFT RIGHT FULL OUTER CROSS STRAIGHT_JOIN ON USING");

    /** Returns the parts only if, with the reader's own, they account for every token but keywords and commas. */
    static Optional<BlockParts> of(Query query, SelectBlock block) {
        if (block.select().isEmpty()) {
            return Optional.empty();
        }
        int first = block.select().get(0).start();
        int reached = first;
        for (Span part : named(block)) {
            if (part.start() < reached || !separates(query.tokens(new Span(reached, part.start())))) {
                return Optional.empty();
            }
            reached = part.end();
        }
        Span last = new Span(reached, block.span().end());
        boolean known = query.tokens(last).stream().limit(1).allMatch(token -> LAST_CLAUSES.contains(token.key()));
        return known ? Optional.of(new BlockParts(new Span(block.span().start() + 1, first), last)) : Optional.empty();
    }

    private static List<Span> named(SelectBlock block) {
        List<Span> parts = new ArrayList<>(block.select());
        for (FromItem item : block.from()) {
            parts.add(item.span());
            item.on().ifPresent(parts::add);
            item.using().ifPresent(parts::add);
        }
        block.where().ifPresent(parts::add);
        parts.addAll(block.groupBy());
        block.having().ifPresent(parts::add);
        return parts;
    }

    private static boolean separates(List<Token> tokens) {
        return tokens.stream().allMatch(token -> SEPARATORS.contains(token.key()));
    }
}
