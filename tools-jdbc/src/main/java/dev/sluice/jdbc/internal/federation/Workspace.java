package dev.sluice.jdbc.internal.federation;

import dev.sluice.jdbc.internal.engine.duckdb.DuckDb;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDbRules;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDbTransaction;
import dev.sluice.jdbc.internal.engine.duckdb.Sandbox;
import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.guard.SqlRules;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.QueryReader;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A DuckDB instance for one call. It holds the call's sources and nothing else, and can reach nothing outside. */
final class Workspace implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);
    private static final DuckDb ENGINE = new DuckDb();
    private static final SqlRules RULES = DuckDbRules.ofOwnDatabase();
    private static final Clearance STRICTEST = Clearance.of(true, true, Set.of());
    private static final long WORKING_BYTES = 256 << 20;

    /** Each thread takes its share of the memory, so more of them would leave less for the data. */
    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());

    private static final long REPEAT_MILLIS = 100;

    private final Call call;
    private final List<String> sources;
    private final CountDownLatch finished = new CountDownLatch(1);
    private @Nullable Connection connection;

    Workspace(Call call, List<String> sources) {
        this.call = call;
        this.sources = sources;
    }

    /** Returns the text to run, if it is one plain read of nothing but the sources. */
    String check(String sql) {
        Query query = QueryReader.read(sql, RULES.syntax());
        query.storedTables().forEach(table -> requireSource(table.name()));
        try {
            RULES.checkFunctions(query, STRICTEST, this::lookUp);
            return query.sql();
        } catch (SQLException failure) {
            throw ENGINE.explain(failure).toException();
        }
    }

    private void requireSource(Name table) {
        String name = Words.lower(table.simple());
        if (table.isQualified() || sources.stream().map(Words::lower).noneMatch(name::equals)) {
            throw new ToolException(
                            ErrorCode.NOT_FOUND,
                            "`sql` names a table that is not a source of this call. It can read only the sources, by"
                                    + " their names; add a source for anything else.")
                    .with("did_you_mean", sources);
        }
    }

    /** The guard asks whether a name with a dot is a table before the sources are there, so each gets a stand-in. */
    private List<List<String>> lookUp(String sql, Object... parameters) throws SQLException {
        for (String source : sources) {
            Sandbox.run(open(), "CREATE OR REPLACE VIEW " + ENGINE.quote(source) + " AS SELECT 1");
        }
        try (PreparedStatement statement = open().prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<List<String>> rows = new ArrayList<>();
            ResultSet results = statement.executeQuery();
            while (results.next()) {
                rows.add(Lookup.texts(results));
            }
            return rows;
        }
    }

    /** Returns the instance's first connection, and starts the instance if need be. */
    synchronized Connection open() {
        try {
            if (finished.getCount() == 0) {
                throw new ToolException(ErrorCode.CANCELLED, "The call has ended.");
            }
            if (connection == null) {
                connection = Sandbox.forCallers(
                        Sandbox.inMemory(2 * call.scope().limits().maxSourceBytes() + WORKING_BYTES));
                Sandbox.run(connection, "CREATE SCHEMA " + SourceTable.STAGING);
            }
            return connection;
        } catch (SQLException | LinkageError failure) {
            LOG.error("DuckDB could not be started", failure);
            throw new ToolException(
                    ErrorCode.UNAVAILABLE, "DuckDB could not be started here. The server's log says why.", failure);
        }
    }

    /** Runs a query that has passed {@link #check}. */
    ToolResult select(String sql, long mostRows, List<String> notes) {
        DuckDbTransaction transaction = new DuckDbTransaction(open());
        Call.Registration stop = call.onStop(() -> cancelUntilFinished(transaction));
        try {
            Sandbox.run(open(), "SET threads = " + THREADS + "; BEGIN TRANSACTION READ ONLY");
            Rows rows = new Rows(transaction.select(sql, mostRows, false), ENGINE.types(), call::checkRunning);
            return rows.writeTo(call.rows(rows.columns(), notes)).finish();
        } catch (SQLException failure) {
            call.checkRunning();
            throw ENGINE.explain(failure).toException();
        } finally {
            finished.countDown();
            stop.close();
        }
    }

    /** A cancellation that overtakes its statement is lost. */
    private void cancelUntilFinished(DuckDbTransaction transaction) {
        try {
            do {
                transaction.cancel();
            } while (!finished.await(REPEAT_MILLIS, TimeUnit.MILLISECONDS));
        } catch (SQLException failure) {
            LOG.debug("A federated query could not be cancelled", failure);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public synchronized void close() {
        finished.countDown();
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException failure) {
            LOG.warn("A federated query's workspace did not close", failure);
        }
    }
}
