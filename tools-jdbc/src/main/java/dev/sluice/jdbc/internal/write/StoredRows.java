package dev.sluice.jdbc.internal.write;

import dev.sluice.internal.text.Json;
import dev.sluice.internal.text.Sha256;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.result.ErrorCode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks at a target's stored rows by their keys, past every mask and filter. Nothing read here may reach a caller. */
final class StoredRows {
    /** How many rows have some keys, and a hash of what they hold. */
    record RowsDigest(int count, String hash) {}

    private final Session session;
    private final WriteTarget target;
    private final WriteSql sql;

    StoredRows(WriteTarget target) {
        this.session = target.session();
        this.target = target;
        this.sql = target.sql();
    }

    /** Hashes some columns of the rows that have these keys, or with null all of them. */
    RowsDigest digest(@Nullable List<String> columns, List<List<Object>> keys) throws SQLException {
        return digest(columns, keys, "");
    }

    /** As {@link #digest}, and nobody else can change the rows until the transaction ends. */
    RowsDigest lock(@Nullable List<String> columns, List<List<Object>> keys) throws SQLException {
        return digest(
                columns,
                keys,
                target.dialect().rowLock().map(clause -> " " + clause).orElse(""));
    }

    /** Returns some columns of the rows that have these keys, in an order that no other column decides. */
    List<Map<String, @Nullable Object>> read(Collection<String> columns, List<List<Object>> keys) throws SQLException {
        List<String> names = List.copyOf(columns);
        List<Map<String, @Nullable Object>> found = new ArrayList<>();
        for (List<List<Object>> batch : WriteSql.batches(keys)) {
            String query = select(names, batch) + " ORDER BY " + sql.names(target.key());
            session.select(query, Integer.MAX_VALUE, rows -> {
                while (rows.next()) {
                    found.add(byName(names, rows.row()));
                }
                return found;
            });
        }
        // A deferred key repeats until the commit, and the other row is not one that the caller chose.
        if (found.size() > keys.size()) {
            throw target.failure(ErrorCode.CONSTRAINT_VIOLATION, "another row has that key. Nothing was written");
        }
        return found;
    }

    static Map<String, @Nullable Object> byName(List<String> names, List<? extends @Nullable Object> values) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            row.put(names.get(i), values.get(i));
        }
        return row;
    }

    /**
     * Returns whether each key is that of exactly one row, and the filter holds of that row.
     *
     * @param filteredRows a SELECT that ends in the filter's conditions
     */
    boolean areAllAmong(String filteredRows, List<List<Object>> keys) throws SQLException {
        for (List<List<Object>> batch : WriteSql.batches(keys)) {
            // A PostgreSQL child table may repeat a key, and that other row could be the one that passes the filter.
            if (count(filteredRows + " AND " + sql.among(target.key(), batch)) != batch.size()
                    || count(select(target.key(), batch)) != batch.size()) {
                return false;
            }
        }
        return true;
    }

    private String select(@Nullable List<String> columns, List<List<Object>> keys) {
        return (columns == null ? sql.selectWhole() : sql.select(columns)) + " WHERE " + sql.among(target.key(), keys);
    }

    private long count(String query) throws SQLException {
        return session.select(query, Integer.MAX_VALUE, Rows::skipAll);
    }

    private RowsDigest digest(@Nullable List<String> columns, List<List<Object>> keys, String clause)
            throws SQLException {
        List<String> hashes = new ArrayList<>();
        for (List<List<Object>> batch : WriteSql.batches(keys)) {
            hashes.addAll(session.select(select(columns, batch) + clause, Integer.MAX_VALUE, StoredRows::hashes));
        }
        Collections.sort(hashes);
        return new RowsDigest(hashes.size(), Sha256.hex(String.join("", hashes)));
    }

    private static List<String> hashes(Rows rows) throws SQLException {
        List<String> hashes = new ArrayList<>();
        while (rows.next()) {
            hashes.add(Sha256.hex(Json.bytes(rows.row())));
        }
        return hashes;
    }
}
