package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.sql.FromItem;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A query with each of its stored tables resolved. */
public final class Sources {
    /** Names are paired with the items of a FROM clause, so this bounds the work for each name. */
    private static final int MOST_JOINED = 500;

    private final Query query;
    private final PolicyDialect dialect;
    private final Map<Span, Source> bySpan = new HashMap<>();
    private final List<Source> all;
    private final Map<Span, FromScope> scopes = new HashMap<>();
    private final NavigableMap<Integer, Nest> nests = new TreeMap<>();

    private record Nest(SelectBlock block, @Nullable Nest outer) {}

    public Sources(Query query, PolicyDialect dialect, List<Source> sources) {
        this.query = query;
        this.dialect = dialect;
        this.all = List.copyOf(sources);
        sources.forEach(source -> bySpan.put(source.reference().span(), source));
        for (SelectBlock block : query.blocks()) {
            requireFewTables(block.from());
            nests.put(block.span().start(), new Nest(block, innermost(block.span())));
        }
    }

    private static void requireFewTables(List<FromItem> from) {
        if (count(from) > MOST_JOINED) {
            throw new ToolException(
                    ErrorCode.TOO_LARGE,
                    "Under this account's policy a FROM clause may join " + MOST_JOINED + " tables. Split the query.");
        }
    }

    private static int count(List<FromItem> items) {
        return items.stream()
                .mapToInt(item -> Math.max(1, count(item.nested())))
                .sum();
    }

    public Query query() {
        return query;
    }

    public PolicyDialect dialect() {
        return dialect;
    }

    public List<Source> all() {
        return all;
    }

    Optional<Source> at(TableReference reference) {
        return Optional.ofNullable(bySpan.get(reference.span()));
    }

    /** Returns the items of a block's FROM clause. */
    public FromScope scope(SelectBlock block) {
        return scopes.computeIfAbsent(block.span(), span -> new FromScope(this, block.from()));
    }

    /** Returns the blocks that enclose a stretch of the text, the innermost first. */
    public List<SelectBlock> around(Span span) {
        List<SelectBlock> blocks = new ArrayList<>();
        for (Nest nest = innermost(span); nest != null; nest = nest.outer()) {
            blocks.add(nest.block());
        }
        return blocks;
    }

    private @Nullable Nest innermost(Span span) {
        Map.Entry<Integer, Nest> before = nests.floorEntry(span.start());
        Nest nest = before == null ? null : before.getValue();
        while (nest != null && !nest.block().span().contains(span)) {
            nest = nest.outer();
        }
        return nest;
    }

    /** Returns the spelling that all names of one column share. */
    String columnKey(String name) {
        return dialect.has(Quirk.EXACT_COLUMN_NAMES) ? name : Words.lower(name);
    }
}
