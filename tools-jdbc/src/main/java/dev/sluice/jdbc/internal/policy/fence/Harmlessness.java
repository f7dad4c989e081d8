package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.CommonTable;
import dev.sluice.jdbc.internal.sql.FromItem;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Proves that a query needs no fence: that nothing which a planner might evaluate before a row filter can fail.
 *
 * <p>The proof is over the whole statement, because a condition on one table can be reached through another's
 * filtered-out rows. Expressions are <em>early</em>, and must pass a {@link Reading}, unless they are in the outermost
 * select list, grouping, ordering or aggregates. Those are <em>late</em> and may be anything, provided that every
 * filter is applied where its table is scanned. One with a subquery may instead become a later join.
 *
 * <p>Under such a filter, or from a subquery in a condition, a filtered-out row may set a whole inner query going. Then
 * no inner query may add values up or combine two queries' types, since it could be written to fail at that.
 */
public final class Harmlessness {
    private static final Set<String> GLUE = Words.setOf("( ) , WITH RECURSIVE UNION INTERSECT EXCEPT ALL DISTINCT");
    private static final Set<String> SET_OPERATORS = Words.setOf("UNION INTERSECT EXCEPT");
    private static final Set<String> LIMITS = Words.setOf("LIMIT OFFSET FETCH");
    private static final Set<String> LIST_WORDS =
            Words.setOf(", ORDER BY ASC DESC NULLS FIRST LAST LIMIT OFFSET FETCH NEXT ROW ROWS ONLY DISTINCT ALL");

    private final Query query;
    private final PolicyDialect dialect;
    private final boolean filtersAtScan;
    private final SafeNames names;
    private final Map<Integer, SelectBlock> blocks = new HashMap<>();
    private final Map<Integer, CommonTable> commonTables = new HashMap<>();
    private boolean hasSubqueryInCondition;
    private boolean anInnerQueryMayFail;

    private enum Use {
        RESULT,
        /** A subquery in a late expression. */
        VALUE,
        EXISTENCE,
        ROWS
    }

    private Harmlessness(Sources sources, boolean filtersAtScan) {
        this.query = sources.query();
        this.dialect = sources.dialect();
        this.filtersAtScan = filtersAtScan;
        this.names = new SafeNames(sources);
        query.blocks().forEach(block -> blocks.put(block.span().start(), block));
        query.commonTables().forEach(table -> commonTables.put(table.name().start(), table));
    }

    /** Returns true only if the proof succeeds. */
    public static boolean holds(Sources sources, boolean filtersAtScan) {
        PolicyDialect dialect = sources.dialect();
        return dialect.has(Quirk.SAFE_COMPARISONS)
                && (filtersAtScan || !dialect.has(Quirk.LOSES_SEMI_JOINS))
                && new Harmlessness(sources, filtersAtScan).statement();
    }

    private boolean statement() {
        return query.commonTables().stream().allMatch(table -> query(query.tokens(table.body()), Use.ROWS))
                && query(query.tokens(), Use.RESULT)
                && names.allUsedAreSafe()
                && !(anInnerQueryMayFail && (hasSubqueryInCondition || !filtersAtScan))
                && !(dialect.has(Quirk.KEEPS_REJECTED_ROWS) && LooseGrouping.isIn(query, names));
    }

    private boolean query(List<Token> tokens, Use use) {
        return walk(tokens, use, token -> {
            anInnerQueryMayFail |= use != Use.RESULT && SET_OPERATORS.contains(token.key());
            return GLUE.contains(token.key());
        });
    }

    /** A relevance is computed over the filtered-out rows too. */
    private boolean late(List<Token> tokens) {
        return walk(tokens, Use.VALUE, token -> !token.is("AGAINST") && !token.is("SELECT"));
    }

    /** Judges each block among the tokens, and tests every token between them. */
    private boolean walk(List<Token> tokens, Use use, Predicate<Token> between) {
        for (Cursor cursor = new Cursor(tokens); !cursor.atEnd(); ) {
            Token token = cursor.next();
            SelectBlock block = blocks.get(token.start());
            CommonTable table = commonTables.get(token.start());
            if (block != null ? !block(block, use) : table == null && !between.test(token)) {
                return false;
            }
            cursor.skipTo(
                    block != null
                            ? block.span().end()
                            : table != null ? table.body().end() : 0);
        }
        return true;
    }

