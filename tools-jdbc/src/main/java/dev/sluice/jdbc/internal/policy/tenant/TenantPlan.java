package dev.sluice.jdbc.internal.policy.tenant;

import static java.util.stream.Collectors.joining;

import dev.sluice.access.Tenant;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.rule.TablePattern;
import dev.sluice.jdbc.internal.policy.tenant.Ownership.ByColumn;
import dev.sluice.jdbc.internal.policy.tenant.Ownership.ByKey;
import dev.sluice.jdbc.internal.policy.tenant.Ownership.Unfiltered;
import dev.sluice.jdbc.internal.policy.tenant.Ownership.Unowned;
import dev.sluice.jdbc.internal.policy.tenant.TenantNames.TableAndColumn;
import dev.sluice.jdbc.internal.sql.Syntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What a {@link Tenant} block makes of every table.
 *
 * <p>The block settles some tables by name or by column. Each other table is given one key, if just one leads to a
 * table that holds the tenant. Whether a key leads there depends on the graph alone, and not on the order in which
 * tables are judged. Last, each table's chain of keys is walked, and one that does not end at a column with the tenant
 * in it is hidden.
 */
public final class TenantPlan {
    /** MySQL joins at most 61 tables, and SQLite 64. */
    private static final int LONGEST_PATH = 60;

    private static final Ownership SHARED = new Unfiltered("is shared");

    private final Tenant tenant;
    private final KeyGraph graph;
    private final TenantNames names;
    private final TableName rootTable;
    private final Map<TableName, Ownership> owners = new HashMap<>();

    /**
     * Judges every table.
     *
     * @param opened tells why another rule of the policy opens a table that has no owner, if one does
     * @throws ToolException {@code policy_error} if the block names what does not exist, or a {@code via} has no end
     */
    public TenantPlan(Tenant tenant, KeyGraph graph, boolean engineHasKeys, Function<Table, Optional<String>> opened) {
        this.tenant = tenant;
        this.graph = graph;
        this.names = new TenantNames(graph, engineHasKeys);
        TableAndColumn root = names.key(tenant.root(), "root");
        this.rootTable = root.table().name();
        owners.put(rootTable, new ByColumn(root.column(), "is the root"));
        List<Table> vias = settleVias();
        settleShared();
        tenant.column().ifPresent(column -> settleByColumn(column, root));
        chooseKeys();
        vias.forEach(this::requireAnEnd);
        hideWhatHasNoEnd();
        hideSharedParents();
        owners.replaceAll((table, owner) -> owner instanceof Unowned
                ? graph.find(table)
                        .flatMap(opened)
                        .<Ownership>map(Unfiltered::new)
                        .orElse(owner)
                : owner);
    }

    public TableName root() {
        return rootTable;
    }

    /** Returns how many keys lie between a table and one that holds the tenant. */
    public int distance(TableName table) {
        return path(table).size();
    }

    public Ownership of(TableName table) {
        return owners.getOrDefault(graph.topmost(table), new Unowned(List.of(), "is no table that the login can see"));
    }

    /** Returns the rules that show and filter the tables. A table that they do not show is hidden. */
    public List<Rule> rules(Syntax syntax) {
        KeyFilters filters = new KeyFilters(graph, syntax);
        List<Rule> rules = new ArrayList<>();
        for (Table table : graph.tables()) {
            Ownership owner = of(table.name());
            String source = "tenant: " + graph.nameOf(table.name()) + " " + owner.reason();
            if (!(owner instanceof Unowned)) {
                rules.add(Rule.derived(Rule.Kind.TENANT, table.name(), source));
            }
            List<ByKey> path = path(table.name());
            if (end(table.name(), path) instanceof ByColumn holder) {
                List<ForeignKey> keys = path.stream().map(ByKey::key).toList();
                String condition = filters.condition(table.name(), keys, holder.column(), tenant.attribute());
                rules.add(Rule.derivedFilter(table.name(), condition, source));
            }
        }
        return rules;
    }

    public boolean isShared(TableName table) {
        return of(table).equals(SHARED);
    }

    public boolean hasTenantColumn(TableName table) {
        return graph.find(table)
                .flatMap(found ->
                        tenant.column().flatMap(name -> KeyGraph.column(found, Rule.withoutOptionalMark(name))))
                .isPresent();
    }

