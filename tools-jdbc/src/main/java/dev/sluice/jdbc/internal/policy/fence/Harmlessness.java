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
 * select list, grouping or ordering, or inside an aggregate. Those are <em>late</em> and may be anything, provided
 * that every filter is applied where its table is scanned. One with a subquery may instead become a later join.
 */
public final class Harmlessness {
    private static final Set<String> GLUE = Words.setOf("( ) , WITH RECURSIVE UNION INTERSECT EXCEPT ALL DISTINCT");
    private static final Set<String> LIST_WORDS =
            Words.setOf(", ORDER BY ASC DESC NULLS FIRST LAST LIMIT OFFSET FETCH NEXT ROW ROWS ONLY DISTINCT ALL");

    private final Query query;
    private final PolicyDialect dialect;
    private final boolean filtersAtScan;
    private final SafeNames names;
    private final Map<Integer, SelectBlock> blocks = new HashMap<>();
    private final Map<Integer, CommonTable> commonTables = new HashMap<>();

    private enum Use {
        RESULT,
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
                && names.allUsedAreSafe();
    }

    private boolean query(List<Token> tokens, Use use) {
        return walk(tokens, use, token -> GLUE.contains(token.key()));
    }

    /** A relevance is computed over the filtered-out rows too. */
    private boolean late(List<Token> tokens) {
        return walk(tokens, Use.ROWS, token -> !token.is("AGAINST") && !token.is("SELECT"));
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
        Predicate<Span> expressions = span -> isLate ? late(query.tokens(span)) : list(query.tokens(span));
        return expressions.test(parts.get().options())
                && block.select().stream().allMatch(item -> item(query.tokens(item), use, isLate))
                && block.from().stream().allMatch(this::fromItem)
                && block.where().map(this::condition).orElse(true)
                && block.groupBy().stream().allMatch(expressions)
                && block.having().map(this::condition).orElse(true)
                && expressions.test(parts.get().lastClauses());
    }

    private boolean item(List<Token> tokens, Use use, boolean isLate) {
        if (tokens.isEmpty()) {
            return false;
        }
        Token last = tokens.get(tokens.size() - 1);
        if (last.is("*") && tokens.stream().allMatch(token -> token.isName() || token.is(".") || token.equals(last))) {
            return use != Use.ROWS || names.allColumnsAreSafe();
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
        return isLate ? late(tokens) : plain && accepts(reading);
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
                && item.on().map(this::condition).orElse(true)
                && item.using()
                        .map(columns -> list(new Cursor(query.tokens(columns)).group()))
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

    private boolean condition(Span span) {
        Cursor cursor = new Cursor(query.tokens(span));
        Reading reading = new Reading(cursor, dialect);
        return reading.condition() && cursor.atEnd() && accepts(reading);
    }

    /** Reads operands with at least one keyword or comma between each two, lest a word among them be an operator. */
    private boolean list(List<Token> tokens) {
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
        return accepts(reading);
    }

    private boolean accepts(Reading reading) {
        names.use(reading.columns());
        return reading.subqueries().stream()
                        .allMatch(each -> query(each.tokens(), each.exists() ? Use.EXISTENCE : Use.ROWS))
                && reading.aggregated().stream().allMatch(this::argument);
    }

    private boolean argument(List<Token> tokens) {
        return filtersAtScan
                ? late(tokens)
                : (tokens.size() == 1 && tokens.get(0).is("*")) || list(tokens);
    }
}
