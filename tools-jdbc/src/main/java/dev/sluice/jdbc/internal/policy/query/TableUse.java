package dev.sluice.jdbc.internal.policy.query;

import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.Hazards;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.List;

/** One place where a query reads a stored table, with what the account sees there. Compared by identity. */
public final class TableUse {
    private final TableReference reference;
    private final Exposure exposure;
    private final List<ShownColumn> columns;
    private final boolean replaced;
    private final boolean isolated;
    private final Hazards hazards;

    TableUse(
            TableReference reference,
            Exposure exposure,
            List<ShownColumn> columns,
            boolean replaced,
            boolean isolated,
            Hazards hazards) {
        this.reference = reference;
        this.exposure = exposure;
        this.columns = columns;
        this.replaced = replaced;
        this.isolated = isolated;
        this.hazards = hazards;
    }

    public TableReference reference() {
        return reference;
    }

    public Exposure exposure() {
        return exposure;
    }

    /** Returns the columns that the query can name here. */
    public List<ShownColumn> columns() {
        return columns;
    }

    /** Tells whether a subquery must stand in for the table. */
    public boolean isReplaced() {
        return replaced;
    }

    /** Tells whether that subquery must be behind a barrier, or be copied. */
    public boolean isIsolated() {
        return isolated;
    }

    public Hazards hazards() {
        return hazards;
    }

    /** Tells whether rows may be chosen by a column before the filter: it is unmasked, and nothing could then fail. */
    public boolean isPlain(ShownColumn column) {
        return !hazards.mayFail()
                && column.mask().isEmpty()
                && column.family().isSafe()
                && (column.field().stored() || exposure.relation().kind() == Relation.Kind.DERIVED);
    }

    /** Returns the name by which the rest of the query knows it: its alias, or else the table's own. */
    public Token name() {
        return reference.knownAs();
    }
}
