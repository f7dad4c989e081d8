package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.internal.text.Sha256;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.engine.EngineError;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.session.SqlFunction;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Asks the engine whether it takes a statement that holds a rule and nothing of a caller's, once for each catalog. */
public final class Trial {
    private static final Set<ErrorCode> REJECTIONS =
            EnumSet.of(ErrorCode.SQL_ERROR, ErrorCode.NOT_FOUND, ErrorCode.FORBIDDEN, ErrorCode.NOT_READ_ONLY);

    /** Each account's attributes make a statement of their own. */
    private static final int MOST_REMEMBERED = 20_000;

    private final Dialect dialect;
    private final Snapshot snapshot;
    private final boolean unprivileged;

    /** A session that is {@code unprivileged} may read no table, so a statement passes if that is all that stops it. */
    public Trial(Dialect dialect, Snapshot snapshot, boolean unprivileged) {
        this.unprivileged = unprivileged;
        this.dialect = dialect;
        this.snapshot = snapshot;
    }

    /**
     * Returns only if the engine takes a statement that reads no row, or has since the catalog last changed. If it gives
     * a row all the same, it is an aggregate.
     *
     * @param subject what the log calls the rule
     * @throws ToolException {@code policy_error} if it is rejected, or gives a row
     */
    void require(String sql, String subject) throws SQLException {
        Set<String> taken = snapshot.keep(Trial.class, ConcurrentHashMap::newKeySet);
        String digest = Sha256.hex(sql);
        if (!taken.contains(digest)) {
            run(sql, subject, rows -> {
                if (rows.next()) {
                    throw RuleFault.closing(subject + " aggregates the ruled table's own rows, which a caller could"
                            + " choose. Give the subquery a table of its own, under an alias");
                }
                return true;
            });
            if (taken.size() >= MOST_REMEMBERED) {
                taken.clear();
            }
            taken.add(digest);
        }
    }

    /** Returns only if the engine takes a statement now. */
    public void run(String sql, String subject) throws SQLException {
        run(sql, subject, Rows::next);
    }

    private void run(String sql, String subject, SqlFunction<Rows, Boolean> reader) throws SQLException {
        Optional<EngineError> error = rejection(sql, reader);
        if (error.isPresent()) {
            throw RuleFault.closing(
                    subject + " is rejected by the database: " + error.get().message());
        }
    }

    public boolean rejects(String sql) throws SQLException {
        return rejection(sql, Rows::next).isPresent();
    }

    /** Tells whether a statement that holds no attribute is wrong in itself, as opposed to forbidden. */
    boolean isInvalid(String sql) throws SQLException {
        return snapshot.keep(
                List.of(Trial.class, sql),
                () -> rejection(sql, Rows::next)
                        .filter(error -> error.code() == ErrorCode.SQL_ERROR)
                        .filter(error ->
                                error.sqlState() == null || error.sqlState().startsWith("42"))
                        .isPresent());
    }

    private Optional<EngineError> rejection(String sql, SqlFunction<Rows, Boolean> reader) throws SQLException {
        try {
            snapshot.session().select(sql, 1, reader);
            return Optional.empty();
        } catch (SQLException failure) {
            EngineError error = dialect.explain(failure);
            if (!REJECTIONS.contains(error.code())) {
                throw failure;
            }
            return Optional.of(error).filter(unused -> !unprivileged || error.code() != ErrorCode.FORBIDDEN);
        }
    }
}
