package dev.sluice.jdbc.internal.write;

import static java.util.stream.Collectors.joining;

import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.AccountGuard;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the constraints that a step is bound to violate, so that nobody is asked to approve it. It looks only at what
 * the account can read, and so tells it nothing new. What it misses, the database refuses when the change is applied.
 */
final class ConstraintForecast {
    private final WriteTarget target;
    private final TargetColumns columns;
    private final List<Map<String, @Nullable Object>> values;
    private final List<List<Object>> keys;
    private final WriteSql sql;

    /** The values are each row of an insert or an update's assignment, and the keys those of the chosen rows. */
    ConstraintForecast(
            WriteTarget target,
            TargetColumns columns,
            List<Map<String, @Nullable Object>> values,
            List<List<Object>> keys) {
        this.target = target;
        this.columns = columns;
        this.values = values;
        this.keys = keys;
        this.sql = target.sql();
    }

    /** Checks what depends on the written rows alone: NOT NULL, CHECK, and a row filter that reads no other table. */
    void checkRows() throws SQLException {
        values.forEach(this::requireValues);
        for (String check : target.seen().checks()) {
            List<String> read = columnsIn(check);
            // A catalog may print a backslash with one more escape than it had, which would change the meaning.
            if (!check.contains("\\") && mayRun(check) && holdsOfSomeRow("NOT (" + check + "\n)", read)) {
                throw violation(
                        read,
                        "would fail a check constraint" + (target.restricted() ? "" : ", " + Texts.clip(check, 300)));
            }
        }
        Optional<String> filter = target.view().filteredRows(sql.table()).map(DependentRows::filterOf);
        if (filter.isPresent()
                && !SqlMentions.has(filter.get(), "select")
                && mayRun(filter.get())
                && holdsOfSomeRow("CASE WHEN " + filter.get() + " THEN 0 ELSE 1 END = 1", columnsIn(filter.get()))) {
            throw target.outsideFilter();
        }
    }

    /** A check may call a function that reads what is hidden, and proposals could then try guess after guess. */
    private boolean mayRun(String check) throws SQLException {
        try {
            AccountGuard guard = target.view().guard();
            return !target.restricted()
                    || guard.check(guard.parse("SELECT (" + check + "\n)"), false)
                            .storedTables()
                            .isEmpty();
        } catch (ToolException refusal) {
            return false;
        }
    }

    private List<String> columnsIn(String expression) {
        return target.real().columnNames().stream()
                .filter(column -> SqlMentions.has(expression, column))
                .toList();
    }

    private void requireValues(Map<String, @Nullable Object> row) {
        for (String name : target.visibleColumns()) {
            TableColumn column = columns.get(name).real();
            boolean lacksValue = row.containsKey(name)
                    ? row.get(name) == null
                            && (!column.nullable() || target.seen().primaryKey().contains(name))
                    : inserts()
                            && !column.nullable()
                            && column.defaultValue() == null
                            && !column.generated()
                            && !target.dialect().mayFillIn(target.real(), column);
            if (lacksValue) {
                throw violation(
                        List.of(name),
                        row.containsKey(name) ? "cannot be null. Give a value, or leave it out" : "needs a value");
            }
        }
    }

    private boolean isPredictable(String column) {
        return target.showsPlainly(column) && !target.generatedColumns().contains(column);
    }

    /**
     * Tells whether a condition on these columns would be true of some written row. The values are selected in a union
     * with an empty read of the table, which gives each its column's type and collation. The limit is a barrier, or the
     * engine could try the condition on other rows than the chosen ones.
     */
    private boolean holdsOfSomeRow(String condition, List<String> read) throws SQLException {
        if (!read.stream().allMatch(this::isPredictable)) {
            return false;
        }
        for (Map<String, @Nullable Object> row : values) {
            if (read.stream().anyMatch(row::containsKey)
                    && (!inserts() || row.keySet().containsAll(read))) {
                Map<String, @Nullable Object> parameters = columns.parameters(row);
                String selected = read.stream()
                        .map(column -> row.containsKey(column)
                                ? sql.literal(parameters.get(column))
                                : sql.names(List.of(column)))
                        .collect(joining(", "));
                String from = inserts()
                        ? ""
                        : " FROM " + target.engine().quote(sql.table()) + " WHERE "
                                + sql.among(target.key(), WriteSql.batches(keys).get(0));
                String query = "SELECT 1 FROM (" + sql.selectNothing(read) + " UNION ALL SELECT " + selected + from
                        + " LIMIT " + Integer.MAX_VALUE + ") "
                        + target.engine().quote(sql.table().name()) + " WHERE " + condition;
                if (findsRow(query).orElse(false)) {
                    return true;
                }
            }
        }
        return false;
    }

