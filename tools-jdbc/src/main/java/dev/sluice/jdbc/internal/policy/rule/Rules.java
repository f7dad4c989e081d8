package dev.sluice.jdbc.internal.policy.rule;

import static java.util.stream.Collectors.toSet;

import dev.sluice.access.Policy;
import dev.sluice.access.Tenant;
import dev.sluice.internal.text.Texts;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Everything that binds one role on one connection: the connection's policy and the grant's. The two stay apart,
 * because each speaks only for its own rules when it trusts a view. Immutable.
 */
public final class Rules {
    private final List<RuleSet> sets;
    private final List<Rule> lookups;
    private final boolean byDatabase;
    private final Set<String> functions = new HashSet<>();
    private final Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Optional<String> databaseRole;

    /**
     * Merges the policies.
     *
     * @throws IllegalArgumentException if they give two database roles, or two values for one setting
     */
    public Rules(Policy... policies) {
        sets = Stream.of(policies).filter(Policy::restricts).map(RuleSet::new).toList();
        lookups = Stream.of(policies)
                .flatMap(policy -> Rule.lookupsOf(policy).stream())
                .toList();
        byDatabase = false;
        for (Policy policy : policies) {
            functions.addAll(policy.allowedFunctions());
            policy.settings().forEach(this::addSetting);
        }
        databaseRole = Stream.of(policies)
                .flatMap(policy -> policy.databaseRole().stream())
                .distinct()
                .reduce((first, second) -> {
                    throw new IllegalArgumentException("database_role has two values; keep one");
                });
    }

    private Rules(Rules others, List<RuleSet> sets, boolean byDatabase) {
        this.byDatabase = byDatabase;
        this.sets = List.copyOf(sets);
        this.lookups = others.lookups;
        this.functions.addAll(others.functions);
        this.settings.putAll(others.settings);
        this.databaseRole = others.databaseRole;
    }

    /** Returns these rules with each policy's own replaced. */
    public Rules withSets(List<RuleSet> resolved) {
        return new Rules(this, resolved, byDatabase);
    }

    /**
     * Returns these rules as ones that restrict even if they hide nothing, as they must under a lock or views.
     *
     * @param throughViews whether every table is read through the database's own view of it
     */
    public Rules restricting(boolean throughViews) {
        return new Rules(this, restrict() ? sets : List.of(new RuleSet(Policy.open())), throughViews);
    }

    /** Tells whether the database enforces the rules too, so that no table can be read directly. */
    public boolean byDatabase() {
        return byDatabase;
    }

    /** Returns these rules, under which only what a lock's rules list is shown. It trusts the views that they do. */
    public Rules lockedTo(List<Rule> listed) {
        Stream<Rule> trusted = all().stream().filter(rule -> rule.kind() == Rule.Kind.TRUSTED_VIEWS);
        RuleSet lock = RuleSet.lock(Stream.concat(listed.stream(), trusted).toList());
        return withSets(Stream.concat(sets.stream(), Stream.of(lock)).toList());
    }

    private void addSetting(String name, String value) {
        String earlier = settings.put(name, value);
        if (earlier != null && !earlier.equals(value)) {
            throw new IllegalArgumentException("the setting " + Texts.quote(name) + " has two values; keep one");
        }
    }

    /** Tells whether any table, column, value or row is kept from the role. */
    public boolean restrict() {
        return !sets.isEmpty();
    }

    /** Returns the rules of each policy that restricts. */
    public List<RuleSet> sets() {
        return sets;
    }

    /** Returns the rules that were written, and none that is derived. */
    public List<Rule> all() {
        return Stream.concat(sets.stream().flatMap(set -> set.all().stream()), lookups.stream())
                .toList();
    }

    public List<Rule> lookups() {
        return lookups;
    }

    public Set<String> tenantAttributes() {
        return sets.stream()
                .flatMap(set -> set.tenant().stream())
                .map(Tenant::attribute)
                .collect(toSet());
    }

    /** Returns the names under every {@code tables} key. */
    Stream<TablePattern> listed() {
        return sets.stream()
                .flatMap(set -> set.all().stream())
                .filter(rule -> rule.kind() == Rule.Kind.TABLES)
                .map(Rule::table);
    }

    public Set<String> functions() {
        return Collections.unmodifiableSet(functions);
    }

    public Optional<String> databaseRole() {
        return databaseRole;
    }

    public Map<String, String> settings() {
        return Collections.unmodifiableMap(settings);
    }

    /** Tells whether they give each transaction a database role or a setting. */
    public boolean shapeTransactions() {
        return databaseRole().isPresent() || !settings().isEmpty();
    }
}
