package dev.sluice.jdbc.internal.write;

import dev.sluice.internal.text.Json;
import dev.sluice.internal.text.Sha256;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Looks at stored rows by their keys, past every mask and filter. Only counts and hashes come out. */
final class RealRows {
    /** How many rows have some keys, and a hash of everything in them. */
    record State(int count, String digest) {}

    private final Session session;
    private final Target target;
    private final Statements statements;

    RealRows(Session session, Target target) {
        this.session = session;
        this.target = target;
        this.statements = new Statements(target);
    }

    State read(List<List<Object>> keys) throws SQLException {
        return state(keys, "");
    }

    /** As {@link #read}, and nobody else can change the rows until the transaction ends. */
    State lock(List<List<Object>> keys) throws SQLException {
        return state(keys, target.dialect().rowLock());
    }

    /**
     * Returns whether each key is that of exactly one row, and the filter holds of that row.
     *
     * @param filteredRows a SELECT that ends in the filter's conditions
     */
    boolean areAllAmong(String filteredRows, List<List<Object>> keys) throws SQLException {
        for (List<List<Object>> batch : Statements.batches(keys)) {
            // A PostgreSQL child table may repeat a key, and its row must not vouch for ours.
            if (count(filteredRows + " AND (" + statements.condition(batch) + ")") != batch.size()
                    || count(statements.selectWhole(batch)) != batch.size()) {
                return false;
            }
        }
        return true;
    }

    private long count(String sql) throws SQLException {
        return session.select(sql, Integer.MAX_VALUE, Rows::skipAll);
    }

    private State state(List<List<Object>> keys, String clause) throws SQLException {
        List<String> hashes = new ArrayList<>();
        for (List<List<Object>> batch : Statements.batches(keys)) {
            hashes.addAll(session.select(statements.selectWhole(batch) + clause, Integer.MAX_VALUE, RealRows::hashes));
        }
        Collections.sort(hashes);
        return new State(hashes.size(), Sha256.hex(String.join("", hashes)));
    }

    private static List<String> hashes(Rows rows) throws SQLException {
        List<String> hashes = new ArrayList<>();
        while (rows.next()) {
            hashes.add(Sha256.hex(Json.bytes(rows.row())));
        }
        return hashes;
    }
}
