package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.CommonTable;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Rewrites one resolved query, once. The caller's text is edited in place and never rendered anew. */
public final class Rewriter {
    private final ResolvedQuery resolved;
    private final Query query;
    private final Dialect dialect;
    private final Visibility visibility;
    private final Repairs repairs;
    private final Splice splice;
    private final FreshNames names;
    private final LeadingCtes ctes;

    public Rewriter(
            ResolvedQuery resolved, Dialect dialect, Visibility visibility, Function<FreshNames, Repairs> repairs) {
        this.resolved = resolved;
        this.query = resolved.query();
        this.dialect = dialect;
        this.visibility = visibility;
        // A comment may hold a hint that names a hidden index, or a quote that changes how an engine reads on.
        this.splice = new Splice(query.withBlankComments());
        this.names = new FreshNames(query.sql());
        this.ctes = new LeadingCtes(names, dialect.policy());
        this.repairs = repairs.apply(names);
    }

    /** Returns the query over what the account may see. */
    public Rewritten overVisibleRows(RuledTables tables, Narrowings narrowings) throws SQLException {
        Replacements replacements = new Replacements(resolved, dialect, ctes, names, narrowings);
        for (TableUse table : replaced()) {
            replacements.define(table, tables.compile(table.exposure()));
        }
        for (TableUse table : replaced()) {
            replace(table, table.isIsolated() ? replacements.isolated(table) : replacements.merged(table));
        }
        narrowings.dropped().forEach(condition -> splice.replace(condition, "1 = 1"));
        return finish(replacements.copies());
    }

    /**
     * Returns the query over tables that have the visible columns, and no row and no rule. Whatever an engine says of
     * that text, it says without a secret.
     */
    public Rewritten overNoRows(RuledTables tables) throws SQLException {
        Replacements replacements =
                new Replacements(resolved, dialect, ctes, names, new Narrowings(resolved, dialect.policy()));
        for (TableUse table : replaced()) {
            replacements.define(table, tables.empty(table.exposure()));
            replace(table, replacements.behindBarrier(table, table.columns()));
        }
        return finish(List.of());
    }

    /** Puts a made-up name in a field's place, and returns it. What stands before the dot becomes a value of its own. */
    String misspell(Name field) {
        String madeUp = names.next(field.simple());
        String value =
                splice.original(new Span(field.span().start(), field.last().start()));
        splice.replace(field.span(), (field.isQualified() ? "(" + value + "*)." : "") + madeUp);
        return madeUp;
    }

    private List<TableUse> replaced() {
        return resolved.tables().stream().filter(TableUse::isReplaced).toList();
    }

    private void replace(TableUse table, String rows) {
        TableReference reference = table.reference();
        String aliased = rows + " AS " + repairs.alias(table);
        String columns =
                reference.alias().flatMap(Alias::columns).map(splice::original).orElse("");
        splice.replace(
                reference.span(),
                switch (reference.place()) {
                    case FROM -> aliased + columns + new Modifiers(query, table, dialect.policy()).onStandIn();
                    case TABLE_QUERY -> "SELECT * FROM " + aliased;
                    case OPERAND -> rows;
                });
    }

    private Rewritten finish(List<String> copies) throws SQLException {
        if (!replaced().isEmpty()) {
            List<String> openColumns = resolved.tables().stream()
                    .filter(table -> !table.isReplaced())
                    .flatMap(table -> table.columns().stream().map(ShownColumn::name))
                    .toList();
            dialect.policy().refuseWaysPastSubqueries(query, openColumns);
        }
        for (TableUse table : resolved.tables()) {
            Name name = table.reference().name();
            // Its bare name might find a hidden namesake first, or the shadow of one.
            if (!table.isReplaced()
                    && visibility.directory().metAs(name.simple()).size() > 1) {
                splice.replace(name.span(), dialect.quote(table.exposure().name()));
            }
        }
        renameCallersCtes();
        repairs.mend(splice);
        new Backstop(resolved, visibility, splice).raise(ctes, names);
        return new Rewritten(resolved, copies, splice, names, ctes.addTo(query, splice));
    }

    /** Under its own name, a caller's CTE could clash with a shadow, or be found by a rule that the reader misread. */
    private void renameCallersCtes() {
        Map<Integer, String> renamed = new HashMap<>();
        for (CommonTable cte : query.commonTables()) {
            String name = names.next(cte.name().value());
            renamed.put(cte.name().start(), name);
            splice.replace(cte.name().span(), name);
        }
        for (TableReference reference : query.tables()) {
            reference.commonTable().ifPresent(cte -> {
                boolean needsAlias = reference.place() == TableReference.Place.FROM
                        && reference.alias().isEmpty();
                Span span = reference.name().span();
                splice.replace(span, renamed.get(cte.name().start()) + (needsAlias ? " AS " + query.text(span) : ""));
            });
        }
    }
}
