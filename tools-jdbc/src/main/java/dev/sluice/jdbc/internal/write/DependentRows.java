package dev.sluice.jdbc.internal.write;

import static java.util.Objects.requireNonNull;

import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Json;
import dev.sluice.internal.text.Sha256;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.jdbc.internal.query.AccountDatabase;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.nio.LongBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * The rows that an account sees of the tables whose filters read a written one. A write must bring none of them into
 * view: a customer who takes the key of a deleted one would otherwise adopt that one's orders.
 *
 * <p>They are looked at before and after the write, in a transaction that sees one moment. A write can lose some rows
 * as it gains others, so their keys are compared. Counting is enough where an insert or a delete can move a filter only
 * one way, as it does one that has only joins, {@code IN} and {@code EXISTS}.
 */
final class DependentRows {
    private static final int MOST_KEYS = 1_000_000;
    private static final Set<String> ROW_IDS = Set.of("rowid", "_rowid_", "_rowid", "oid", "ctid", "xmin", "tableoid");

    private final WriteTarget target;
    private final List<Baseline> tables = new ArrayList<>();

    /** How a table's rows are told apart, before and after a write. */
    enum Comparison {
        BY_KEY,
        BY_VALUES,
        /** Only by a hidden or masked value that the write may change, so that the outcome would tell whether it did. */
        WOULD_TELL
    }

    /**
     * A table whose filter reads the written one.
     *
     * @param rows the SELECT of its visible rows
     * @param identity the columns by which its rows are compared
     * @param indirect whether it does so through a view or a function, which may give columns other names
     * @param plain whether every part of the filter is known to read only the columns that it names
     * @param security the database's own row security on it, as it binds the reader
     */
    record Dependent(
            TableName name,
            String rows,
            List<String> identity,
            Comparison comparison,
            boolean indirect,
            boolean plain,
            String security) {
        @Override
        public String toString() {
            return name.toString();
        }
    }

    /** A query about a table's visible rows, and its answer before the write: their count, or hashes of their keys. */
    private record Baseline(String query, boolean counts, boolean byKey, boolean isTarget, LongBuffer answer) {}

    /**
     * Returns the tables that depend on one. This takes a read of its own, since trying a broken rule fails a statement,
     * and that would end the writing transaction.
     */
    static List<Dependent> find(AccountDatabase database, WriteDialect dialect, TableName written) throws SQLException {
        AccountView view = database.view();
        List<Dependent> dependents = new ArrayList<>();
        if (!view.isRestricted()) {
            return dependents;
        }
        Set<String> proxies = null;
        Map<TableName, String> security = Map.of();
        Set<TableName> repeatingKeys = database.snapshot().relations().withChildTables();
        for (TableSummary table : view.tables(view.schemas())) {
            Optional<String> rows = filteredRows(view, table.name());
            if (rows.isPresent()) {
                if (proxies == null) {
                    proxies = proxiesOf(written, dialect.proxies(database.session(), written));
                    security = dialect.rowSecurity(database.session());
                }
                String filter = filterOf(rows.get());
                boolean indirect = proxies.stream().anyMatch(name -> SqlMentions.hasUnqualifying(filter, name));
                if (indirect || SqlMentions.hasUnqualifying(filter, written.name())) {
                    boolean plain = !view.mayFailOnARow(table.name());
                    Table whole =
                            database.snapshot().catalog().describe(table.name()).orElseThrow();
                    boolean byKey = !whole.primaryKey().isEmpty()
                            && !repeatingKeys.contains(table.name())
                            && (table.name().equals(written) || !hasNullableKey(whole));
                    List<String> identity = byKey ? whole.primaryKey() : columnsRead(whole, filter, plain);
                    Set<String> secret = new HashSet<>(view.hiddenColumns(table.name()));
                    secret.addAll(view.maskedColumns(table.name()));
                    boolean tells = proxies.contains(table.name().name()) && !Collections.disjoint(identity, secret);
                    dependents.add(new Dependent(
                            table.name(),
                            rows.get(),
                            identity,
                            byKey ? Comparison.BY_KEY : tells ? Comparison.WOULD_TELL : Comparison.BY_VALUES,
                            indirect,
                            plain,
                            security.getOrDefault(table.name(), "")));
                }
            }
        }
        return dependents;
    }

    /** Rows that agree in all that a filter reads are shown or kept back together, so those columns can stand for a key. */
    private static List<String> columnsRead(Table table, String filter, boolean plain) {
        List<String> named = table.columnNames().stream()
                .filter(column -> SqlMentions.has(filter, column))
                .toList();
        // Only a stored table has columns that its description lacks.
        boolean mayReadOthers = named.isEmpty()
                || SqlMentions.hasAny(filter, ROW_IDS)
                || (!plain
                        && (table.kind() == TableKind.TABLE
                                || SqlMentions.has(filter, table.name().name())));
        return mayReadOthers ? table.columnNames() : named;
    }

