package dev.sluice.jdbc.internal.policy.rule;

import dev.sluice.jdbc.internal.dialect.Dialect;
import dev.sluice.jdbc.internal.dialect.EngineError;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.result.ErrorCode;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Set;

/** Asks the engine whether it takes a rule. */
public final class Trial {
    private static final Set<ErrorCode> REJECTIONS =
            EnumSet.of(ErrorCode.SQL_ERROR, ErrorCode.NOT_FOUND, ErrorCode.FORBIDDEN, ErrorCode.NOT_READ_ONLY);

    private final Dialect dialect;
    private final Session session;

    public Trial(Dialect dialect, Session session) {
        this.dialect = dialect;
        this.session = session;
    }

    /**
     * Runs a statement that holds a rule and nothing of a caller's.
     *
     * @param subject what the log calls the rule
     * @throws ToolException {@code policy_error} if the engine rejects it
     */
    public void run(String sql, String subject) throws SQLException {
        try {
            session.select(sql, 1, Rows::next);
        } catch (SQLException e) {
            EngineError error = dialect.explain(e);
            if (!REJECTIONS.contains(error.code())) {
                throw e;
            }
            throw RuleFault.closing(subject + " is rejected by the database: " + error.message());
        }
    }
}