    /** Tells whether a row of the table can be several tenants' at once. */
    public boolean maySeveralOwn(TableName table) {
        return path(table).stream().anyMatch(ByKey::reversed);
    }

    /** Returns the keys of a table that some {@code referenced_by} follows backwards. */
    public List<ForeignKey> referringKeys(TableName table) {
        List<ForeignKey> keys = new ArrayList<>();
        for (Ownership owner : owners.values()) {
            if (owner instanceof ByKey via
                    && via.reversed()
                    && via.key().target().equals(graph.topmost(table))) {
                ForeignKey backwards = via.key();
                keys.add(new ForeignKey(table, backwards.targetColumns(), backwards.table(), backwards.columns()));
            }
        }
        return keys;
    }

    private List<Table> settleVias() {
        List<Table> tables = new ArrayList<>();
        tenant.vias().forEach((name, via) -> {
            Table table = names.table(name, "via");
            if (owners.putIfAbsent(table.name(), names.follow(table, via)) != null) {
                throw names.fault(table, "via: " + name + " is the root, or is named twice. Remove that line");
            }
            tables.add(table);
        });
        return tables;
    }

    private void settleShared() {
        for (String pattern : tenant.sharedTables()) {
            List<Table> tables = graph.matching(new TablePattern(Rule.withoutOptionalMark(pattern)));
            if (tables.isEmpty() && !Rule.isOptional(pattern)) {
                throw RuleFault.noMatch("tenant shared", pattern, "table");
            }
            tables.forEach(table -> owners.putIfAbsent(table.name(), SHARED));
        }
    }

    private void settleByColumn(String pattern, TableAndColumn root) {
        Map<Table, String> holders = new LinkedHashMap<>();
        for (Table table : graph.tables()) {
            KeyGraph.column(table, Rule.withoutOptionalMark(pattern)).ifPresent(column -> holders.put(table, column));
        }
        if (holders.isEmpty() && !Rule.isOptional(pattern)) {
            throw RuleFault.noMatch("tenant column", pattern, "column");
        }
        // The root may be a slug while the column holds the id. Then the two must not be compared.
        List<List<String>> heldByAny = holders.entrySet().stream()
                .flatMap(holder -> rootColumnsHeld(holder.getKey(), holder.getValue()).stream())
                .distinct()
                .toList();
        holders.forEach((table, column) -> {
            List<List<String>> own = rootColumnsHeld(table, column);
            owners.putIfAbsent(table.name(), byColumn(table, column, own.isEmpty() ? heldByAny : own, root));
        });
    }

    private List<List<String>> rootColumnsHeld(Table table, String column) {
        return table.foreignKeys().stream()
                .filter(key -> key.target().equals(rootTable) && key.columns().equals(List.of(column)))
                .map(ForeignKey::targetColumns)
                .distinct()
                .toList();
    }

    private Ownership byColumn(Table table, String column, List<List<String>> held, TableAndColumn root) {
        String reason = "has the column " + column;
        if (held.size() > 1) {
            return new Unowned(List.of(), reason + ", which elsewhere points to several columns of the root");
        } else if (held.isEmpty() || held.get(0).equals(List.of(root.column()))) {
            return new ByColumn(column, reason);
        }
        return following(new ForeignKey(table.name(), List.of(column), rootTable, held.get(0)), reason);
    }

    private Ownership following(ForeignKey key, String reason) {
        return graph.ambiguousKeys()
                .whyAmbiguous(key)
                .<Ownership>map(why -> new Unowned(
                        List.of(key), "has a key to columns of " + graph.nameOf(key.target()) + " that " + why))
                .orElseGet(() -> new ByKey(key, false, reason));
    }

    private void chooseKeys() {
        KeyRoutes known = new KeyRoutes(graph, Map.copyOf(owners), false);
        KeyRoutes possible = new KeyRoutes(graph, Map.copyOf(owners), true);
        for (Table table : graph.tables()) {
            if (!owners.containsKey(table.name())) {
                Ownership owner = choose(table, known.toTheRoot(table));
                if (owner instanceof ByKey chosen
                        && !(choose(table, possible.toTheRoot(table)) instanceof ByKey same
                                && same.key().equals(chosen.key()))) {
                    owner = new Unowned(
                            List.of(chosen.key()),
                            "has a key to the root, but may be owned through another, which leads out of reach");
                }
                owners.put(table.name(), owner);
            }
        }
    }

