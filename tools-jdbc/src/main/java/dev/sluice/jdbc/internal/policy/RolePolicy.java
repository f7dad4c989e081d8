package dev.sluice.jdbc.internal.policy;

import dev.sluice.access.Mask;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.policy.resolve.Resolution;
import dev.sluice.jdbc.internal.policy.resolve.RuleResolver;
import dev.sluice.jdbc.internal.policy.rewrite.RuleCompiler;
import dev.sluice.jdbc.internal.policy.rewrite.Trial;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.Reach;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.rule.Rules;
import dev.sluice.jdbc.internal.policy.visibility.Derivations;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.policy.visibility.RuleNames;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.TransactionSettings;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** One role's rules on one connection, checked as far as they can be without the database. Thread-safe. */
final class RolePolicy {
    private final Rules rules;
    private final Dialect dialect;
    private final Optional<HashKey> hashKey;
    private final RuleResolver resolver;
    private final Set<String> attributeNames = new TreeSet<>();

    /**
     * Checks some rules.
     *
     * @throws IllegalArgumentException if the engine or the configuration lacks what they need
     */
    RolePolicy(Rules rules, Dialect dialect, Optional<HashKey> hashKey) {
        this.rules = rules;
        this.dialect = dialect;
        this.hashKey = hashKey;
        if (rules.restrict()) {
            // An engine that has no policy refuses here, at the start.
            dialect.policy().masks();
        }
        this.resolver = new RuleResolver(rules, dialect);
        attributeNames.addAll(rules.tenantAttributes());
        rules.all()
                .forEach(rule ->
                        attributeNames.addAll(rule.attributes(dialect.policy().syntax())));
        Stream.concat(rules.settings().values().stream(), rules.databaseRole().stream())
                .forEach(value -> Attributes.referredToBy(value).ifPresent(attributeNames::add));
        if (hashKey.isEmpty()
                && rules.all().stream().anyMatch(rule -> rule.mask().equals(Optional.of(Mask.HASH)))) {
            throw new IllegalArgumentException("the hash mask needs mask_secret; set it to a long random text");
        }
        if (rules.byDatabase() && dialect.policy().settings().isEmpty()) {
            throw new IllegalArgumentException("enforce: database is for PostgreSQL, and this is " + dialect.name());
        }
        if (rules.byDatabase() && rules.databaseRole().isPresent()) {
            throw new IllegalArgumentException(
                    "under enforce: database, calls take a role of Sluice's own; remove database_role");
        }
        if (rules.shapeTransactions()) {
            TransactionSettings settings = dialect.policy()
                    .settings()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "database_role and settings are for PostgreSQL, and this is " + dialect.name()));
            for (String name : rules.settings().keySet()) {
                if (settings.isReserved(name)) {
                    throw new IllegalArgumentException(
                            "Sluice relies on the setting " + Texts.quote(name) + "; remove it from settings");
                }
            }
        }
    }

    /** Returns the names of the attributes that every account of the role must have. */
    Set<String> attributeNames() {
        return Collections.unmodifiableSet(attributeNames);
    }

    Rules rules() {
        return rules;
    }

    RuleResolver resolver() {
        return resolver;
    }

    /** Returns what tells, for any rules, what they show in one call. */
    Function<Rules, Visibility> judge(AccountGuard guard, Directory directory) throws SQLException {
        Derivations derivations = new Derivations(directory, guard::readView);
        Reach reach = guard.reach();
        return some -> new Visibility(some, directory, derivations, reach);
    }

    /** Returns the rules as they bear on the database that a session sees. */
    Resolution resolve(Snapshot snapshot, AccountGuard guard, Directory directory, Optional<RuleResolver.Locked> lock)
            throws SQLException {
        return resolver.resolve(snapshot, guard.reach(), lock, judge(guard, directory));
    }

    RuleCompiler compiler(Snapshot snapshot, Directory directory, Attributes attributes) {
        Trial trial = new Trial(dialect, snapshot, rules.byDatabase());
        return new RuleCompiler(dialect, snapshot, trial, directory, attributes, hashKey);
    }

    /**
     * Returns only if every rule without a star names something and, given a compiler, compiles.
     *
     * @throws ToolException {@code policy_error} otherwise
     */
    void requireSound(Snapshot snapshot, Directory directory, Optional<RuleCompiler> compiler) throws SQLException {
        snapshot.keep(List.of(rules, compiler.isPresent()), () -> {
            RuleNames names = new RuleNames(rules, directory);
            names.requireParentsRuled();
            for (Rule rule : rules.all()) {
                for (Relation table : rule.isLiteral() ? names.require(rule) : List.<Relation>of()) {
                    if (compiler.isPresent()) {
                        compiler.get().tryOut(rule, table);
                    }
                }
            }
            return true;
        });
    }

    /**
     * Requires every attribute that a rule needs, and gives the transaction the account's settings and role.
     *
     * @throws ToolException {@code policy_error} if one is missing, or the engine does not take them
     */
    void enter(Snapshot snapshot) throws SQLException {
        Session session = snapshot.session();
        Attributes attributes = Attributes.of(session.call().scope().account());
        attributeNames.forEach(attributes::value);
        if (!rules.shapeTransactions()) {
            return;
        }
        TransactionSettings settings = dialect.policy().settings().orElseThrow();
        try {
            rules.settings().forEach((name, value) -> session.setUp(settings.set(name, attributes.text(value))));
            rules.databaseRole().ifPresent(role -> session.setUp(settings.assume(attributes.text(role))));
        } catch (IllegalArgumentException e) {
            throw RuleFault.closing("database_role or settings: " + e.getMessage());
        }
        new Trial(dialect, snapshot, false).run("SELECT 1", "database_role or settings");
    }
}
