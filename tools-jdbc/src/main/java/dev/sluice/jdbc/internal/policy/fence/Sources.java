package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A query with each of its stored tables resolved. */
public final class Sources {
    private final Query query;
    private final PolicyDialect dialect;
    private final Map<Span, Source> bySpan = new LinkedHashMap<>();
    private final Map<Span, FromScope> scopes = new HashMap<>();

    public Sources(Query query, PolicyDialect dialect, List<Source> sources) {
        this.query = query;
        this.dialect = dialect;
        sources.forEach(source -> bySpan.put(source.reference().span(), source));
    }

    public Query query() {
        return query;
    }

    public PolicyDialect dialect() {
        return dialect;
    }

    public List<Source> all() {
        return List.copyOf(bySpan.values());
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
        for (SelectBlock block : query.blocks()) {
            if (block.span().contains(span)) {
                blocks.add(block);
            }
        }
        Collections.reverse(blocks);
        return blocks;
    }

    Optional<Binding> bind(Source source, String name) {
        boolean exact = dialect.has(Quirk.EXACT_COLUMN_NAMES);
        return source.columns().stream()
                .filter(column -> exact
                        ? column.name().equals(name)
                        : Words.lower(column.name()).equals(Words.lower(name)))
                .findFirst()
                .map(column -> new Binding(source, column));
    }
}
