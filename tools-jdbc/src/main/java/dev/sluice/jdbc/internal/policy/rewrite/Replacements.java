package dev.sluice.jdbc.internal.policy.rewrite;

import static java.util.Objects.requireNonNull;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.policy.visibility.SortKey;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds what stands in for each ruled table, in two layers. The inner one applies the rules. The outer one, where the
 * table must be isolated, reads the inner one through a barrier or into a copy, and does what has been pushed down.
 */
final class Replacements {
    private final ResolvedQuery resolved;
    private final Dialect dialect;
    private final PolicyDialect policy;
    private final LeadingCtes ctes;
    private final FreshNames names;
    private final Narrowings narrowings;
    private final Map<TableUse, RuledTable> ruled = new HashMap<>();
    private final Map<String, String> copyNames = new HashMap<>();
    private final List<String> copies = new ArrayList<>();

    Replacements(ResolvedQuery resolved, Dialect dialect, LeadingCtes ctes, FreshNames names, Narrowings narrowings) {
        this.resolved = resolved;
        this.dialect = dialect;
        this.policy = dialect.policy();
        this.ctes = ctes;
        this.names = names;
        this.narrowings = narrowings;
    }

    void define(TableUse table, RuledTable rules) {
        if (table.columns().isEmpty()) {
            throw RuleFault.closing(
                    "the rules leave no column of " + table.exposure().name() + " to read");
        }
        ruled.put(table, rules);
    }

    private String inner(TableUse table) {
        RuledTable rules = requireNonNull(ruled.get(table));
        String columns = innerColumns(table).stream()
                .map(column -> rules.columns().get(column.name()) + " AS " + quote(column))
                .collect(Collectors.joining(", "));
        return "SELECT " + columns + " FROM " + new Modifiers(resolved.query(), table, policy).onStoredTable(rules)
                + rules.filter().map(filter -> " WHERE " + filter).orElse("");
    }

    /** The key that rows are sorted by may be one that the query does not name, such as {@code rowid}. */
    private List<ShownColumn> innerColumns(TableUse table) {
        List<ShownColumn> key = mayComeInSecretOrder(table) ? uniqueKey(table) : List.of();
        return Stream.concat(table.columns().stream(), key.stream()).distinct().toList();
    }

    private static List<ShownColumn> uniqueKey(TableUse table) {
        return table.hazards().mayRepeatKeys() ? List.of() : table.exposure().key();
    }

    /**
     * Only a plain scan is trusted. A link or a correlation is a join, and a search gives rows by a relevance that counts
     * all. To find the first rows of a copy, DuckDB reads its blocks in the order of their statistics.
     */
    private boolean mayComeInSecretOrder(TableUse table) {
        return table.exposure().viewOrder().maySortBySecret()
                || (policy.copying().isPresent() && !narrowings.order(table).isEmpty())
                || (policy.sortsInsideBarriers() && (table.hazards().mayRank() || narrowings.reorders(table)));
    }

    /** Returns a name for the inner layer, which the planner may merge into whatever reads it. */
    String merged(TableUse table) {
        return table.isReplaced()
                ? ctes.define(
                        inner(table),
                        list(innerColumns(table)),
                        table.exposure().name().name())
                : dialect.quote(table.exposure().name());
    }

    /** Returns a name, or a query in parentheses, for the outer layer. It has only the columns that are read. */
    String isolated(TableUse table) {
        List<ShownColumn> read = resolved.columnsRead(table);
        return policy.copying()
                .map(copying -> copied(table, read, copying))
                .orElseGet(() -> behindBarrier(table, read));
    }

    String behindBarrier(TableUse table, List<ShownColumn> read) {
        String select = policy.barrier(
                outer(table, read, this::merged),
                narrowings.mostRows(table),
                read.stream().map(ShownColumn::family).toList(),
                resolved.query());
        return narrowings.correlations(table).isEmpty()
                ? ctes.define(
                        select,
                        list(atLeastOne(table, read)),
                        table.exposure().name().name())
                : "(" + select + ")";
    }

    /** A copy is made by a statement of its own, so it cannot use the CTEs, and no text of the caller's stands near it. */
    private String copied(TableUse table, List<ShownColumn> read, BinaryOperator<String> copying) {
        long mostRows = narrowings.mostRows(table);
        String select = outer(table, read, each -> each.isReplaced() ? "(" + inner(each) + ") AS shown" : merged(each))
                + (mostRows == Long.MAX_VALUE ? "" : " LIMIT " + mostRows);
        String copy = copyNames.computeIfAbsent(select, key -> {
            String name = names.next(table.exposure().name().name());
            copies.add(copying.apply(name, select));
            return name;
        });
        // Read directly, the copy would answer for rowid with numbers of its own.
        return ctes.define(
                "SELECT * FROM " + copy,
                list(atLeastOne(table, read)),
                table.exposure().name().name());
    }

