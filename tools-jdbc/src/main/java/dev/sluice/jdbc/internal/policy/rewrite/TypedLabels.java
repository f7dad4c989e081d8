package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.policy.fence.Sources;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.List;

/** Gives a result's columns the case in which the caller typed them, which an engine keeps only for a stored table. */
final class TypedLabels {
    private final Query query;

    /** The select list that names the result's columns, as far as they can be counted. */
    private final List<Span> items;

    TypedLabels(Sources sources) {
        this.query = sources.query();
        this.items = query.blocks().stream()
                .filter(block -> sources.dialect().has(Quirk.LABELS_AS_TYPED) && isOutermost(block))
                .limit(1)
                .flatMap(block -> block.select().stream())
                .takeWhile(item -> !query.text(item).endsWith("*"))
                .toList();
    }

    private boolean isOutermost(SelectBlock block) {
        return query.commonTables().stream().noneMatch(table -> table.body().contains(block.span()));
    }

    /** Returns the label of the column at a place, counted from zero. */
    String of(int place, String reported) {
        List<Token> tokens = place < items.size() ? query.tokens(items.get(place)) : List.of();
        Token last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
        return last != null && last.isName() && last.value().equalsIgnoreCase(reported) ? last.value() : reported;
    }
}