    private Ownership choose(Table table, List<ForeignKey> leading) {
        List<ForeignKey> required =
                leading.stream().filter(key -> KeyGraph.isNotNull(table, key)).toList();
        if (leading.size() == 1 || required.size() == 1) {
            ForeignKey key = (leading.size() == 1 ? leading : required).get(0);
            String which = leading.size() == 1 ? "its only key to the root" : "its only NOT NULL key to the root";
            return following(
                    key, "follows " + KeyGraph.spell(key) + " to " + graph.nameOf(key.target()) + ", " + which);
        } else if (leading.isEmpty()) {
            return new Unowned(leading, "has no key that leads to the root");
        }
        List<ForeignKey> rivals = required.isEmpty() ? leading : required;
        return new Unowned(
                rivals,
                "has several keys that lead to the root: "
                        + rivals.stream().map(KeyGraph::spell).collect(joining(", ")));
    }

    private void requireAnEnd(Table table) {
        List<ByKey> path = path(table.name());
        Ownership end = end(table.name(), path);
        if (end instanceof ByColumn) {
            return;
        }
        String name = graph.nameOf(table.name());
        String route = path.stream()
                .map(step -> graph.nameOf(step.key().target()))
                .distinct()
                .collect(joining(", "));
        String last = graph.nameOf(path.get(path.size() - 1).key().target());
        throw names.fault(
                table,
                end instanceof ByKey
                        ? "via: %s leads round in a circle, through %s. Write %s: COLUMN with a key that leads to the root"
                                .formatted(name, route, name)
                        : "via: %s leads to %s, which has no owner: it %s. Write %s: COLUMN under via too, or choose another key"
                                .formatted(name, last, end.reason(), last));
    }

    private void hideWhatHasNoEnd() {
        Map<TableName, Ownership> hidden = new HashMap<>();
        owners.forEach((table, owner) -> {
            if (owner instanceof ByKey first && !(end(table, path(table)) instanceof ByColumn)) {
                hidden.put(table, new Unowned(List.of(first.key()), first.reason() + ", but that table has no owner"));
            }
        });
        owners.putAll(hidden);
    }

    /**
     * A parent shows the rows of its children, which may be tenants' by a column or a key of their own, or by another
     * parent.
     */
    private void hideSharedParents() {
        Inheritance inheritance = graph.inheritance();
        Set<TableName> mixed = new HashSet<>();
        for (TableName child : inheritance.children()) {
            if (inheritance.ancestors(child).anyMatch(this::isOwned)) {
                inheritance.ancestors(child).forEach(mixed::add);
            }
        }
        for (Table table : graph.tables()) {
            List<String> added = inheritance.columnsBeneath(table.name());
            if (tenant.column()
                            .map(Rule::withoutOptionalMark)
                            .filter(name -> added.stream().anyMatch(name::equalsIgnoreCase))
                            .isPresent()
                    || inheritance.keysBeneath(table.name()).stream()
                            .anyMatch(key -> isOwned(key.target()) && !Collections.disjoint(key.columns(), added))) {
                mixed.add(table.name());
            }
        }
        Ownership hidden = new Unowned(List.of(), "is shared, but shows the rows of a child table, which are tenants'");
        mixed.forEach(parent -> owners.replace(parent, SHARED, hidden));
    }

    private boolean isOwned(TableName table) {
        return of(table) instanceof ByColumn || of(table) instanceof ByKey;
    }

    /** Returns the keys that a table's rows follow. Those that go round in a circle are cut off. */
    private List<ByKey> path(TableName table) {
        List<ByKey> path = new ArrayList<>();
        while (end(table, path) instanceof ByKey next && path.size() < LONGEST_PATH) {
            path.add(next);
        }
        return path;
    }

    private Ownership end(TableName table, List<ByKey> path) {
        return of(path.isEmpty() ? table : path.get(path.size() - 1).key().target());
    }
}
