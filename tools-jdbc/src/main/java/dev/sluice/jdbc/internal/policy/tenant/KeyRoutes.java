package dev.sluice.jdbc.internal.policy.tenant;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.tenant.Ownership.ByColumn;
import dev.sluice.jdbc.internal.policy.tenant.Ownership.ByKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Tells which of a table's foreign keys lead to the root. None leads through a shared table, or through one that is
 * {@code referenced_by} another: a person may be several tenants', and so what hangs on a person would be too.
 */
final class KeyRoutes {
    private final KeyGraph graph;
    private final Map<TableName, Ownership> settled;
    private final Map<TableName, List<TableName>> followers = new HashMap<>();

    /** For each table that gets to the root, the next table on a shortest way there. */
    private final Map<TableName, Optional<TableName>> next = new HashMap<>();

    /** If the last argument says so, a table that is not in the graph is taken to hold the tenant, as it may. */
    KeyRoutes(KeyGraph graph, Map<TableName, Ownership> settled, boolean throughUnknown) {
        this.graph = graph;
        this.settled = settled;
        Deque<TableName> reached = new ArrayDeque<>();
        for (Table table : graph.tables()) {
            targets(table.name())
                    .forEach(target -> followers
                            .computeIfAbsent(target, name -> new ArrayList<>())
                            .add(table.name()));
            if (settled.get(table.name()) instanceof ByColumn) {
                next.put(table.name(), Optional.empty());
                reached.add(table.name());
            }
        }
        for (TableName target : followers.keySet()) {
            if (throughUnknown && graph.find(target).isEmpty()) {
                next.put(target, Optional.empty());
                reached.add(target);
            }
        }
        while (!reached.isEmpty()) {
            TableName target = reached.remove();
            for (TableName follower : followers.getOrDefault(target, List.of())) {
                if (next.putIfAbsent(follower, Optional.of(target)) == null) {
                    reached.add(follower);
                }
            }
        }
    }

    /** Returns the keys of a table that get to the root without coming back through the table itself. */
    List<ForeignKey> toTheRoot(Table table) {
        return table.foreignKeys().stream()
                .distinct()
                .filter(key -> arrives(graph.topmost(key.target()), table.name()))
                .toList();
    }

    /** Tries the shortest way first, so that a schema without circles is never searched. */
    private boolean arrives(TableName start, TableName avoided) {
        Set<TableName> seen = new HashSet<>(Set.of(avoided));
        Deque<TableName> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            TableName table = open.pop();
            if (next.containsKey(table) && seen.add(table)) {
                Optional<TableName> shortest = next.get(table);
                if (shortest.isEmpty()) {
                    return true;
                }
                targets(table).forEach(open::push);
                open.push(shortest.get());
            }
        }
        return false;
    }

    private List<TableName> targets(TableName table) {
        Ownership owner = settled.get(table);
        List<ForeignKey> keys = owner == null
                ? graph.find(table).map(Table::foreignKeys).orElse(List.of())
                : owner instanceof ByKey via && !via.reversed() ? List.of(via.key()) : List.of();
        return keys.stream().map(key -> graph.topmost(key.target())).toList();
    }
}
