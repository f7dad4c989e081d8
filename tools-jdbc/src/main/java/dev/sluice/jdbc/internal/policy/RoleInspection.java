package dev.sluice.jdbc.internal.policy;

import dev.sluice.access.Account;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.policy.enforce.RoleViews;
import dev.sluice.jdbc.internal.policy.lock.LockLines;
import dev.sluice.jdbc.internal.policy.resolve.Resolution;
import dev.sluice.jdbc.internal.policy.resolve.RuleResolver;
import dev.sluice.jdbc.internal.policy.rewrite.RuleCompiler;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.policy.rule.Rules;
import dev.sluice.jdbc.internal.policy.tenant.KeyGraph;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.HazardFinder;
import dev.sluice.jdbc.internal.policy.visibility.Hazards;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.PolicyViews;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;

/**
 * An operator's look at one role's rules during one call. It gives the very rules and visibility that the role's own
 * calls get, step by step, so that a report can go on past a fault. Any method may throw {@code policy_error}.
 */
public final class RoleInspection {
    private final ConnectionPolicy policy;
    private final RolePolicy role;
    private final Snapshot snapshot;
    private final AccountGuard guard;
    private final Directory directory;
    private final Attributes attributes;

    /** Where the call's account lacks an attribute, as a role's stand-in does, rules are tried with null for each. */
    RoleInspection(ConnectionPolicy policy, RolePolicy role, Snapshot snapshot) throws SQLException {
        this.policy = policy;
        this.role = role;
        this.snapshot = snapshot;
        boolean complete = account().attributes().keySet().containsAll(role.attributeNames());
        if (complete) {
            role.enter(snapshot);
        }
        this.attributes = complete ? Attributes.of(account()) : Attributes.nulls();
        this.guard = policy.guard(snapshot, role);
        this.directory = new Directory(snapshot.relations());
    }

    private Account account() {
        return snapshot.session().call().scope().account();
    }

    public Session session() {
        return snapshot.session();
    }

    public Dialect dialect() {
        return policy.dialect();
    }

    public Directory directory() {
        return directory;
    }

    /** Returns the rules as they were written. */
    public Rules written() {
        return role.rules();
    }

    /** Returns the rules with a star that must match something, and do not. */
    public List<Rule> unmatched() throws SQLException {
        return role.resolver().unmatched(snapshot, directory, guard.reach());
    }

    /** Returns the rules that follow from the keys, with no lock, whether or not each written one is sound. */
    public Resolution unlocked() throws SQLException {
        return role.resolver().followKeys(snapshot, guard.reach(), directory.home());
    }

    /** Returns the rules that the role's calls get, having checked them as those do. */
    public Resolution resolution() throws SQLException {
        Resolution resolution = role.resolve(snapshot, guard, directory, policy.lockFor(account()));
        role.requireSound(snapshot, directory, Optional.of(compiler()));
        return resolution;
    }

    public Visibility visibility(Rules rules) throws SQLException {
        return role.judge(guard, directory).apply(rules);
    }

    public Hazards hazards(Visibility visibility, Exposure table) throws SQLException {
        return new HazardFinder(visibility, dialect().policy(), session(), attributes).of(table);
    }

    public RuleCompiler compiler() {
        return compiler(attributes);
    }

    public RuleCompiler compiler(Attributes others) {
        return role.compiler(snapshot, directory, others);
    }

    /** Returns every table in reach, but for partitions, in order of name. */
    public List<Relation> tables() throws SQLException {
        return directory.findAll(RuleResolver.tables(snapshot, guard.reach()));
    }

    /** Returns what some rules show of each table that they show. */
    public List<Exposure> shown(Visibility visibility) throws SQLException {
        return visibility.exposures(RuleResolver.tables(snapshot, guard.reach()));
    }

    public KeyGraph graph() throws SQLException {
        return RuleResolver.graph(snapshot, dialect(), guard.reach(), directory.home());
    }

    public List<String> schemas() throws SQLException {
        return snapshot.catalog().schemas();
    }

    /** Returns the lines of a lock for what some rules show. */
    public SortedSet<String> lockLines(Rules rules) throws SQLException {
        return new LockLines(
                        account().role(),
                        policy.connection(),
                        visibility(rules),
                        RuleResolver.tables(snapshot, guard.reach()))
                .lines();
    }

    public RoleViews views(Visibility visibility) throws SQLException {
        return policy.roleViews(snapshot, visibility);
    }

    /** Returns the role's views as they should be. */
    public List<PolicyViews.View> viewDefinitions() throws SQLException {
        Visibility visibility = visibility(resolution().rules());
        RoleViews views = views(visibility);
        RuleCompiler trying = compiler();
        RuleCompiler spelling = compiler(Attributes.parameters())
                .withMasks(policy.views(session()).masks());
        List<PolicyViews.View> definitions = new ArrayList<>();
        for (Exposure table : shown(visibility)) {
            if (!table.columns().isEmpty()) {
                trying.compile(table);
                definitions.add(views.define(table, spelling));
            }
        }
        return definitions;
    }
}
