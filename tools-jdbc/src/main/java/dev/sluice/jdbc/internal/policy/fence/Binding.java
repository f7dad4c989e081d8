package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.Family;

/** The stored column that a name in a query stands for. */
public record Binding(Source source, ShownColumn column) {
    /** Tells whether two columns compare the same way whichever stands first, and with no cast that could fail. */
    boolean comparesLike(Binding other, boolean anyNumbers) {
        ShownColumn theirs = other.column;
        if (!column.family().isSafe()
                || column.family() != theirs.family()
                || column.mask().isPresent()
                || theirs.mask().isPresent()) {
            return false;
        }
        return (anyNumbers && column.family() == Family.NUMBER)
                || column.field().type().equals(theirs.field().type());
    }
}
