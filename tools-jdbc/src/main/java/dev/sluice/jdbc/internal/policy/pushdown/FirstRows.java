package dev.sluice.jdbc.internal.policy.pushdown;

import dev.sluice.jdbc.internal.policy.rewrite.Leakproof;
import dev.sluice.jdbc.internal.policy.rewrite.Narrowings;
import dev.sluice.jdbc.internal.policy.scope.FromScope;
import dev.sluice.jdbc.internal.policy.scope.PlainSubquery;
import dev.sluice.jdbc.internal.policy.visibility.SortKey;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.SelectItem;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the only rows of its table that a block needs, once the whole of its WHERE clause has been applied there. */
final class FirstRows {
    private static final Set<String> LIMITING = Words.setOf("LIMIT OFFSET FETCH");
    private static final Set<String> COUNT_WORDS = Words.setOf(", OFFSET FIRST NEXT ROW ROWS ONLY");

    private FirstRows() {}

    /**
     * Limits the one table of a block, if that changes no answer.
     *
     * @param mostRows how many rows of the whole statement will be read
     */
    static void limit(Query query, SelectBlock block, FromScope scope, long mostRows, Narrowings narrowings) {
        if (!block.others().keySet().stream().allMatch(key -> key.equals("ORDER") || LIMITING.contains(key))
                || !PlainSubquery.keepsRows(query, block)) {
            return;
        }
        long count = count(query, block, block.span().end() == query.sql().length() ? mostRows : Long.MAX_VALUE);
        List<Span> keys = Optional.ofNullable(block.others().get("ORDER"))
                .map(query::items)
                .orElse(List.of());
        List<SortKey> order = keys.stream()
                .flatMap(key -> sortKey(query, block, scope, key).stream())
                .toList();
        // On PostgreSQL, t.count is count(t).
        boolean callsByDot = query.names().stream()
                .filter(name ->
                        name.isQualified() && block.select().stream().anyMatch(item -> item.contains(name.span())))
                .anyMatch(name -> scope.bind(name).isEmpty());
        if (count <= Integer.MAX_VALUE
                && order.size() == keys.size()
                && !callsByDot
                && !followsSetOperator(query, block)) {
            narrowings.limit(scope.tables().get(0), order, count);
        }
    }

    private static boolean followsSetOperator(Query query, SelectBlock block) {
        Token before = query.before(block.span().start());
        return before.kind() != Token.Kind.NONE
                && !before.is("(")
                && query.commonTables().stream().noneMatch(cte -> cte.body().end() == before.end());
    }

    /** Returns how many rows a block may skip and give, which is at most the sum of its numbers and what is read. */
    private static long count(Query query, SelectBlock block, long mostRows) {
        long sum = 0;
        boolean limited = false;
        for (String clause : LIMITING) {
            for (Token token : query.tokens(block.others().getOrDefault(clause, new Span(0, 0)))) {
                if (token.kind() == Token.Kind.NUMBER && token.text().matches("\\d{1,15}")) {
                    sum += Long.parseLong(token.text());
                    limited |= !clause.equals("OFFSET");
                } else if (!COUNT_WORDS.contains(token.key())) {
                    return Long.MAX_VALUE;
                }
            }
        }
        return limited ? sum : mostRows > Integer.MAX_VALUE ? Long.MAX_VALUE : sum + mostRows;
    }

    private static Optional<SortKey> sortKey(Query query, SelectBlock block, FromScope scope, Span key) {
        List<Token> tokens = query.tokens(key);
        int parts = 1;
        while (parts + 1 < tokens.size() && tokens.get(parts).is(".")) {
            parts += 2;
        }
        String direction = tokens.stream()
                .skip(parts)
                .map(token -> " " + token.text())
                .collect(Collectors.joining())
                .toUpperCase(Locale.ROOT);
        return tokens.stream()
                .skip(parts - 1)
                .findFirst()
                .flatMap(last -> query.name(new Span(key.start(), last.end())))
                .filter(name -> !mayBeLabel(query, block, scope, name))
                .flatMap(scope::bind)
                .map(bound -> new SortKey(bound.column(), direction));
    }

    /** An ordering prefers a label. An engine may label an expression after a column in it, and a star may open a struct. */
    private static boolean mayBeLabel(Query query, SelectBlock block, FromScope scope, Name name) {
        boolean opensValue = SelectItem.allOf(query, block).stream()
                .filter(item -> item.isStar(query))
                .flatMap(star -> star.starredTable(query).stream())
                .anyMatch(starred -> !scope.has(starred.value()));
        return !name.isQualified()
                && (opensValue
                        || block.select().stream()
                                .filter(item -> query.name(item).isEmpty())
                                .flatMap(item -> query.tokens(item).stream())
                                .anyMatch(
                                        token -> token.value().equalsIgnoreCase(name.simple()) || token.is("RENAME")));
    }

    /**
     * Limits the one table of a block that selects a lone {@code min} or {@code max}. Text is left out, since MySQL orders
     * an enum otherwise than it takes the greatest.
     */
    static void limitToExtreme(
            Query query, SelectBlock block, FromScope scope, PolicyDialect dialect, Narrowings narrowings) {
        if (block.select().size() != 1
                || !block.groupBy().isEmpty()
                || block.having().isPresent()
                || !block.others().isEmpty()) {
            return;
        }
        Span value = SelectItem.allOf(query, block).get(0).value();
        Token function = query.from(value.start());
        Token open = query.from(function.end());
        if ((function.is("MIN") || function.is("MAX"))
                && open.is("(")
                && query.before(value.end()).is(")")) {
            query.name(new Span(open.end(), value.end() - 1))
                    .flatMap(scope::bind)
                    .filter(bound -> bound.column().family() != Comparability.TEXT)
                    .flatMap(bound -> Leakproof.compare(bound, "", "IS NOT NULL", List.of(), dialect))
                    .ifPresent(notNull -> {
                        narrowings.add(notNull);
                        narrowings.limit(
                                notNull.table(),
                                List.of(new SortKey(notNull.columns().get(0), function.is("MAX") ? " DESC" : "")),
                                1);
                    });
        }
    }
}