    /**
     * Checks what depends on other rows too: unique and foreign keys.
     *
     * @param unsettled the tables that earlier steps of the same change write to
     */
    void checkKeys(Collection<ParentRows.Reference> references, Set<TableName> unsettled) throws SQLException {
        if (!unsettled.contains(sql.table())) {
            requireUnique(target.seen().primaryKey());
            for (Index index : target.seen().indexes()) {
                if (index.unique() && index.condition() == null) {
                    requireUnique(index.columns());
                }
            }
        }
        for (ParentRows.Reference reference : references) {
            ForeignKey key = reference.key();
            if (target.seen().foreignKeys().contains(key)
                    && !seesRowWith(key.target(), key.targetColumns(), List.of(reference.values()), "")
                            .orElse(true)) {
                throw violation(key.columns(), "would point to no row of " + Texts.quote(label(key.target())));
            }
        }
        // With side effects allowed, a key that points here may be one that cascades.
        if (target.operation() == WriteOperation.DELETE && !target.allowsSomeSideEffects()) {
            for (ForeignKey key : target.seen().referencedBy()) {
                if (key.targetColumns().equals(target.key())
                        && !key.table().equals(sql.table())
                        && !unsettled.contains(key.table())
                        && seesRowWith(key.table(), key.columns(), keys, "").orElse(false)) {
                    throw violation(
                            target.key(),
                            "is pointed to by rows of " + Texts.quote(label(key.table()))
                                    + ". Delete those first, and add this step to that change with with_change");
                }
            }
        }
    }

    private void requireUnique(List<String> unique) throws SQLException {
        if (unique.isEmpty() || !unique.stream().allMatch(this::isPredictable)) {
            return;
        }
        List<List<Object>> tuples = values.stream()
                .flatMap(row -> columns.tuple(unique, row).stream())
                .toList();
        if (tuples.isEmpty()) {
            return;
        }
        boolean repeated = keys.size() > 1
                || tuples.stream()
                                .map(tuple -> sql.among(unique, List.of(tuple)))
                                .distinct()
                                .count()
                        < tuples.size();
        if (repeated
                || seesRowWith(
                                sql.table(),
                                unique,
                                tuples,
                                inserts() ? "" : " AND NOT " + sql.among(target.key(), keys))
                        .orElse(false)) {
            throw violation(unique, "must be unique, and the value is taken");
        }
    }

    /** Returns whether the account sees a row with one of these values, or nothing if that cannot be told. */
    private Optional<Boolean> seesRowWith(TableName table, List<String> names, List<List<Object>> tuples, String more)
            throws SQLException {
        if (names.size() != tuples.get(0).size()
                || target.view().mayFailOnARow(table)
                || names.stream().anyMatch(target.view().maskedColumns(table)::contains)) {
            return Optional.empty();
        }
        String rows = target.view()
                .filteredRows(table)
                .orElse("SELECT 1 FROM " + target.engine().quote(table) + " WHERE 1 = 1");
        for (List<List<Object>> batch : WriteSql.batches(tuples)) {
            Optional<Boolean> found = findsRow(rows + " AND " + sql.among(names, batch) + more);
            if (!found.equals(Optional.of(false))) {
                return found;
            }
        }
        return Optional.of(false);
    }

    /** Returns nothing if the query fails, as it may when the reader's login lacks what the writer's has. */
    private Optional<Boolean> findsRow(String query) {
        try {
            return Optional.of(target.session().select(query + " LIMIT 1", 2, Rows::skipAll) > 0);
        } catch (SQLException cannotTell) {
            return Optional.empty();
        }
    }

    private ToolException violation(List<String> names, String fault) {
        return target.failure(
                        ErrorCode.CONSTRAINT_VIOLATION,
                        names.stream().map(Texts::quote).collect(joining(", ")) + " " + fault)
                .with("column", names.get(0));
    }

    private String label(TableName table) {
        return table.relativeTo(target.defaultSchema());
    }

    private boolean inserts() {
        return target.operation() == WriteOperation.INSERT;
    }
}