    private static boolean hasNullableKey(Table table) {
        return table.columns().stream()
                .anyMatch(column -> column.nullable() && table.primaryKey().contains(column.name()));
    }

    /** The table's own name counts if a view in another schema, or a function, has it too. */
    private static Set<String> proxiesOf(TableName table, Map<String, String> definitions) {
        Set<String> proxies = SqlMentions.reaching(table.name(), definitions);
        if (definitions.keySet().stream().noneMatch(table.name()::equalsIgnoreCase)) {
            proxies.remove(table.name());
        }
        return proxies;
    }

    /** A table whose rule is broken is closed, and so shows nothing. */
    private static Optional<String> filteredRows(AccountView view, TableName table) throws SQLException {
        try {
            return view.isRowFiltered(table) ? view.filteredRows(table) : Optional.empty();
        } catch (ToolException failure) {
            if (failure.code() != ErrorCode.POLICY_ERROR) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    /** Returns the condition of {@link AccountView#filteredRows}. */
    static String filterOf(String filteredRows) {
        return filteredRows.substring(filteredRows.indexOf(" WHERE (") + " WHERE ".length());
    }

    /** Looks at the rows before a write. The columns are those that an update sets. */
    DependentRows(WriteTarget target, List<Dependent> dependents, Set<String> assigned) throws SQLException {
        this.target = target;
        Set<String> changed = new HashSet<>(assigned);
        changed.addAll(target.generatedColumns());
        if (updates() && !dependents.isEmpty()) {
            changed.addAll(target.dialect()
                    .selfUpdating(target.session(), target.real().name()));
        }
        Map<TableName, String> security =
                dependents.isEmpty() ? Map.of() : target.dialect().rowSecurity(target.session());
        for (Dependent table : dependents) {
            String filter = filterOf(table.rows());
            FilterShape shape = new FilterShape(filter, target.engine().policy().syntax());
            boolean moves = !updates()
                    || table.indirect()
                    || !shape.namesAllThatItReads(target.real())
                    || SqlMentions.hasAny(filter, changed);
            if (moves || !table.plain()) {
                if (moves && shape.readsClock()) {
                    throw target.refusal("a filter reads these rows together with the clock, so they could bring others"
                            + " into this account's view later");
                } else if (!security.getOrDefault(table.name(), table.security())
                        .equals(table.security())) {
                    throw target.refusal("row security keeps from the writer's login some rows that this could bring"
                            + " into view. An operator can give it the reader's policies");
                }
                String keys = target.sql().names(table.identity());
                boolean counts = !updates() && !table.indirect() && table.plain() && shape.isMonotonic();
                if (!counts && table.comparison() == Comparison.WOULD_TELL) {
                    throw target.refusal("whether that brings other rows into this account's view cannot be checked");
                }
                boolean byKey = table.comparison() == Comparison.BY_KEY;
                String query = "SELECT " + (counts ? "count(*)" : keys)
                        + table.rows().substring(table.rows().indexOf(" FROM "));
                tables.add(new Baseline(
                        query,
                        counts,
                        byKey,
                        table.name().equals(target.real().name()),
                        LongBuffer.wrap(measure(query, counts, byKey))));
            }
        }
    }

    /**
     * Refuses the write if it has brought a row into view.
     *
     * @param written how many of the target's own rows are new or have a new key, less those that are deleted
     */
    void requireNoneAdopted(int written) throws SQLException {
        for (Baseline table : tables) {
            long[] before = table.answer().array();
            long[] now = measure(table.query(), table.counts(), table.byKey());
            long gained = table.counts()
                    ? now[0] - before[0]
                    : LongStream.of(now)
                            .filter(key -> Arrays.binarySearch(before, key) < 0)
                            .count();
            int own = table.counts() ? written : Math.max(0, written);
            if (gained > (table.isTarget() ? own : 0)) {
                throw target.refusal("that would bring other rows into this account's view. Nothing was written");
            }
        }
    }

    private long[] measure(String query, boolean counts, boolean byKey) throws SQLException {
        return target.session().select(query, MOST_KEYS + 1L, rows -> {
            LongStream.Builder answer = LongStream.builder();
            while (rows.next()) {
                if (rows.count() > MOST_KEYS) {
                    throw target.failure(
                            ErrorCode.TOO_LARGE,
                            "over " + MOST_KEYS + " of the account's other rows depend on these columns");
                }
                // On SQLite, any number of rows may have a null for a key.
                if (byKey && rows.row().stream().anyMatch(Objects::isNull)) {
                    throw target.refusal("that could bring other rows into this account's view. Nothing was written");
                }
                answer.add(
                        counts
                                ? ((Number) requireNonNull(rows.row().get(0))).longValue()
                                : HexFormat.fromHexDigitsToLong(Sha256.hex(Json.bytes(rows.row())), 0, 16));
            }
            return answer.build().sorted().toArray();
        });
    }

    private boolean updates() {
        return target.operation() == WriteOperation.UPDATE;
    }
}
