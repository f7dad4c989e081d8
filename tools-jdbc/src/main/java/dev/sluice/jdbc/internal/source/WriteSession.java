package dev.sluice.jdbc.internal.source;

import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.session.SqlFunction;
import dev.sluice.result.ErrorCode;
import dev.sluice.tool.Call;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * One transaction that may write, under the writer's login. Unlike a read it is never begun again: once a statement has
 * failed, so does every later one, and the commit. Closing rolls back whatever was not committed. Not thread-safe.
 */
public final class WriteSession implements Session, AutoCloseable {
    private final Source source;
    private final Engine engine;
    private final WriteDialect dialect;
    private final Call call;
    private final Lease lease;
    private final Watchdog watchdog;
    private final Queue<String> setUp = new ArrayDeque<>();
    private @Nullable ReadTransaction transaction;
    private @Nullable SQLException failure;
    private Optional<String> unlock = Optional.empty();
    private boolean broken;

    /**
     * Borrows a connection from a source whose engine has writes.
     *
     * @throws dev.sluice.result.ToolException {@code unavailable}, or as the call does when it is stopped
     */
    public WriteSession(Source source, Call call) {
        this.source = source;
        this.engine = source.engine();
        this.dialect = engine.writes().orElseThrow();
        this.call = call;
        this.lease = source.leaseForWriting(call);
        this.watchdog = new Watchdog(call, lease.connection());
    }

    @Override
    public Call call() {
        return call;
    }

    /** Waits until no other session, of any server, holds this name, and then holds it until it ends. */
    public void lock(String name) throws SQLException {
        run(running -> running);
        unlock = dialect.lock(this, name);
    }

    @Override
    public void setUp(String statement) {
        setUp.add(statement);
    }

    @Override
    public <T> List<T> query(String sql, SqlFunction<ResultSet, T> mapper, Object... parameters) throws SQLException {
        return run(running -> {
            ResultSet results = running.query(sql, parameters);
            List<T> mapped = new ArrayList<>();
            while (results.next()) {
                mapped.add(mapper.apply(results));
            }
            return mapped;
        });
    }

    /** The rows that the reader leaves are read all the same, since abandoning them may cost the connection. */
    @Override
    public <T> T select(String sql, long mostRows, SqlFunction<Rows, T> reader) throws SQLException {
        return run(running -> reader.apply(rows(running.select(sql, mostRows, true))));
    }

    /** Runs a statement that writes, and returns how many rows it did. */
    public long update(String sql, List<@Nullable Object> parameters) throws SQLException {
        return run(running -> bound(running, sql, parameters).executeUpdate());
    }

    /** Runs a statement that writes, and lends the rows of its RETURNING clause. */
    public <T> T update(String sql, List<@Nullable Object> parameters, SqlFunction<Rows, T> reader)
            throws SQLException {
        return run(running -> reader.apply(rows(bound(running, sql, parameters).executeQuery())));
    }

    @Override
    public Connection connection() throws SQLException {
        return run(running -> running.connection);
    }

    /**
     * Commits.
     *
     * @return whether the database confirmed it. If not, it may have committed all the same
     * @throws SQLException if nothing was committed
     */
    public boolean commit() throws SQLException {
        if (failure != null) {
            throw failure;
        }
        try {
            lease.connection().commit();
            return true;
        } catch (SQLException refusal) {
            broken = watchdog.hasFired() || isOutage(refusal);
            if (broken) {
                return false;
            }
            throw refusal;
        }
    }

    private Rows rows(ResultSet results) throws SQLException {
        return new Rows(results, engine.types(), call::checkRunning);
    }

    private PreparedStatement bound(ReadTransaction running, String sql, List<@Nullable Object> parameters)
            throws SQLException {
        PreparedStatement statement = running.prepared(sql, new Object[0]);
        for (int i = 0; i < parameters.size(); i++) {
            dialect.bind(statement, i + 1, parameters.get(i));
        }
        return statement;
    }

    private <T> T run(SqlFunction<ReadTransaction, T> work) throws SQLException {
        if (failure != null) {
            throw failure;
        }
        try {
            call.checkRunning();
            ReadTransaction running = transaction();
            T result = work.apply(running);
            running.closeStatement();
            call.checkRunning();
            return result;
        } catch (SQLException e) {
            failure = e;
            broken = isOutage(e);
            call.checkRunning();
            if (broken) {
                throw Outage.of(source.name(), e);
            }
            throw e;
        }
    }

    private boolean isOutage(SQLException e) {
        return engine.explain(e).code() == ErrorCode.UNAVAILABLE;
    }

    private ReadTransaction transaction() throws SQLException {
        if (transaction == null) {
            transaction = engine.beginWriting(
                    lease.connection(), call.remaining().plus(ReadSession.ENGINE_GRACE), source.isBorrowed());
            watchdog.watch(transaction);
        }
        while (!setUp.isEmpty()) {
            transaction.setUp(setUp.remove());
        }
        return transaction;
    }

    @Override
    public void close() {
        boolean reusable = false;
        try {
            reusable = !broken && end();
        } finally {
            watchdog.close();
            lease.release(reusable && !(watchdog.hasFired() && engine.cancelsRemotely()));
        }
    }

    private boolean end() {
        try {
            if (transaction != null) {
                transaction.closeStatement();
                transaction.end();
                if (unlock.isPresent()) {
                    transaction.statement().execute(unlock.get());
                    transaction.closeStatement();
                }
            }
            return transaction != null;
        } catch (SQLException e) {
            return false;
        }
    }
}
