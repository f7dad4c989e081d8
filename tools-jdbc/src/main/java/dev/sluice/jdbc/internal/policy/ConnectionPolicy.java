package dev.sluice.jdbc.internal.policy;

import dev.sluice.access.Account;
import dev.sluice.access.Grant;
import dev.sluice.access.Policy;
import dev.sluice.access.Role;
import dev.sluice.access.Scope;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.guard.Guard;
import dev.sluice.jdbc.internal.policy.enforce.RoleViews;
import dev.sluice.jdbc.internal.policy.resolve.Resolution;
import dev.sluice.jdbc.internal.policy.resolve.RuleResolver;
import dev.sluice.jdbc.internal.policy.rewrite.RuleCompiler;
import dev.sluice.jdbc.internal.policy.rewrite.Trial;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.rule.Rules;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.PolicyViews;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Everything that limits what accounts see of one connection. Thread-safe. */
public final class ConnectionPolicy {
    private final String connection;
    private final PolicySettings settings;
    private final Dialect dialect;
    private final Guard guard;
    private final Map<Policy, RolePolicy> rolePolicies = new ConcurrentHashMap<>();
    private volatile @Nullable String database;
    private volatile @Nullable PolicyViews views;

    /**
     * Returns the policy of a connection.
     *
     * @throws IllegalArgumentException if the engine could not honour its settings
     */
    public ConnectionPolicy(String connection, PolicySettings settings, Dialect dialect, Guard guard) {
        this.connection = connection;
        this.settings = settings;
        this.dialect = dialect;
        this.guard = guard;
        rolePolicy(Policy.open(), "The policy of connection " + Texts.quote(connection));
    }

    /**
     * Rejects, without reaching the database, a role whose grant on this connection could not be honoured.
     *
     * @throws IllegalArgumentException saying what is wrong
     */
    public void validate(Role role) {
        Grant grant = role.grants().get(connection);
        if (grant != null) {
            rolePolicy(grant);
            if (settings.byDatabase() && !grant.writes().isEmpty()) {
                throw new IllegalArgumentException(
                        "The connection " + Texts.quote(connection) + " has enforce: database,"
                                + " whose views are only for reading. Grant writes on a second connection");
            }
        }
    }

    /**
     * Returns the database as the session's account sees it. Call it before anything else in a session, since it gives
     * the transaction the account's database role and settings. Without those it does not reach the database.
     *
     * @throws ToolException {@code policy_error} if a rule cannot be applied
     */
    public AccountView open(Snapshot snapshot) throws SQLException {
        RolePolicy rolePolicy = rolePolicy(snapshot.session().call().scope());
        rolePolicy.enter(snapshot);
        if (settings.byDatabase()) {
            snapshot.session().setUp(views(snapshot.session()).catalogSetUp());
            Map<String, Object> attributes = new TreeMap<>(accountOf(snapshot).attributes());
            attributes.keySet().retainAll(rolePolicy.attributeNames());
            takeViews(snapshot, attributes);
        }
        AccountGuard guard = guard(snapshot, rolePolicy);
        return rolePolicy.rules().restrict()
                ? new RestrictedView(connection, dialect, snapshot, guard, () -> apply(rolePolicy, snapshot, guard))
                : new OpenView(dialect, snapshot, guard);
    }

    private AppliedRules apply(RolePolicy role, Snapshot snapshot, AccountGuard guard) throws SQLException {
        Account account = accountOf(snapshot);
        Directory directory = new Directory(snapshot.relations());
        RuleCompiler compiler = role.compiler(snapshot, directory, Attributes.of(account));
        // A view that is up to date was made from rules that compiled.
        role.requireSound(snapshot, directory, Optional.of(compiler).filter(unused -> !settings.byDatabase()));
        Resolution resolved = role.resolve(snapshot, guard, directory, lockFor(account));
        Visibility visibility = role.judge(guard, directory).apply(resolved.rules());
        return new AppliedRules(
                resolved, visibility, settings.byDatabase() ? roleViews(snapshot, visibility) : compiler);
    }

