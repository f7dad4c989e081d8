package dev.sluice.jdbc.internal.policy.reply;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.dialect.PlanNode;
import dev.sluice.jdbc.internal.policy.rewrite.Rewritten;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.TableReference;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps of a plan its steps, and the tables and indexes that the caller can see. Conditions would quote the rules.
 * Under a row filter the figures count filtered-out rows too, so only the measured whole remains.
 */
public final class PlanFilter {
    private final Rewritten query;
    private final PolicyDialect dialect;
    private final Set<String> tableNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> indexes = new HashSet<>();

    public PlanFilter(Rewritten query, Catalog visible) throws SQLException {
        this.query = query;
        this.dialect = query.sources().dialect();
        for (TableReference table : query.sources().query().tables()) {
            tableNames.add(table.name().simple());
            table.alias().ifPresent(alias -> tableNames.add(alias.name().value()));
        }
        for (TableName name : tables()) {
            visible.describe(name).ifPresent(table -> table.indexes().forEach(index -> indexes.add(index.name())));
        }
    }

    public PlanNode filter(PlanNode plan) {
        if (!query.filtersRows()) {
            return step(plan);
        }
        boolean tellsOfRows = !query.filtersAtScan() && dialect.has(Quirk.READS_WHILE_PLANNING);
        PlanNode shape = tellsOfRows ? outline() : step(plan);
        return new PlanNode(
                shape.operation(),
                shape.table(),
                shape.index(),
                null,
                null,
                plan.actualRows(),
                plan.actualMs(),
                null,
                shape.detail(),
                shape.children());
    }

    private PlanNode step(PlanNode step) {
        boolean figures = !query.filtersRows();
        String detail = step.detail();
        String table = Optional.ofNullable(step.table())
                .map(query::restore)
                .filter(this::isOwnTable)
                .orElse(null);
        return new PlanNode(
                dialect.planOperation(step.operation()),
                table,
                table != null || step.table() == null ? shownIndex(step.index()) : null,
                figures ? step.estimatedRows() : null,
                figures ? step.cost() : null,
                figures ? step.actualRows() : null,
                figures ? step.actualMs() : null,
                figures ? step.loops() : null,
                detail == null || !showsDetails() ? null : query.restore(detail),
                step.children().stream().map(this::step).toList());
    }

    /** A view that is trusted may read what is hidden, and its plan would say so. */
    private boolean showsDetails() {
        return !query.holdsRules()
                && query.sources().all().stream()
                        .noneMatch(source -> source.exposure().relation().kind() == Relation.Kind.DERIVED);
    }

    private boolean isOwnTable(String name) {
        return tableNames.contains(name) || tableNames.contains(name.substring(name.lastIndexOf('.') + 1));
    }

    private @Nullable String shownIndex(@Nullable String index) {
        return indexes.contains(index) ? index : null;
    }

    private PlanNode outline() {
        List<PlanNode> reads = tables().stream()
                .map(table -> new PlanNode("Read", table.name(), null, null, null, null, null, null, null, List.of()))
                .toList();
        String why = "The steps are left out, since here they would tell of rows that this account cannot see.";
        return new PlanNode("Query", null, null, null, null, null, null, null, why, reads);
    }

    private List<TableName> tables() {
        return query.sources().all().stream()
                .map(source -> source.exposure().name())
                .distinct()
                .toList();
    }
}
