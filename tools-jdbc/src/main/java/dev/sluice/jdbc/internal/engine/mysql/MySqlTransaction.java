package dev.sluice.jdbc.internal.engine.mysql;

import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.engine.ReadTransaction;
import dev.sluice.jdbc.internal.connection.FetchBound;
import dev.sluice.jdbc.internal.session.SqlFunction;
import java.math.BigDecimal;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.message.ClientMessage;
import org.mariadb.jdbc.message.client.QueryPacket;

/**
 * A transaction in a session that is read-only. A read-only transaction alone would not do, since DDL commits it and
 * then runs. Settings belong to the session, so each transaction notes them, makes its own, and puts them back.
 *
 * <p>On Sluice's own connections its own statements are pipelined, and a plain query costs three round trips. A caller's
 * statement is never among them, since it would run even if the one that makes the session read-only had failed.
 */
final class MySqlTransaction extends ReadTransaction {
    private static final String ALL_ROWS = "18446744073709551615";
    private static final String STRICT_MODES = "STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO";
    private static final int LAST_ROW_MILLIS = 100;
    private static final int END_MILLIS = 5_000;

    /** A statement that waits to travel with others, and who reads its result. */
    private record Unsent(String sql, @Nullable SqlFunction<ResultSet, ?> reader) {}

    private final MySqlSettings settings;
    private final boolean borrowed;
    private final org.mariadb.jdbc.@Nullable Connection mariaDbDriver;
    private final int networkTimeout;
    private final @Nullable PreparedProof proof;

    /** The variables that the first statement sets, each with the SQL of its value. */
    private final Map<String, String> variables = new LinkedHashMap<>();

    private final List<Unsent> unsent = new ArrayList<>();
    private boolean writing;
    private boolean began;
    private @Nullable String restoration;

    static {
        Vectors.introduceToDriver();
    }

