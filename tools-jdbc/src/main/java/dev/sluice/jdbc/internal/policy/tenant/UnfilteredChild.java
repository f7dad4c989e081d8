package dev.sluice.jdbc.internal.policy.tenant;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.TableName;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A table with no row filter of its own, whose foreign keys lead to one that is filtered by an attribute. Its rows are
 * most likely other accounts' too, so it is hidden.
 *
 * @param path the keys from it to the filtered table
 */
public record UnfilteredChild(TableName table, List<ForeignKey> path) {
    /** What the check calls it, and what the reason for hiding it begins with. */
    public static final String CODE = "unfiltered_child";

    /** Returns the children, at any depth, of the filtered tables. */
    public static List<UnfilteredChild> of(KeyGraph graph, Set<TableName> filtered, Predicate<TableName> hasOwnRule) {
        Map<TableName, List<ForeignKey>> paths = new TreeMap<>();
        filtered.forEach(table -> paths.put(table, List.of()));
        Deque<TableName> open = new ArrayDeque<>(paths.keySet());
        while (!open.isEmpty()) {
            TableName parent = open.remove();
            for (ForeignKey key : graph.allKeysTo(parent)) {
                if (!paths.containsKey(key.table())) {
                    List<ForeignKey> rest = paths.getOrDefault(parent, List.of());
                    paths.put(
                            key.table(),
                            Stream.concat(Stream.of(key), rest.stream()).toList());
                    open.add(key.table());
                }
            }
        }
        return paths.entrySet().stream()
                .filter(child -> !child.getValue().isEmpty()
                        && graph.find(child.getKey()).isPresent()
                        && !hasOwnRule.test(child.getKey()))
                .map(child -> new UnfilteredChild(child.getKey(), child.getValue()))
                .toList();
    }

    /** Returns the filtered table. */
    public TableName ancestor() {
        return path.get(path.size() - 1).target();
    }

    /** Returns the condition that would show the rows whose ancestor meets a condition of its own. */
    public String filter(String ancestorsFilter, String home) {
        String condition = ancestorsFilter;
        for (int i = path.size() - 1; i >= 0; i--) {
            ForeignKey key = path.get(i);
            condition = "%s IN (SELECT %s FROM %s WHERE %s)"
                    .formatted(
                            KeyGraph.spell(key),
                            String.join(", ", key.targetColumns()),
                            key.target().relativeTo(home),
                            condition);
        }
        return condition;
    }
}
