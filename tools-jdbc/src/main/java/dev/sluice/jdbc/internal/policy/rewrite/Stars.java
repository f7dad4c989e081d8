package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.policy.fence.Source;
import dev.sluice.jdbc.internal.policy.fence.Sources;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.FromItem;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Keeps out of {@code *} the columns that only a name finds, such as {@code rowid}. A subquery has no such columns,
 * so where one that replaces a table offers any, the stars over it are spelt out.
 */
final class Stars {
    private final Query query;
    private final Set<Span> spellable = new HashSet<>();

    Stars(Query query) {
        this.query = query;
        for (SelectBlock block : query.blocks()) {
            if (canSpellOut(block)) {
                block.from().forEach(item -> item.table().ifPresent(table -> spellable.add(table.span())));
            }
        }
    }

    /** Tells whether what replaces a table may have more columns than a star shows. */
    boolean canSkipColumnsOf(TableReference table) {
        return spellable.contains(table.span());
    }

    private boolean canSpellOut(SelectBlock block) {
        boolean takesAll = stars(block).stream().anyMatch(star -> tableOf(star).isEmpty());
        return block.from().stream()
                .noneMatch(item -> item.natural()
                        || (takesAll
                                && (item.using().isPresent() || nameOf(item).isEmpty())));
    }

    /** The function gives the name by which the rewritten query knows a replaced table. */
    void spellOut(Sources sources, Function<Source, Optional<String>> alias, Splice splice) {
        for (SelectBlock block : query.blocks()) {
            List<Source> wider = sources.scope(block).sources().stream()
                    .filter(source -> alias.apply(source).isPresent() && isWiderThanItsStar(source))
                    .toList();
            for (Span star : wider.isEmpty() ? List.<Span>of() : stars(block)) {
                List<FromItem> items =
                        block.from().stream().filter(item -> covers(star, item)).toList();
                if (items.stream().anyMatch(item -> sourceOf(item, wider).isPresent())) {
                    splice.replace(
                            star,
                            items.stream()
                                    .map(item -> columns(item, wider, alias))
                                    .collect(Collectors.joining(", ")));
                }
            }
        }
    }

    private String columns(FromItem item, List<Source> wider, Function<Source, Optional<String>> alias) {
        Optional<Source> source = sourceOf(item, wider);
        if (source.isEmpty()) {
            return nameOf(item).orElseThrow().text() + ".*";
        }
        String table = source.flatMap(alias).orElseThrow();
        return source.get().columns().stream()
                .filter(column -> column.field().listed())
                .map(column -> table + "." + query.syntax().quoteName(column.name()))
                .collect(Collectors.joining(", "));
    }

    private static boolean isWiderThanItsStar(Source source) {
        return source.columns().stream().anyMatch(column -> !column.field().listed());
    }

    private static Optional<Source> sourceOf(FromItem item, List<Source> sources) {
        return item.table()
                .flatMap(table -> sources.stream()
                        .filter(source -> source.reference().span().equals(table.span()))
                        .findFirst());
    }

    private List<Span> stars(SelectBlock block) {
        return block.select().stream()
                .filter(item -> query.text(item).endsWith("*"))
                .toList();
    }

    private boolean covers(Span star, FromItem item) {
        return tableOf(star)
                .map(table -> nameOf(item)
                        .filter(name -> name.value().equalsIgnoreCase(table.value()))
                        .isPresent())
                .orElse(true);
    }

    private Optional<Token> tableOf(Span star) {
        List<Token> tokens = query.tokens(star);
        return tokens.size() < 3 ? Optional.empty() : Optional.of(tokens.get(tokens.size() - 3));
    }

    private static Optional<Token> nameOf(FromItem item) {
        return item.alias()
                .map(Alias::name)
                .or(() -> item.table().map(table -> table.name().parts()).map(parts -> parts.get(parts.size() - 1)));
    }
}