    private boolean block(SelectBlock block, Use use) {
        Optional<BlockParts> parts = BlockParts.of(query, block);
        if (parts.isEmpty()) {
            return false;
        }
        boolean isLate = use == Use.RESULT && filtersAtScan;
        Predicate<Span> expressions = span -> isLate ? late(query.tokens(span)) : list(query.tokens(span), use);
        return expressions.test(parts.get().options())
                && block.select().stream().allMatch(item -> item(query.tokens(item), use, isLate))
                && block.from().stream().allMatch(this::fromItem)
                && block.where().map(where -> condition(where, Use.ROWS)).orElse(true)
                && block.groupBy().stream().allMatch(expressions)
                && block.having().map(having -> condition(having, use)).orElse(true)
                && expressions.test(parts.get().lastClauses());
    }

    private boolean item(List<Token> tokens, Use use, boolean isLate) {
        if (tokens.isEmpty()) {
            return false;
        }
        Token last = tokens.get(tokens.size() - 1);
        if (last.is("*") && tokens.stream().allMatch(token -> token.isName() || token.is(".") || token.equals(last))) {
            return use == Use.RESULT || use == Use.EXISTENCE || names.allColumnsAreSafe();
        }
        Cursor cursor = new Cursor(tokens);
        Reading reading = new Reading(cursor, dialect);
        boolean plain = reading.operand() && (cursor.atEnd() || isLabel(cursor));
        boolean labelled = tokens.size() > 1 && !tokens.get(tokens.size() - 2).is(".");
        if (labelled) {
            // SQLite and MySQL let a condition name a label, and so make its expression early.
            names.label(last, plain && (!isLate || names.areStored(reading.columns())));
        }
        if (use == Use.RESULT && plain && !labelled && tokens.stream().noneMatch(token -> token.is("("))) {
            return true;
        }
        return isLate ? late(tokens) : plain && accepts(reading, use);
    }

    private static boolean isLabel(Cursor cursor) {
        cursor.take("AS");
        return cursor.next().isName() && cursor.atEnd();
    }

    private boolean fromItem(FromItem item) {
        if (item.natural()
                || item.join() == FromItem.Join.OTHER
                || item.alias().flatMap(Alias::columns).isPresent()) {
            return false;
        }
        return content(item)
                && item.on().map(on -> condition(on, Use.ROWS)).orElse(true)
                && item.using()
                        .map(columns -> list(new Cursor(query.tokens(columns)).group(), Use.ROWS))
                        .orElse(true);
    }

    private boolean content(FromItem item) {
        if (item.table().isPresent()) {
            return item.table().get().span().equals(item.span());
        }
        if (!item.nested().isEmpty()) {
            return item.nested().stream().allMatch(this::fromItem);
        }
        Cursor cursor = new Cursor(query.tokens(item.span()));
        cursor.take("LATERAL");
        return cursor.peek().is("(") && query(cursor.group(), Use.ROWS) && (cursor.atEnd() || isLabel(cursor));
    }

    private boolean condition(Span span, Use use) {
        Cursor cursor = new Cursor(query.tokens(span));
        Reading reading = new Reading(cursor, dialect);
        return reading.condition() && cursor.atEnd() && accepts(reading, use);
    }

    /** Reads operands with at least one keyword or comma between each two, lest a word among them be an operator. */
    private boolean list(List<Token> tokens, Use use) {
        Cursor cursor = new Cursor(tokens);
        Reading reading = new Reading(cursor, dialect);
        while (!cursor.atEnd()) {
            if (!cursor.takeAny(LIST_WORDS)
                    && !(reading.operand()
                            && (cursor.atEnd()
                                    || LIST_WORDS.contains(cursor.peek().key())))) {
                return false;
            }
        }
        return limitsArePlain(tokens) && accepts(reading, use);
    }

    /** An engine may reject a limit that is negative, or no number, only when it comes to apply it. */
    private static boolean limitsArePlain(List<Token> tokens) {
        return tokens.stream()
                .dropWhile(token -> !LIMITS.contains(token.key()))
                .allMatch(token -> LIST_WORDS.contains(token.key()) || Constants.isInteger(token));
    }

    private boolean accepts(Reading reading, Use use) {
        names.use(reading.columns());
        hasSubqueryInCondition |= !reading.subqueries().isEmpty();
        anInnerQueryMayFail |= use != Use.RESULT && reading.addsUp();
        return reading.subqueries().stream()
                        .allMatch(each -> query(each.tokens(), each.exists() ? Use.EXISTENCE : Use.ROWS))
                && reading.aggregated().stream().allMatch(argument -> argument(argument, use));
    }

    private boolean argument(List<Token> tokens, Use use) {
        if (filtersAtScan && (use == Use.RESULT || use == Use.VALUE)) {
            return late(tokens);
        }
        return (tokens.size() == 1 && tokens.get(0).is("*")) || list(tokens, use);
    }
}
