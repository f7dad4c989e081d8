package dev.sluice.jdbc.internal.source;

import dev.sluice.tool.Call;
import java.sql.SQLException;

/** Lends connections whose auto-commit is off. */
interface Pool extends AutoCloseable {
    /**
     * Waits for a connection, for as long as the call may run.
     *
     * @throws SQLException as soon as an attempt to connect fails
     */
    Lease lease(Call call) throws SQLException;

    /** Returns whether the connections are a host's. */
    boolean isBorrowed();

    /** Opens a first connection in the background. */
    default void warmUp() {}

    /** Gives up the idle connections, since one like them was found dead. */
    default void distrustIdle() {}

    /** Returns how many open connections wait for a call, where that is known. */
    default int idle() {
        return 0;
    }

    @Override
    default void close() {}
}
