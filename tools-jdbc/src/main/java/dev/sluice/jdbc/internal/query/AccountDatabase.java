package dev.sluice.jdbc.internal.query;

import dev.sluice.access.Grant;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableLookup;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.dialect.PlanNode;
import dev.sluice.jdbc.internal.dialect.Planner;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.jdbc.internal.policy.ReadyQuery;
import dev.sluice.jdbc.internal.policy.ResolvedRead;
import dev.sluice.jdbc.internal.policy.reply.ErrorFilter;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.session.SqlFunction;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.WrittenTables;
import dev.sluice.jdbc.internal.value.ReplySink;
import dev.sluice.jdbc.internal.value.RowSink;
import dev.sluice.jdbc.internal.value.WarningNotes;
import dev.sluice.result.Column;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * One database during one call, as its account sees it. SQL that is given here passes the guard, the policy and the
 * cost limit, and its tables are named in the audit trail.
 */
public final class AccountDatabase {
    private final String connection;
    private final Dialect dialect;
    private final Snapshot snapshot;
    private final Session session;
    private final AccountView view;
    private final QualifiedNames names;
    private final BooleanSupplier isConnected;
    private final Set<TableName> named = new LinkedHashSet<>();
    private List<String> notes = List.of();

    /** Takes a query's rows. */
    @FunctionalInterface
    public interface RowsReader<T> {
        /** Reads the rows, whose columns are given under the labels that the caller should see. */
        T read(List<Column> columns, Rows rows) throws SQLException;
    }

