package dev.sluice.jdbc.internal.policy;

import dev.sluice.access.Mask;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.dialect.Dialect;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.rule.Rules;
import dev.sluice.jdbc.internal.policy.rule.Trial;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.TransactionSettings;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;
import java.util.Optional;

/** One role's rules on one connection, checked as far as they can be without the database. Thread-safe. */
final class Regime {
    private final Rules rules;
    private final Dialect dialect;

    /**
     * Returns the regime of some rules.
     *
     * @throws IllegalArgumentException if the engine or the configuration lacks what they need
     */
    Regime(Rules rules, Dialect dialect, Optional<HashKey> hashKey) {
        this.rules = rules;
        this.dialect = dialect;
        if (hashKey.isEmpty()
                && rules.all().stream().anyMatch(rule -> rule.mask().equals(Optional.of(Mask.HASH)))) {
            throw new IllegalArgumentException("the hash mask needs mask_secret; set it to a long random text");
        }
        if (shapesTransactions()) {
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

    Rules rules() {
        return rules;
    }

    /** Gives a session's transaction the account's settings and role, and sees that the engine takes them. */
    void enter(Session session, Attributes attributes) throws SQLException {
        if (!shapesTransactions()) {
            return;
        }
        TransactionSettings settings = dialect.policy().settings().orElseThrow();
        try {
            rules.settings().forEach((name, value) -> session.setUp(settings.set(name, attributes.text(value))));
            rules.databaseRole().ifPresent(role -> session.setUp(settings.assume(attributes.text(role))));
        } catch (IllegalArgumentException e) {
            throw RuleFault.closing("database_role or settings: " + e.getMessage());
        }
        new Trial(dialect, session).run("SELECT 1", "database_role or settings");
    }

    private boolean shapesTransactions() {
        return rules.databaseRole().isPresent() || !rules.settings().isEmpty();
    }
}