    /** Returns the statements that make the copies. */
    List<String> copies() {
        return copies;
    }

    private String outer(TableUse table, List<ShownColumn> read, Function<TableUse, String> inner) {
        boolean sorts = !read.isEmpty() && mayComeInSecretOrder(table);
        List<SortKey> keys = new ArrayList<>(narrowings.order(table));
        // Ties are broken in the direction of the last key, so that an index on that can still be read backwards.
        String direction =
                !keys.isEmpty() && keys.get(keys.size() - 1).direction().endsWith(" DESC") ? " DESC" : "";
        if (sorts) {
            keys.addAll(table.exposure().viewOrder().keys());
        }
        List<String> order = new ArrayList<>();
        keys.forEach(key -> order.add(quote(key.column()) + key.direction()));
        List<ShownColumn> sortedBy =
                new ArrayList<>(keys.stream().map(SortKey::column).toList());
        if (sorts) {
            visibleOrder(table, read).forEach(key -> order.add(key + direction));
            sortedBy.addAll(uniqueKey(table).isEmpty() ? read : uniqueKey(table));
        }
        List<ShownColumn> passed = Stream.concat(atLeastOne(table, read).stream(), sortedBy.stream())
                .distinct()
                .toList();
        String source = narrowings.source(table, inner);
        // A planner may sort a table before it joins the filter's subquery, or before it computes a mask.
        if (sorts
                || (!order.isEmpty()
                        && read.stream().anyMatch(column -> column.mask().isPresent()))) {
            Optional<String> wide = keyForWideRows(table, passed, sortedBy);
            if (wide.isPresent()) {
                String key = names.next("wide");
                order.add(key);
                source = gathered(list(passed) + ", " + wide.get() + " AS " + key, source);
            } else if (sorts && sortsByWhatMayFail(table, read)) {
                source = gathered(list(passed), source);
            }
        }
        return "SELECT " + list(atLeastOne(table, read)) + " FROM " + source
                + (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order));
    }

    /** Returns a FROM item for some columns of all of a source's rows, behind a barrier of its own. */
    private String gathered(String columns, String source) {
        String select = "SELECT " + columns + " FROM " + source;
        return "(" + policy.barrier(select, Long.MAX_VALUE, List.of(), resolved.query()) + ") AS unsorted";
    }

    private Optional<String> keyForWideRows(TableUse table, List<ShownColumn> columns, List<ShownColumn> keys) {
        return policy.keyForWideRows(
                Stream.concat(columns.stream().map(ShownColumn::field), table.hazards().ruleColumns().stream())
                        .distinct()
                        .toList(),
                keys.stream().map(ShownColumn::field).toList());
    }

    private static boolean sortsByWhatMayFail(TableUse table, List<ShownColumn> read) {
        return uniqueKey(table).isEmpty()
                && (table.hazards().mayFail()
                        || read.stream()
                                .anyMatch(column ->
                                        column.mask().flatMap(Mask::expression).isPresent()));
    }

    /** Returns an order that what is shown decides: by the primary key, or else by every column that is read. */
    private List<String> visibleOrder(TableUse table, List<ShownColumn> read) {
        List<ShownColumn> key = uniqueKey(table);
        if (!key.isEmpty()) {
            return key.stream().map(this::quote).toList();
        }
        return read.stream()
                .flatMap(column -> column.mask().isEmpty() && column.field().isInteger()
                        ? Stream.of(quote(column))
                        : policy.sortKeys(quote(column), column.family()).stream())
                .toList();
    }

    /** A query that names no column still counts the rows. A stored column costs least, and cannot fail. */
    private static List<ShownColumn> atLeastOne(TableUse table, List<ShownColumn> read) {
        return read.isEmpty()
                ? List.of(table.columns().stream()
                        .filter(column ->
                                column.mask().isEmpty() && column.field().stored())
                        .findFirst()
                        .orElse(table.columns().get(0)))
                : read;
    }

    private String list(List<ShownColumn> columns) {
        return columns.stream().map(this::quote).collect(Collectors.joining(", "));
    }

    private String quote(ShownColumn column) {
        return policy.syntax().quoteName(policy.passedAs(column.name()));
    }
}
