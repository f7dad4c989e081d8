package dev.sluice.jdbc.internal.dialect;

import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;

/** Asks an engine how it would run a query. */
@FunctionalInterface
public interface Planner {
    /**
     * Returns the plan of a statement that has passed the guard.
     *
     * @param analyze whether to run it too, and measure
     */
    PlanNode explain(Session session, String sql, boolean analyze) throws SQLException;
}
