package dev.sluice.jdbc.internal.policy.query;

import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.Hazards;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.session.SqlFunction;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A guarded query with each of its stored tables resolved to what the account sees of it. */
public final class ResolvedQuery {
    private final Query query;
    private final UsedColumns used;
    private final Map<Span, TableUse> tables = new LinkedHashMap<>();

    /**
     * Resolves a query.
     *
     * @param relations what each of its stored tables means, in their order; all are visible
     */
    public ResolvedQuery(
            Query query,
            List<Relation> relations,
            Visibility visibility,
            PolicyDialect dialect,
            SqlFunction<Exposure, Hazards> judge)
            throws SQLException {
        this.query = query;
        this.used = new UsedColumns(query);
        visibility.directory().loadFields(relations);
        boolean replacesAll = dialect.mayReadBookkeeping(query);
        Iterator<Relation> meant = relations.iterator();
        for (TableReference reference : query.storedTables()) {
            Exposure seen = visibility.exposure(meant.next());
            Hazards hazards = judge.apply(seen);
            List<ShownColumn> offered = used.offered(reference, seen);
            // Merged into the query, a mask would leave the real value in its joins' buffers and indexes.
            boolean readsMask = used.read(reference, offered).stream()
                    .anyMatch(column -> column.mask().isPresent());
            boolean isolated = seen.hidesRows()
                    || hazards.mayRank()
                    || readsMask
                    || (!seen.isOpen() && dialect.needsBarrier(query, reference, seen.relation()));
            tables.put(
                    reference.span(),
                    new TableUse(reference, seen, offered, replacesAll || !seen.isOpen(), isolated, hazards));
        }
    }

    public Query query() {
        return query;
    }

    /** Returns every use of a stored table, in the order of the text. */
    public Collection<TableUse> tables() {
        return Collections.unmodifiableCollection(tables.values());
    }

    /** Tells whether any rule applies, so that the planner's figures count rows, bytes or partitions that are hidden. */
    public boolean isRuled() {
        return tables().stream().anyMatch(TableUse::isReplaced);
    }

    /** Tells whether the engine passes over rows that the account may not see, or may find them by a hidden column. */
    public boolean hidesRows() {
        return tables().stream()
                .anyMatch(
                        table -> table.exposure().hidesRows() || table.hazards().mayRank());
    }

    /** Returns those of a table's columns that the query may read. */
    public List<ShownColumn> columnsRead(TableUse table) {
        return used.read(table.reference(), table.columns());
    }

    /** Returns the stored table that a reference means, unless it means a CTE. */
    public Optional<TableUse> at(TableReference reference) {
        return Optional.ofNullable(tables.get(reference.span()));
    }
}
