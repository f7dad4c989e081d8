package dev.sluice.jdbc.internal.policy;

import dev.sluice.jdbc.internal.policy.rewrite.RuleCompiler;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.policy.rule.Rules;
import dev.sluice.jdbc.internal.policy.visibility.RuleNames;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** A role's rules at work in one call, and the check that they are still sound before anything is answered. */
final class Enforcement {
    private final Rules rules;
    private final Visibility visibility;
    private final RuleCompiler compiler;
    private final Standing standing;
    private boolean namesChecked;

    Enforcement(Rules rules, Visibility visibility, RuleCompiler compiler, Standing standing) {
        this.rules = rules;
        this.visibility = visibility;
        this.compiler = compiler;
        this.standing = standing;
    }

    Visibility visibility() {
        return visibility;
    }

    RuleCompiler compiler() {
        return compiler;
    }

    /**
     * Returns only if every rule without a star names something and compiles.
     *
     * @throws ToolException {@code policy_error} otherwise
     */
    void requireSound() throws SQLException {
        Collection<Relation> met = visibility.directory().met();
        if (!standing.isFresh()) {
            long began = System.nanoTime();
            check(true);
            standing.renew(began);
        } else if (standing.hasMet(met)) {
            return;
        } else {
            requireNamesNow();
        }
        standing.meet(met);
    }

    /** Checks the names afresh, since a table that has gone missing may be one that a rule names. */
    void requireNamesNow() throws SQLException {
        if (!namesChecked) {
            check(false);
        }
    }

    private void check(boolean compile) throws SQLException {
        try {
            RuleNames names = new RuleNames(rules, visibility.directory());
            names.requireParentsRuled();
            for (Rule rule : rules.all()) {
                for (Relation table : rule.isLiteral() ? names.require(rule) : List.<Relation>of()) {
                    if (compile) {
                        compiler.tryOut(rule, table);
                    }
                }
            }
            namesChecked = true;
        } catch (ToolException fault) {
            standing.revoke();
            throw fault;
        }
    }
}
