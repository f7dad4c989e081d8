package dev.sluice.jdbc.internal.engine.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * The one statement that a connection of Sluice's own keeps prepared. MySQL's information schema is made of views, and
 * resolving them takes longer than reading them, so the proof that precedes each query is resolved only once.
 */
final class PreparedProof {
    static final String EXECUTE = "EXECUTE sluice_proof";

    private static final Map<Connection, Optional<PreparedProof>> KNOWN =
            Collections.synchronizedMap(new WeakHashMap<>());

    private String current = "";

    private PreparedProof() {}

    /** Takes one of the server's places for prepared statements, once, and returns nothing if it has none to give. */
    static Optional<PreparedProof> of(Connection physical) {
        Optional<PreparedProof> known = KNOWN.get(physical);
        if (known == null) {
            try (Statement statement = physical.createStatement()) {
                statement.execute(preparing("SELECT 1"));
                known = Optional.of(new PreparedProof());
            } catch (SQLException refused) {
                known = Optional.empty();
            }
            KNOWN.put(physical, known);
        }
        return known;
    }

    /** Returns the statement that must go before {@link #EXECUTE}, unless this query is the last one that succeeded. */
    Optional<String> preparation(String query) {
        boolean isPrepared = query.equals(current);
        current = "";
        return isPrepared ? Optional.empty() : Optional.of(preparing(query));
    }

    void succeeded(String query) {
        current = query;
    }

    private static String preparing(String query) {
        return "PREPARE sluice_proof FROM '" + query.replace("\\", "\\\\").replace("'", "''") + "'";
    }
}