    AccountDatabase(
            String connection,
            Dialect dialect,
            Snapshot snapshot,
            AccountView view,
            QualifiedNames names,
            BooleanSupplier isConnected) {
        this.names = names;
        this.isConnected = isConnected;
        this.connection = connection;
        this.dialect = dialect;
        this.snapshot = snapshot;
        this.session = snapshot.session();
        this.view = view;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Returns the transaction, for SQL that holds nothing of a caller's. No policy binds what runs there. */
    public Session session() {
        return session;
    }

    /** Returns what is known of the catalog, to keep a value with. No policy binds what is read there. */
    public Snapshot snapshot() {
        return snapshot;
    }

    /** Returns the catalog, less whatever is hidden. */
    public AccountView view() {
        return view;
    }

    /** Returns the table that a caller names, as {@link TableLookup#find} does. */
    public Table table(String given) throws SQLException {
        Table table;
        try {
            table = TableLookup.find(view, given);
        } catch (ToolException refusal) {
            if (refusal.code() == ErrorCode.NOT_FOUND) {
                view.auditIfHidden(given);
            }
            throw refusal;
        }
        named.add(table.name());
        session.call().auditSource(connection, List.of(table.name().toString()));
        return table;
    }

    /** Lends this to a tool. If the tool refuses the call over a hidden column, the audit trail is told. If a
     * statement of its own fails, a restricted account is not given the engine's words. */
    <T> T lendTo(SqlFunction<AccountDatabase, T> work) throws SQLException {
        try {
            return work.apply(this);
        } catch (ToolException refusal) {
            view.auditIfHidden(refusal, named);
            throw refusal;
        } catch (SQLException failure) {
            if (view.isRestricted()) {
                ErrorFilter.withhold(failure, dialect);
            }
            throw failure;
        }
    }

    /** Runs a query, and returns as many of its rows as the call's limits allow. */
    public ToolResult rows(String sql) throws SQLException {
        return into(sql, new ReplySink(session.call()));
    }

    /** Runs a query as the transaction's last, and returns what a sink makes of its rows. */
    public <T> T into(String sql, RowSink<T> sink) throws SQLException {
        return run(sql, sink.mostRows(), query -> {
            checkCost(query);
            List<String> allNotes = new ArrayList<>(notes);
            try {
                Rows ended = session.selectLast(
                        query.sql(), sink.mostRows(), rows -> rows.pourInto(sink, query.columns(rows.columns())));
                if (query.heedsWarnings()) {
                    allNotes.addAll(WarningNotes.of(ended.warnings(), view.isRestricted()));
                }
            } catch (ToolException failure) {
                if (failure.code() != ErrorCode.TOO_LARGE || !sink.endsAtOversizedRow()) {
                    throw failure;
                }
            }
            return sink.finish(allNotes);
        });
    }

    /** Returns what the caller should know about the tables of the last query. */
    public List<String> notes() {
        return notes;
    }

    /**
     * Runs a query, and lends its rows as they arrive.
     *
     * @param mostRows how many the reader may want; the engine need not produce more
     */
    public <T> T select(String sql, long mostRows, RowsReader<T> reader) throws SQLException {
        return run(sql, mostRows, query -> {
            checkCost(query);
            return session.select(query.sql(), mostRows, rows -> reader.read(query.columns(rows.columns()), rows));
        });
    }

    /** The path of every caller's query: parse, guard, resolve, rewrite, run. */
    private <T> T run(String sql, long mostRows, SqlFunction<ReadyQuery, T> execution) throws SQLException {
        Query parsed = parse(sql);
        Query guarded = view.guard().check(parsed, isMonitor());
        ResolvedRead resolved = view.resolve(parsed, guarded);
        session.call()
                .auditSource(
                        connection,
                        view.isRestricted()
                                ? resolved.tables()
                                : qualified(guarded.storedTables().stream()
                                        .map(table -> table.name().values())
                                        .toList()));
        notes = new ArrayList<>(dialect.remarks(parsed, resolved.tables(), view));
        notes.addAll(resolved.notes());
        ReadyQuery rewritten = resolved.rewrite(mostRows);
        return execute(rewritten, execution);
    }

    /** Names in the audit trail the tables that a refused write was meant for. No connection is opened for that. */
    private Query parse(String sql) throws SQLException {
        try {
            return view.guard().parse(sql);
        } catch (ToolException refusal) {
            if (refusal.code() == ErrorCode.NOT_READ_ONLY) {
                List<List<String>> written = WrittenTables.of(sql, dialect.syntax());
                session.call()
                        .auditSource(
                                connection,
                                isConnected.getAsBoolean()
                                        ? qualified(written)
                                        : written.stream()
                                                .map(parts -> String.join(".", parts))
                                                .toList());
            }
            throw refusal;
        }
    }

    private List<String> qualified(List<List<String>> tables) throws SQLException {
        return names.of(tables, session.call().scope().account().role(), () -> dialect.catalog(session));
    }

    private <T> T execute(ReadyQuery query, SqlFunction<ReadyQuery, T> execution) throws SQLException {
        try {
            for (String copy : query.copies()) {
                session.execute(copy);
            }
            return execution.apply(query);
        } catch (SQLException failure) {
            throw query.failure(failure);
        }
    }

    /**
     * Returns the tables of an operator's query, if the account could run it. It is only planned, and not audited.
     *
     * @throws ToolException as running it would, before its first row
     */
    public List<String> vet(String sql) throws SQLException {
        Query parsed = view.guard().parse(sql);
        ResolvedRead resolved = view.resolve(parsed, view.guard().check(parsed, isMonitor()));
        execute(resolved.rewrite(1), query -> dialect.planner().explain(session, query.sql(), false));
        return resolved.tables();
    }

    /** Returns a query's plan. To analyze it is to run it, and so is subject to the cost limit. */
    public PlanNode plan(String sql, boolean analyze) throws SQLException {
        return plan(sql, analyze, dialect.planner());
    }

    /** As {@link #plan(String, boolean)}, by another planner than the engine's usual one. */
    public PlanNode plan(String sql, boolean analyze, Planner planner) throws SQLException {
        return run(sql, Long.MAX_VALUE, query -> {
            if (analyze) {
                checkCost(query);
            }
            return query.plan(planner.explain(session, query.sql(), analyze));
        });
    }

    private void checkCost(ReadyQuery query) throws SQLException {
        OptionalDouble limit = session.call().scope().limits().maxCost();
        if (limit.isEmpty() || !dialect.estimatesCost()) {
            return;
        }
        double cost = dialect.planner().explain(session, query.sql(), false).totalCost();
        if (cost > limit.getAsDouble()) {
            throw new ToolException(
                    ErrorCode.TOO_EXPENSIVE,
                    "The planner's estimate" + (query.showsEstimates() ? " of " + plain(cost) : "")
                            + " is over the max_cost of " + plain(limit.getAsDouble())
                            + ". Filter on indexed columns or add a LIMIT; explain_select shows where the work is.");
        }
    }

    private boolean isMonitor() {
        return session.call().scope().grant(connection).filter(Grant::monitors).isPresent();
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
