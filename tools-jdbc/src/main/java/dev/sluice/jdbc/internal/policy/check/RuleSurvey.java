package dev.sluice.jdbc.internal.policy.check;

import static dev.sluice.jdbc.internal.policy.check.RoleReport.count;
import static dev.sluice.jdbc.internal.policy.check.RoleReport.some;
import static dev.sluice.jdbc.internal.policy.sensitive.PolicyLines.yaml;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.RoleInspection;
import dev.sluice.jdbc.internal.policy.resolve.Resolution;
import dev.sluice.jdbc.internal.policy.rewrite.RuleCompiler;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.tenant.Ownership.Unowned;
import dev.sluice.jdbc.internal.policy.tenant.TenantPlan;
import dev.sluice.jdbc.internal.policy.tenant.UnfilteredChild;
import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.RuleNames;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.tool.Finding.Level;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tries a role's rules against the whole catalog, where a call would stop at the first fault. */
final class RuleSurvey {
    private final RoleInspection role;
    private final RoleReport report;
    private final Resolution resolution;
    private final Visibility visibility;
    private final String home;
    private final List<Exposure> shown = new ArrayList<>();

    RuleSurvey(RoleInspection role, Resolution resolution, RoleReport report) throws SQLException {
        this.role = role;
        this.report = report;
        this.resolution = resolution;
        this.visibility = role.visibility(resolution.rules());
        this.home = role.directory().home();
    }

    /** Reports, and returns what is seen of each table whose rules compile. */
    List<Exposure> run() throws SQLException {
        role.unmatched().forEach(rule -> report.add(RuleFault.noMatch(rule), null));
        List<Relation> tables = role.tables();
        visibility.trace(tables);
        role.directory().loadFields(tables);
        RuleCompiler compiler = role.compiler();
        Set<Relation> faulty = tryNamedTables(compiler);
        List<String> hiddenViews = new ArrayList<>();
        for (Relation table : tables) {
            if (!visibility.shows(table)) {
                reportIfListed(table);
                if (visibility.hidesOnlyForItsSources(table)) {
                    hiddenViews.add(name(table.name()));
                }
            } else if (!faulty.contains(table)
                    && report.passes(name(table.name()), () -> compiler.compile(visibility.exposure(table)))) {
                shown.add(visibility.exposure(table));
                reportUnnamedColumns(visibility.exposure(table));
            }
        }
        for (UnfilteredChild child : resolution.children()) {
            reportChild(child);
        }
        for (TenantPlan plan : resolution.tenants()) {
            reportTenant(plan, tables);
        }
        reportIdleLookups();
        reportFallibleFilters();
        summarize(hiddenViews);
        return shown;
    }

    /** Tries each rule that has no star on the table that it names, and returns the tables on which one fails. */
    private Set<Relation> tryNamedTables(RuleCompiler compiler) throws SQLException {
        RuleNames names = new RuleNames(role.written(), role.directory());
        report.passes(null, names::requireParentsRuled);
        Set<Relation> faulty = new HashSet<>();
        for (Rule rule : role.written().all()) {
            List<Relation> named = new ArrayList<>();
            if (rule.isLiteral()) {
                report.passes(null, () -> named.addAll(names.require(rule)));
            }
            for (Relation table : named) {
                if (!report.passes(name(table.name()), () -> compiler.tryOut(rule, table))) {
                    faulty.add(table);
                }
            }
        }
        return faulty;
    }

    private boolean isListed(Relation table) throws SQLException {
        return visibility.rules(Rule.Kind.TABLES, table).stream().anyMatch(Rule::isLiteral);
    }

    private boolean isHiddenOnPurpose(Relation table) throws SQLException {
        return visibility.rules(Rule.Kind.HIDE_TABLES, table).stream().anyMatch(rule -> !rule.isDerived());
    }

    private void reportIfListed(Relation view) throws SQLException {
        boolean shared = resolution.tenants().stream().anyMatch(plan -> plan.isShared(view.name()));
        if (view.kind() == Relation.Kind.DERIVED && (isListed(view) || shared) && !isHiddenOnPurpose(view)) {
            String name = name(view.name());
            report.add(
                    Level.WARNING,
                    "hidden_view",
                    name,
                    "the view " + name
                            + " is listed, and yet hidden, since it may read hidden or ruled tables. If it shows"
                            + " nothing that this role must not see, write:\ntrusted_views: [" + yaml(name) + "]");
        }
    }

