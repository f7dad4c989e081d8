package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.List;

/** One place where a query reads a stored table, with what the account sees there. Compared by identity. */
public final class Source {
    private final TableReference reference;
    private final Exposure exposure;
    private final List<ShownColumn> columns;

    /** The columns are those that the query can name here. */
    public Source(TableReference reference, Exposure exposure, List<ShownColumn> columns) {
        this.reference = reference;
        this.exposure = exposure;
        this.columns = columns;
    }

    public TableReference reference() {
        return reference;
    }

    public Exposure exposure() {
        return exposure;
    }

    public List<ShownColumn> columns() {
        return columns;
    }

    /** Returns the name by which the rest of the query knows it: its alias, or else the table's own. */
    public Token name() {
        List<Token> parts = reference.name().parts();
        return reference.alias().map(Alias::name).orElse(parts.get(parts.size() - 1));
    }

    /** Tells whether an alias gives its columns other names. */
    boolean isRenamed() {
        return reference.alias().flatMap(Alias::columns).isPresent();
    }
}