    MySqlTransaction(Connection connection, MySqlSettings settings, Duration timeout, boolean borrowed)
            throws SQLException {
        super(connection);
        this.settings = settings;
        this.borrowed = borrowed;
        this.mariaDbDriver = mariaDbDriver(connection);
        this.networkTimeout = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, (int) timeout.plusSeconds(1).toMillis());
        this.proof = borrowed || mariaDbDriver == null || MySql.isMariaDb(connection)
                ? null
                : PreparedProof.of(mariaDbDriver).orElse(null);
        if (MySql.isMariaDb(connection)) {
            boolean hasOldName = connection.getMetaData().getDatabaseMajorVersion() < 12;
            variables.put(hasOldName ? "tx_read_only" : "transaction_read_only", "1");
            lower(
                    "max_statement_time",
                    BigDecimal.valueOf(timeout.toMillis(), 3).toPlainString());
        } else {
            variables.put("transaction_read_only", "1");
            lower("max_execution_time", String.valueOf(timeout.toMillis()));
        }
        // If Sluice vanishes, the server hangs up after this long, and so frees the transaction's locks.
        lower("wait_timeout", String.valueOf(timeout.toSeconds() + 1));
        lower("net_write_timeout", String.valueOf(timeout.toSeconds() + 1));
        variables.put(
                "group_concat_max_len",
                "CAST(GREATEST(@@session.group_concat_max_len, " + FetchBound.BYTES + ") AS UNSIGNED)");
        variables.put("time_zone", literal(settings.zone().setting()));
        variables.put(
                "collation_connection",
                settings.collation().isEmpty() ? "COLLATION(_utf8mb4' ')" : literal(settings.collation()));
    }

    static org.mariadb.jdbc.@Nullable Connection mariaDbDriver(Connection connection) throws SQLException {
        return connection.getMetaData().getDriverName().startsWith("MariaDB")
                ? connection.unwrap(org.mariadb.jdbc.Connection.class)
                : null;
    }

    /** Lowers one of the session's limits, and leaves it if it is lower already. 0 is none. */
    private void lower(String limit, String value) {
        String least = "LEAST(COALESCE(NULLIF(@@session.%s, 0), %s), %2$s)".formatted(limit, value);
        variables.put(limit, value.contains(".") ? least : "CAST(" + least + " AS UNSIGNED)");
    }

    /** Leaves the session free to write, and has it refuse a value that it would otherwise cut or replace. */
    MySqlTransaction forWriting() {
        variables.keySet().removeIf(name -> name.endsWith("_read_only"));
        writing = true;
        return this;
    }

    /** Sets what differs between Sluice's own statements and a caller's, and the first time all the rest. */
    private void use(String sqlMode, String rowLimit) {
        String mode = writing ? STRICT_MODES + (sqlMode.isEmpty() ? "" : ",") + sqlMode : sqlMode;
        Map<String, String> wanted = Map.of("sql_mode", literal(mode), "sql_select_limit", rowLimit);
        if (variables.entrySet().containsAll(wanted.entrySet())) {
            return;
        }
        variables.putAll(wanted);
        if (!began) {
            String asked = variables.keySet().stream()
                    .map(name -> "@@session." + name)
                    .collect(joining(", ", "SELECT ", ", " + MySqlSettings.GLOBALS + " LIMIT 1"));
            unsent.add(new Unsent(asked, this::noteSession));
        }
        unsent.add(new Unsent(assignments(began ? wanted : variables), null));
        began = true;
    }

    private boolean noteSession(ResultSet row) throws SQLException {
        Map<String, String> before = new LinkedHashMap<>();
        for (String name : variables.keySet()) {
            String value = row.getString(before.size() + 1);
            before.put(name, value.matches("[\\d.]+") ? value : literal(value));
        }
        restoration = assignments(before);
        // The pool outlives a reload, and a rule may have been written for the mode that a new session gets.
        if (!borrowed && !writing && !settings.globals().equals(row.getString(before.size() + 1))) {
            throw new SQLException(
                    "The server's SQL mode or time zone has changed since this connection opened", "08000");
        }
        return true;
    }

    /** The only value that can be empty is a mode, and under EMPTY_STRING_IS_NULL an empty string would not say so. */
    private static String literal(String value) {
        return value.isEmpty() ? "0" : "'" + value.replace("'", "''") + "'";
    }

    private static String assignments(Map<String, String> values) {
        return values.entrySet().stream()
                .map(variable -> variable.getKey() + " = " + variable.getValue())
                .collect(joining(", ", "SET SESSION ", ""));
    }

    /** A host's driver may be of any make and version, so it is given one statement at a time. */
    private void send() throws SQLException {
        List<Unsent> batch = List.copyOf(unsent);
        unsent.clear();
        if (borrowed || mariaDbDriver == null) {
            for (Unsent one : batch) {
                Statement statement = statement();
                if (statement.execute(one.sql()) && one.reader() != null) {
                    mapped(statement.getResultSet(), one.reader());
                }
                closeStatement();
            }
        } else if (!batch.isEmpty()) {
            List<Completion> results = pipeline(mariaDbDriver, batch);
            for (int i = 0; i < batch.size(); i++) {
                SqlFunction<ResultSet, ?> reader = batch.get(i).reader();
                if (reader != null) {
                    mapped((ResultSet) results.get(i), reader);
                }
            }
        }
    }

    private static List<Completion> pipeline(org.mariadb.jdbc.Connection driver, List<Unsent> batch)
            throws SQLException {
        ClientMessage[] packets =
                batch.stream().map(one -> new QueryPacket(one.sql())).toArray(ClientMessage[]::new);
        try {
            return driver.getClient()
                    .executePipeline(
                            packets, null, 0, 0, ResultSet.CONCUR_READ_ONLY, ResultSet.TYPE_FORWARD_ONLY, false, false);
        } catch (BatchUpdateException failure) {
            throw failure.getCause() instanceof SQLException first ? first : failure;
        }
    }

    @Override
    public void setUp(String sql) {
        use(settings.plainSqlMode(), ALL_ROWS);
        unsent.add(new Unsent(sql, null));
    }

    @Override
    public void precede(String sql, SqlFunction<ResultSet, ?> reader) {
        use(settings.plainSqlMode(), ALL_ROWS);
        PreparedProof prepared = proof;
        if (prepared == null) {
            unsent.add(new Unsent(sql, reader));
            return;
        }
        prepared.preparation(sql).ifPresent(preparation -> unsent.add(new Unsent(preparation, null)));
        unsent.add(new Unsent(PreparedProof.EXECUTE, row -> {
            prepared.succeeded(sql);
            return reader.apply(row);
        }));
    }

    @Override
    public void flush() throws SQLException {
        use(settings.plainSqlMode(), ALL_ROWS);
        send();
    }

    @Override
    public ResultSet query(String sql, Object[] parameters) throws SQLException {
        flush();
        return super.query(sql, parameters);
    }

    /**
     * The server stops by itself after so many rows, unless the query has a LIMIT of its own. It sends them without
     * being asked, so taking them one by one costs no round trip.
     */
    @Override
    public ResultSet select(String sql, long mostRows, boolean rowByRow) throws SQLException {
        use(settings.sqlMode(), mostRows == Long.MAX_VALUE ? ALL_ROWS : String.valueOf(mostRows));
        send();
        Statement statement = statement();
        // MySQL's own driver, which a host may use, streams only when it is given this number.
        statement.setFetchSize(mariaDbDriver != null ? 1 : Integer.MIN_VALUE);
        ResultSet results = statement.executeQuery(sql);
        if (mariaDbDriver == null || !WholeFloats.wouldBeRounded(results)) {
            return results;
        }
        WholeFloats.discard(results, mariaDbDriver);
        closeStatement();
        PreparedStatement binary = running(WholeFloats.prepare(sql, mariaDbDriver));
        binary.setFetchSize(1);
        return binary.executeQuery();
    }

    /** A result cannot be closed without reading it. If its end is not near, the query is killed and the connection lost. */
    @Override
    public boolean abandon(ResultSet results) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, LAST_ROW_MILLIS);
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(LAST_ROW_MILLIS) / 5;
        boolean ended = false;
        try {
            while (!ended && System.nanoTime() - deadline < 0) {
                ended = !results.next();
            }
            return ended;
        } finally {
            if (!ended) {
                cancel();
                connection.abort(Runnable::run);
            }
        }
    }

    @Override
    public void cancel() throws SQLException {
        if (mariaDbDriver != null) {
            mariaDbDriver.cancelCurrentQuery();
        } else {
            super.cancel();
        }
    }

    /** The numbers below 1000 and from 2000 to 2999 are the client's own. */
    @Override
    public boolean survives(SQLException failure) {
        return failure.getErrorCode() >= 1_000 && failure.getErrorCode() / 1_000 != 2;
    }

    /** A cluster rolls back a transaction that fails certification, and says so as a deadlock does. */
    @Override
    public boolean provesRollback(SQLException failure) {
        return survives(failure) && Set.of("40000", "40001").contains(String.valueOf(failure.getSQLState()));
    }

    @Override
    public void end() throws SQLException {
        connection.setNetworkTimeout(Runnable::run, END_MILLIS);
        unsent.clear();
        if (began) {
            if (restoration == null) {
                throw new SQLException("The session's settings are not known, and so cannot be put back");
            }
            unsent.add(new Unsent("ROLLBACK", null));
            unsent.add(new Unsent(restoration, null));
            send();
        }
        super.end();
        connection.setNetworkTimeout(Runnable::run, networkTimeout);
    }
}
