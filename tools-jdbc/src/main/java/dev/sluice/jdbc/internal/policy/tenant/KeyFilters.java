package dev.sluice.jdbc.internal.policy.tenant;

import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes row filters that follow foreign keys, in the SQL that an operator would write. */
final class KeyFilters {
    private static final Pattern PADDED_BESIDE_VARYING =
            Pattern.compile("%1$s=%2$s|%2$s=%1$s".formatted("(character\\(.*|bpchar)", "character varying.*"));

    private final KeyGraph graph;
    private final Syntax syntax;

    KeyFilters(KeyGraph graph, Syntax syntax) {
        this.graph = graph;
        this.syntax = syntax;
    }

    /**
     * Returns the condition that some keys lead from a table's row to one whose column holds an attribute. It is one
     * flat EXISTS, which every engine can answer from either end by index.
     */
    String condition(TableName table, List<ForeignKey> path, String column, String attribute) {
        String test = " IN (:" + attribute + ")";
        ForeignKey last = path.isEmpty() ? null : path.get(path.size() - 1);
        if (last != null && last.targetColumns().equals(List.of(column))) {
            // The key is the tenant itself, so its target need not be read.
            return condition(
                    table, path.subList(0, path.size() - 1), last.columns().get(0), attribute);
        } else if (last == null) {
            return syntax.quoteName(column) + test;
        }
        String prefix = Words.fold(table.name()).matches("k\\d+") ? "j" : "k";
        StringBuilder from = new StringBuilder(name(path.get(0).target()) + " " + prefix + 1);
        for (int i = 1; i < path.size(); i++) {
            from.append(" JOIN %s %s ON %s"
                    .formatted(
                            name(path.get(i).target()),
                            prefix + (i + 1),
                            join(path.get(i), prefix + i, prefix + (i + 1))));
        }
        return "EXISTS (SELECT 1 FROM %s WHERE %s AND %s.%s%s)"
                .formatted(
                        from,
                        join(path.get(0), syntax.quoteName(table.name()), prefix + 1),
                        prefix + path.size(),
                        syntax.quoteName(column),
                        test);
    }

    private String join(ForeignKey key, String from, String to) {
        return IntStream.range(0, key.columns().size())
                .mapToObj(i -> {
                    String target =
                            to + "." + syntax.quoteName(key.targetColumns().get(i));
                    String source = from + "." + syntax.quoteName(key.columns().get(i));
                    // PostgreSQL compares these two without their trailing spaces, by which two keys may differ.
                    String types =
                            graph.typeOf(key.target(), key.targetColumns().get(i)) + "="
                                    + graph.typeOf(key.table(), key.columns().get(i));
                    return target + " = " + source
                            + (PADDED_BESIDE_VARYING.matcher(types).matches()
                                    ? " AND length(" + target + ") = length(" + source + ")"
                                    : "");
                })
                .collect(joining(" AND "));
    }

    /** The default schema is left out, since its name may differ between a test database and the real one. */
    private String name(TableName table) {
        if (table.schema().equals(graph.home())) {
            return syntax.quoteName(table.name());
        }
        boolean hasCatalog = graph.home().contains(".");
        return Stream.concat(Stream.of(table.schema().split("\\.", hasCatalog ? 2 : 1)), Stream.of(table.name()))
                .map(syntax::quoteName)
                .collect(joining("."));
    }
}
