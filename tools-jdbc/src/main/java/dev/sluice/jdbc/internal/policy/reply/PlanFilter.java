package dev.sluice.jdbc.internal.policy.reply;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.dialect.PlanNode;
import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.rewrite.Narrowings;
import dev.sluice.jdbc.internal.policy.rewrite.Rewritten;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps of a plan its steps, and the tables and indexes that the caller can see. Conditions would quote the rules. Under
 * any rule the figures count what is hidden too, so only the measured whole remains. An engine that reads rows while it
 * plans has steps that tell of them, and there Sluice says only what it did itself.
 */
public final class PlanFilter {
    /** An engine numbers every SELECT of a text, and so counts the shadows of the hidden tables that its words name. */
    private static final Pattern SELECT_NUMBER = Pattern.compile(
            "((?<=SUBQUERY) |(?<=subquery|[sS]elect) ?#|(?<=<subquery|<derived|<union|<intersect|<except|<unit))\\d+(,\\d+)*");

    private final Rewritten query;
    private final ResolvedQuery resolved;
    private final PolicyDialect dialect;
    private final Narrowings narrowings;
    private final boolean ruled;
    private final Set<String> tableNames = new HashSet<>();
    private final Set<String> indexes = new HashSet<>();

    /** A query is ruled if any of the account's rules, or the engine's own security, may bear on it. */
    public PlanFilter(Rewritten query, Narrowings narrowings, PolicyDialect dialect, Catalog visible, boolean ruled)
            throws SQLException {
        this.ruled = ruled;
        this.query = query;
        this.resolved = query.resolved();
        this.dialect = dialect;
        this.narrowings = narrowings;
        for (TableReference table : resolved.query().storedTables()) {
            tableNames.add(Words.fold(table.name().simple()));
        }
        // Under a rule, a name of the caller's choosing could be a guess at a table that the rule reads.
        for (TableReference table :
                ruled ? List.<TableReference>of() : resolved.query().tables()) {
            tableNames.add(Words.fold(table.knownAs().value()));
        }
        for (TableName name : resolved.tables().stream()
                .map(table -> table.exposure().name())
                .distinct()
                .toList()) {
            visible.describe(name).ifPresent(table -> table.indexes().forEach(index -> indexes.add(index.name())));
        }
    }

    public PlanNode filter(PlanNode plan) {
        if (!ruled) {
            return step(plan);
        }
        if (!dialect.plansWithoutReading() && resolved.hidesRows()) {
            // Even whether there are measurements tells if the planner found the answer by itself.
            return outline();
        }
        PlanNode shape = mayTellOfPartitions() ? outline() : step(plan);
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

    /** A plan has a step for each partition, and so counts the values that have one. */
    private boolean mayTellOfPartitions() {
        return resolved.tables().stream().anyMatch(table -> table.hazards().mayPrune());
    }

    private PlanNode step(PlanNode step) {
        boolean figures = !ruled;
        String detail = step.detail();
        String table = Optional.ofNullable(step.table())
                .filter(name -> isOwnTable(name) || !query.restore(name).equals(name))
                .map(query::restore)
                .orElse(null);
        boolean ownIndex = (table != null || step.table() == null) && indexes.contains(step.index());
        return new PlanNode(
                withoutNumbers(dialect.planOperation(step.operation())),
                table,
                ownIndex ? step.index() : null,
                figures ? step.estimatedRows() : null,
                figures ? step.cost() : null,
                figures ? step.actualRows() : null,
                figures ? step.actualMs() : null,
                figures ? step.loops() : null,
                detail == null || !showsDetails() ? null : withoutNumbers(query.restore(detail)),
                step.children().stream().map(this::step).toList());
    }

    private static String withoutNumbers(String text) {
        return SELECT_NUMBER.matcher(text).replaceAll("");
    }

    /** The conditions of a view are its definition, which no restricted account is shown. */
    private boolean showsDetails() {
        return !ruled
                && resolved.tables().stream()
                        .noneMatch(table -> table.exposure().relation().kind() == Relation.Kind.DERIVED);
    }

    private boolean isOwnTable(String name) {
        return tableNames.contains(Words.fold(name))
                || tableNames.contains(Words.fold(name.substring(name.lastIndexOf('.') + 1)));
    }

    private PlanNode outline() {
        List<PlanNode> reads = resolved.tables().stream()
                .map(table -> new PlanNode(
                        "Read",
                        table.exposure().name().name(),
                        null,
                        null,
                        null,
                        null,
                        null,
                        null,
                        howRead(table),
                        List.of()))
                .toList();
        String why = "The steps are left out, since here they would tell of rows that this account cannot see.";
        return new PlanNode("Query", null, null, null, null, null, null, null, why, reads);
    }

    private @Nullable String howRead(TableUse table) {
        List<String> columns = narrowings.narrowedBy(table);
        if (!table.isIsolated()) {
            return null;
        }
        if (!columns.isEmpty()) {
            return "An index on " + String.join(" or ", columns) + " can serve.";
        }
        if (narrowings.mostRows(table) < Long.MAX_VALUE) {
            return "Only its first rows are needed.";
        }
        if (!table.hazards().pinned().isEmpty()) {
            return "Every visible row is read. Under its rules, some of its indexes cannot serve.";
        }
        return table.hazards().mayFail()
                ? "Every visible row is read. Under its rules, no index can serve a query's conditions."
                : "Every visible row is read. Compare an indexed column with a constant for its index to serve.";
    }
}
