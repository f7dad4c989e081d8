package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.policy.query.BoundColumn;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.ColumnComparison;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Literal;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A condition that may run on a hidden row, because no value can make it fail. It is spelled here, from a plain column of
 * one table, an operator from a list, and literals. No text of a caller's goes into it, and there is no other way to
 * make one.
 */
public final class Leakproof {
    private static final Pattern OPERAND = Pattern.compile("|LOWER|UPPER|[-+*%] [1-9]\\d{0,8}");
    private static final Pattern TEST = Pattern.compile("|IS (NOT )?(NULL|TRUE|FALSE)");
    private static final Pattern COMPARISON = Pattern.compile("==?|<>|!=|[<>]=?|(NOT )?(I?LIKE|IN|BETWEEN)");
    private static final Pattern SEARCH_MODE = Pattern.compile("|IN (BOOLEAN|NATURAL LANGUAGE) MODE");

    private final TableUse table;
    private final List<ShownColumn> columns;
    private final String sql;
    private final boolean searches;
    private final boolean mayUseIndex;

    private Leakproof(TableUse table, List<ShownColumn> columns, String sql, boolean searches, boolean mayUseIndex) {
        this.table = table;
        this.columns = columns;
        this.sql = sql;
        this.searches = searches;
        this.mayUseIndex = mayUseIndex;
    }

    /**
     * Returns a comparison, if it is leakproof.
     *
     * @param applied what is done to the column first: nothing, {@code LOWER}, {@code UPPER}, or a step such as {@code *
     *     2}, which is taken in a type too wide to overflow
     * @param operator empty for a column that stands alone
     */
    public static Optional<Leakproof> compare(
            BoundColumn column, String applied, String operator, List<Literal> values, PolicyDialect dialect) {
        Field field = column.inBarrier();
        boolean steps = applied.contains(" ");
        // Compared with anything but a text, what LOWER gives would be converted again for each row.
        boolean makesText = !steps && !applied.isEmpty();
        List<Literal> compared = values.isEmpty() && !operator.endsWith("NULL") ? List.of(Literal.TRUE) : values;
        if (!column.isPlain()
                || !OPERAND.matcher(applied).matches()
                || (steps && (!field.isInteger() || values.stream().anyMatch(Literal::quoted)))
                || (makesText && !compared.stream().allMatch(Literal::quoted))
                || !(values.isEmpty() ? TEST : COMPARISON).matcher(operator).matches()
                || !compared.stream().allMatch(value -> dialect.comparesSafely(field, value))
                || (operator.endsWith("LIKE") && !values.stream().allMatch(Literal::isPlainPattern))) {
            return Optional.empty();
        }
        String name = dialect.syntax().quoteName(field.name());
        String operand = steps
                ? "CAST(" + name + " AS DECIMAL(20)) " + applied
                : applied.isEmpty() ? name : applied + "(" + name + ")";
        ColumnComparison comparison = new ColumnComparison(field, operand, operator, values);
        return Optional.of(new Leakproof(
                column.table(),
                List.of(column.column()),
                dialect.inBarrier(comparison),
                false,
                dialect.mayUseIndex(comparison)));
    }

    /**
     * Returns MySQL's {@code MATCH (columns) AGAINST ('words')}, which only works inside, where the index is. A view does
     * not say whether the index beneath it is one that counts hidden rows. A column that is named twice could stand for a
     * hidden one, since the engine picks an index by the number of columns that match.
     */
    public static Optional<Leakproof> search(
            List<BoundColumn> columns, Literal words, String mode, PolicyDialect dialect) {
        List<ShownColumn> shown = columns.stream().map(BoundColumn::column).toList();
        String names = shown.stream()
                .map(column -> dialect.syntax().quoteName(column.name()))
                .collect(Collectors.joining(", "));
        return onlyOne(columns.stream().map(BoundColumn::table))
                .filter(table -> columns.stream().allMatch(BoundColumn::isPlain)
                        && Set.copyOf(shown).size() == shown.size()
                        && table.exposure().relation().kind() != Relation.Kind.DERIVED
                        && words.quoted()
                        && dialect.searchesSafely(
                                shown.stream().map(ShownColumn::field).toList(), words, mode.contains("BOOLEAN"))
                        && SEARCH_MODE.matcher(mode).matches())
                .map(table -> new Leakproof(
                        table, shown, "MATCH (" + names + ") AGAINST (" + words.sql() + " " + mode + ")", true, true));
    }

    /** Returns the condition that all, or any, of some conditions on one table hold. */
    public static Optional<Leakproof> join(List<Leakproof> parts, boolean all) {
        return onlyOne(parts.stream().map(Leakproof::table))
                .map(table -> new Leakproof(
                        table,
                        parts.stream().flatMap(part -> part.columns.stream()).toList(),
                        parts.stream()
                                .map(Leakproof::sql)
                                .collect(Collectors.joining(all ? " AND " : " OR ", "(", ")")),
                        parts.stream().anyMatch(Leakproof::searches),
                        parts.stream().allMatch(Leakproof::mayUseIndex)));
    }

    private static Optional<TableUse> onlyOne(Stream<TableUse> tables) {
        List<TableUse> distinct = tables.distinct().toList();
        return distinct.size() == 1 ? Optional.of(distinct.get(0)) : Optional.empty();
    }

    public TableUse table() {
        return table;
    }

    public List<ShownColumn> columns() {
        return columns;
    }

    /** Returns the condition over the bare names of its table's columns. */
    String sql() {
        return sql;
    }

    /** Tells whether an index on its columns can serve it. */
    boolean mayUseIndex() {
        return mayUseIndex;
    }

    /** Tells whether rows come in the order of their relevance, which counts the words of hidden rows too. */
    boolean searches() {
        return searches;
    }
}