    private void reportUnnamedColumns(Exposure table) throws SQLException {
        List<String> unnamed = role.directory().fields(table.relation()).stream()
                .filter(field -> field.inferred().mayHaveAnyName())
                .map(Field::name)
                .filter(table.hidden()::contains)
                .toList();
        if (!unnamed.isEmpty()
                && visibility.rules(Rule.Kind.COLUMNS, table.relation()).isEmpty()) {
            String name = name(table.name());
            report.add(
                    Level.WARNING,
                    "unnamed_column",
                    name,
                    "the header of %s may go on in its next line, so these columns are hidden: %s. Set header to the line that names them, or list what may be read under columns"
                            .formatted(name, String.join(", ", unnamed)));
        }
    }

    /** A child that the operator listed was meant to be read, so that its being hidden is an error. */
    private void reportChild(UnfilteredChild child) throws SQLException {
        Optional<Relation> table = role.directory().find(child.table());
        Optional<Relation> ancestor = role.directory().find(child.ancestor());
        if (table.isEmpty()
                || ancestor.isEmpty()
                || isHiddenOnPurpose(table.get())
                || !visibility.whyHidden(table.get()).orElse("").startsWith(UnfilteredChild.CODE)
                || resolution.tenants().stream().anyMatch(plan -> plan.of(child.table()) instanceof Unowned)) {
            return;
        }
        String name = name(child.table());
        List<String> filters = visibility.filters(ancestor.get()).stream()
                .filter(rule -> !rule.isDerived())
                .map(rule -> rule.sql().orElseThrow().strip())
                .toList();
        String filter = filters.size() == 1 ? filters.get(0) : "(" + String.join(") AND (", filters) + ")";
        report.add(
                isListed(table.get()) ? Level.BROKEN : Level.WARNING,
                UnfilteredChild.CODE,
                name,
                "%s is hidden: it has no rows rule, and its keys lead to %s, which is filtered by an attribute. Hide it, open it whole with \"true\", or write under rows:\n%s: %s"
                        .formatted(name, name(child.ancestor()), yaml(name), yaml(child.filter(filter, home))));
    }

    private void reportTenant(TenantPlan plan, List<Relation> tables) {
        for (Exposure table : shown) {
            String name = name(table.name());
            if (plan.isShared(table.name()) && plan.hasTenantColumn(table.name())) {
                report.add(
                        Level.WARNING,
                        "shared_rows",
                        name,
                        name
                                + " has the tenant column, and yet is shared, so each tenant reads the others' rows. Take it"
                                + " out of shared, or give it a rows rule in its place");
            } else if (!table.isFiltered() && !plan.isShared(table.name())) {
                report.add(
                        Level.WARNING,
                        "unfiltered_view",
                        name,
                        "the trusted view " + name
                                + " is shown whole to every tenant. Give it a via or a rows rule or, if"
                                + " that is meant, put it under shared");
            }
        }
        List<String> unowned = tables.stream()
                .filter(table -> plan.of(table.name()) instanceof Unowned)
                .map(table -> name(table.name()))
                .toList();
        if (!unowned.isEmpty()) {
            report.add(Level.OK, "tenant", null, "tenant hides what has no owner: " + some(unowned));
        }
    }

    private void reportFallibleFilters() throws SQLException {
        List<String> names = new ArrayList<>();
        for (Exposure table : shown) {
            if (table.hidesRows() && role.hazards(visibility, table).mayFail()) {
                names.add(name(table.name()));
            }
        }
        if (!names.isEmpty()) {
            report.add(
                    Level.OK,
                    "fallible",
                    null,
                    "no index serves a query's own conditions where a filter or a view computes, and so may fail on a"
                            + " hidden row: " + some(names));
        }
    }

    private void reportIdleLookups() {
        for (Rule lookup : role.written().lookups()) {
            boolean used = shown.stream()
                    .filter(table -> lookup.table().matches(table.name(), home))
                    .anyMatch(table -> table.masked().stream().anyMatch(lookup::matchesColumn));
            if (!used && !lookup.isOptional() && !report.hasFaults()) {
                report.add(
                        Level.WARNING,
                        "lookup",
                        null,
                        lookup + " does nothing, since this role sees no such masked column");
            }
        }
    }

    private void summarize(List<String> hiddenViews) {
        if (!hiddenViews.isEmpty()) {
            report.add(Level.OK, "views", null, "hides the views that may read ruled tables: " + some(hiddenViews));
        }
        if (!report.hasFaults() && role.written().restrict()) {
            long filtered = shown.stream().filter(Exposure::isFiltered).count();
            int masked = shown.stream().mapToInt(table -> table.masked().size()).sum();
            int hidden = shown.stream().mapToInt(table -> table.hidden().size()).sum();
            report.add(
                    Level.OK,
                    "rules",
                    null,
                    "every rule compiles. Of %s shown, %d filtered, with %s masked and %d hidden"
                            .formatted(count(shown.size(), "table"), filtered, count(masked, "column"), hidden));
        }
    }

    private String name(TableName table) {
        return Texts.printable(table.relativeTo(home));
    }
}
