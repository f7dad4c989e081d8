package dev.sluice.jdbc.internal.source;

import java.sql.Connection;

/** A connection on loan, whose auto-commit is off. */
public interface Lease {
    Connection connection();

    /**
     * Ends the loan, once its transaction has ended.
     *
     * @param reusable false if the connection's state is in doubt, so that nobody may get it again
     */
    void release(boolean reusable);
}
