package dev.sluice.jdbc.internal.policy;

import dev.sluice.jdbc.internal.dialect.PlanNode;
import dev.sluice.result.Column;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;

/** A read that may run in the session that prepared it. Whatever the engine says of it returns through here. */
public interface ReadyQuery {
    /** Returns the text to run. It may hold rules and keys, so it is never shown or logged. */
    String sql();

    /** Returns the statements that must run before it in the same transaction, which are as secret as its text. */
    default List<String> copies() {
        return List.of();
    }

    /** Returns the result's columns under the labels that the caller's own text would have given them. */
    List<Column> columns(List<Column> reported);

    /** Returns as much of the plan as the account may see. */
    PlanNode plan(PlanNode reported) throws SQLException;

    /** Tells whether the planner's figures may be shown, which they may not when they count filtered-out rows. */
    boolean showsEstimates() throws SQLException;

    /**
     * Tells whether the engine's warnings may bear on the reply, which they may not if the caller chose the hidden rows
     * met.
     */
    boolean heedsWarnings();

    /** Returns what the caller is told when running or planning this query fails. */
    ToolException failure(SQLException failure) throws SQLException;
}