    Optional<RuleResolver.Locked> lockFor(Account account) {
        return settings.lock().map(lock -> new RuleResolver.Locked(lock.current(), account.role(), connection));
    }

    /** Returns the rules of the session's role for an operator to look at. Call it before anything else in a session. */
    public RoleInspection inspect(Snapshot snapshot) throws SQLException {
        if (settings.byDatabase()) {
            snapshot.session().setUp(views(snapshot.session()).catalogSetUp());
        }
        return new RoleInspection(this, rolePolicy(snapshot.session().call().scope()), snapshot);
    }

    /** Returns the roles and views through which the database enforces this policy, whether or not they exist. */
    public PolicyViews views(Session session) throws SQLException {
        PolicyViews known = views;
        if (known == null) {
            known = dialect.policy().settings().orElseThrow().views(session, connection);
            views = known;
        }
        return known;
    }

    RoleViews roleViews(Snapshot snapshot, Visibility visibility) throws SQLException {
        return new RoleViews(
                views(snapshot.session()),
                accountOf(snapshot).role(),
                dialect,
                snapshot,
                visibility,
                settings.hashKey());
    }

    /** Returns the digest of each view of the session's role, and leaves the session in that database role. */
    public Map<TableName, String> installedViews(Snapshot snapshot) throws SQLException {
        takeViews(snapshot, Map.of());
        return views(snapshot.session())
                .installed(snapshot.session(), accountOf(snapshot).role(), Optional.empty());
    }

    private void takeViews(Snapshot snapshot, Map<String, Object> attributes) throws SQLException {
        try {
            views(snapshot.session())
                    .enter(accountOf(snapshot).role(), attributes)
                    .forEach(snapshot.session()::setUp);
        } catch (IllegalArgumentException e) {
            throw RuleFault.closing("an attribute cannot be a setting: " + e.getMessage());
        }
        if (new Trial(dialect, snapshot, false).rejects("SELECT 1")) {
            throw RuleFault.closing(
                    "stale_view", null, "the login cannot take this role's views. Run what 'sluice policy sql' prints");
        }
    }

    private static Account accountOf(Snapshot snapshot) {
        return snapshot.session().call().scope().account();
    }

    public String connection() {
        return connection;
    }

    public Dialect dialect() {
        return dialect;
    }

    public PolicySettings settings() {
        return settings;
    }

    /**
     * Returns the attributes that every account of a role must have.
     *
     * @throws IllegalArgumentException if the role's grant could not be honoured
     */
    public Set<String> attributesNeededBy(Scope role) {
        return rolePolicy(role).attributeNames();
    }

    AccountGuard guard(Snapshot snapshot, RolePolicy rolePolicy) {
        return new AccountGuard(guard, snapshot, rolePolicy.rules(), () -> database(snapshot.session()));
    }

    private RolePolicy rolePolicy(Scope scope) {
        return rolePolicy(
                scope.grant(connection).orElseThrow(() -> new IllegalStateException("Not granted: " + connection)));
    }

    private RolePolicy rolePolicy(Grant grant) {
        return rolePolicy(grant.policy(), "The grant of " + Texts.quote(connection));
    }

    private RolePolicy rolePolicy(Policy granted, String subject) {
        try {
            return rolePolicies.computeIfAbsent(granted, policy -> {
                Rules rules = new Rules(settings.own(), policy);
                return new RolePolicy(
                        settings.restrictsEveryAccount() ? rules.restricting(settings.byDatabase()) : rules,
                        dialect,
                        settings.hashKey());
            });
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(subject + " cannot be applied: " + e.getMessage(), e);
        }
    }

    /**
     * Returns the one database of its server that the connection is confined to, if it is. The URL decides that, so it
     * needs no snapshot.
     */
    private Optional<String> database(Session session) throws SQLException {
        String known = database;
        if (known == null) {
            known = dialect.policy().ownDatabase(dialect.catalog(session)).orElse("");
            database = known;
        }
        return known.isEmpty() ? Optional.empty() : Optional.of(known);
    }
}
