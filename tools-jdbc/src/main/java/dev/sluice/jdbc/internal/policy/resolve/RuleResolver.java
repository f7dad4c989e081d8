package dev.sluice.jdbc.internal.policy.resolve;

import static java.util.stream.Collectors.toSet;

import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.policy.lock.LockFile;
import dev.sluice.jdbc.internal.policy.lock.LockLines;
import dev.sluice.jdbc.internal.policy.rule.Reach;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.rule.RuleSet;
import dev.sluice.jdbc.internal.policy.rule.Rules;
import dev.sluice.jdbc.internal.policy.tenant.KeyGraph;
import dev.sluice.jdbc.internal.policy.tenant.TenantPlan;
import dev.sluice.jdbc.internal.policy.tenant.UnfilteredChild;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Adds to one role's rules what follows from the catalog: the filters of a {@code tenant} block, the hiding of children
 * that have no filter, and the lock. Each becomes ordinary rules on exact names, so {@link Visibility} alone still
 * decides what is seen. The result is kept until the catalog changes. Thread-safe.
 */
public final class RuleResolver {
    private final Rules rules;
    private final Dialect dialect;
    private final Wildcards wildcards = new Wildcards();

    /** A lock, and the role and connection whose lines in it count. */
    public record Locked(LockFile file, String role, String connection) {}

    private record Key(RuleResolver resolver, Optional<Locked> lock) {}

    public RuleResolver(Rules rules, Dialect dialect) {
        this.rules = rules;
        this.dialect = dialect;
    }

    /**
     * Returns the rules that hold now.
     *
     * @param judge gives what some rules show in this call
     * @throws ToolException {@code policy_error} if a rule with a star matches nothing, or a tenant block is wrong
     */
    public Resolution resolve(Snapshot snapshot, Reach reach, Optional<Locked> lock, Function<Rules, Visibility> judge)
            throws SQLException {
        return snapshot.keep(new Key(this, lock), () -> {
            Directory directory = judge.apply(rules).directory();
            List<Rule> unmatched = unmatched(snapshot, directory, reach);
            if (!unmatched.isEmpty()) {
                throw RuleFault.noMatch(unmatched.get(0));
            }
            Resolution found = followKeys(snapshot, reach, directory.home());
            if (lock.isEmpty()) {
                return found;
            }
            LockLines listing = new LockLines(
                    lock.get().role(), lock.get().connection(), judge.apply(found.rules()), tables(snapshot, reach));
            return found.lockedTo(listing.within(lock.get().file()));
        });
    }

    /** Returns the rules with a star that must match something, and do not. */
    public List<Rule> unmatched(Snapshot snapshot, Directory directory, Reach reach) throws SQLException {
        return wildcards.unmatched(rules.all(), snapshot.restrictedCatalog(), directory, reach);
    }

    /** Returns every table in reach, in order of name. */
    public static List<TableName> tables(Snapshot snapshot, Reach reach) throws SQLException {
        Catalog catalog = snapshot.restrictedCatalog();
        return catalog.tables(catalog.schemas().stream().filter(reach::includes).toList()).stream()
                .map(TableSummary::name)
                .sorted()
                .toList();
    }

    /** As {@link #resolve}, but with no lock, and without asking whether the rules with a star match anything. */
    public Resolution followKeys(Snapshot snapshot, Reach reach, String home) throws SQLException {
        boolean hasChildren = dialect.hasKeys()
                && rules.all().stream().anyMatch(rule -> rule.kind() == Rule.Kind.ROWS && usesAttribute(rule));
        if (!hasChildren && rules.sets().stream().allMatch(set -> set.tenant().isEmpty())) {
            return new Resolution(rules, rules, List.of(), List.of());
        }
        KeyGraph graph = graph(snapshot, dialect, reach, home);
        List<RuleSet> sets = new ArrayList<>();
        List<TenantPlan> plans = new ArrayList<>();
        List<UnfilteredChild> children = new ArrayList<>();
        for (RuleSet set : rules.sets()) {
            List<Rule> derived = new ArrayList<>();
            set.tenant().ifPresent(tenant -> {
                TenantPlan plan = new TenantPlan(tenant, graph, dialect.hasKeys(), table -> opening(set, table, home));
                plans.add(plan);
                derived.addAll(plan.rules(dialect.policy().syntax()));
            });
            for (UnfilteredChild child :
                    UnfilteredChild.of(graph, filtered(set, graph), table -> hasOwnRule(table, home))) {
                children.add(child);
                derived.add(Rule.derived(
                        Rule.Kind.HIDE_TABLES,
                        child.table(),
                        UnfilteredChild.CODE + ": its keys lead to " + graph.nameOf(child.ancestor())
                                + ", which is filtered by an attribute, and it has no rows rule"));
            }
            sets.add(set.with(derived));
        }
        Rules resolved = rules.withSets(sets);
        return new Resolution(resolved, resolved, List.copyOf(plans), List.copyOf(children));
    }

    /** Where schemas lie in catalogs, only the default catalog's are followed: the others may be vast, or down. */
    public static KeyGraph graph(Snapshot snapshot, Dialect dialect, Reach reach, String home) throws SQLException {
        Catalog catalog = snapshot.restrictedCatalog();
        String catalogName = home.substring(0, home.indexOf('.') + 1);
        List<String> schemas = catalog.schemas().stream()
                .filter(schema -> reach.includes(schema) && schema.startsWith(catalogName))
                .toList();
        return new KeyGraph(
                home,
                catalog.outline(schemas),
                snapshot.relations(),
                dialect.policy().keysPointToOneRow());
    }

    private static Optional<String> opening(RuleSet set, Table table, String home) {
        if (set.on(Rule.Kind.ROWS, table.name(), home).stream().anyMatch(Rule::isLiteral)) {
            return Optional.of("has a rows rule of its own");
        }
        boolean trusted = table.kind() != TableKind.TABLE
                && !set.on(Rule.Kind.TRUSTED_VIEWS, table.name(), home).isEmpty();
        return trusted ? Optional.of("is a trusted view") : Optional.empty();
    }

    /** Returns the tables that a policy filters by an attribute, other than that of a tenant block. */
    private Set<TableName> filtered(RuleSet set, KeyGraph graph) {
        Set<String> ofTenants = rules.tenantAttributes();
        return graph.tables().stream()
                .map(Table::name)
                .filter(table -> set.on(Rule.Kind.ROWS, table, graph.home()).stream()
                        .anyMatch(rule -> !ofTenants.containsAll(
                                rule.attributes(dialect.policy().syntax()))))
                .collect(toSet());
    }

    /** A filter on all tables, such as one for deleted rows, says nothing of whose a table's rows are. */
    private boolean hasOwnRule(TableName table, String home) {
        return rules.sets().stream()
                .flatMap(set -> set.on(Rule.Kind.ROWS, table, home).stream())
                .anyMatch(rule -> rule.isLiteral()
                        || usesAttribute(rule)
                        || rule.sql().orElseThrow().strip().equalsIgnoreCase("true"));
    }

    private boolean usesAttribute(Rule rule) {
        return !rule.attributes(dialect.policy().syntax()).isEmpty();
    }
}
