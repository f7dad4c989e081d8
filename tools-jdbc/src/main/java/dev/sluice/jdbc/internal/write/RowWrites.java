package dev.sluice.jdbc.internal.write;

import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.connection.WriteSession;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the statements that write, with their values bound, and checks how many rows each one touches. */
final class RowWrites {
    private final WriteSession session;
    private final WriteTarget target;
    private final TargetColumns columns;
    private final WriteSql sql;
    private final String table;
    private final UnaryOperator<String> failingOnConflict;

    RowWrites(WriteSession session, WriteTarget target, TargetColumns columns) throws SQLException {
        this.session = session;
        this.target = target;
        this.columns = columns;
        this.sql = target.sql();
        this.table = target.engine().quote(sql.table());
        this.failingOnConflict =
                target.dialect().failingOnConflict(session, target.real().name());
    }

    void update(Map<String, @Nullable Object> values, List<List<Object>> keys) throws SQLException {
        String assignments = values.keySet().stream()
                .map(column -> target.engine().quote(column) + " = ?")
                .collect(joining(", "));
        runByKey("UPDATE " + table + " SET " + assignments + stamps(values.keySet()), parameters(values), keys);
    }

    /** MySQL stamps only a row that changes, which would tell whether a hidden fill had that value already. */
    private String stamps(Set<String> assigned) throws SQLException {
        if (columns.filled().stream().allMatch(target::showsPlainly)) {
            return "";
        }
        Set<String> stamped = target.dialect().selfUpdating(session, sql.table());
        return target.real().columns().stream()
                .filter(column -> stamped.contains(column.name()) && !assigned.contains(column.name()))
                .map(column -> ", " + target.engine().quote(column.name()) + " = CURRENT_TIMESTAMP"
                        + column.type().replaceFirst("^[^(]*(\\(\\d\\))?.*", "$1"))
                .collect(joining());
    }

    void delete(List<List<Object>> keys) throws SQLException {
        runByKey("DELETE FROM " + table, List.of(), keys);
    }

    private void runByKey(String statement, List<@Nullable Object> values, List<List<Object>> keys)
            throws SQLException {
        for (List<List<Object>> batch : WriteSql.batches(keys)) {
            List<@Nullable Object> parameters = new ArrayList<>(values);
            batch.forEach(parameters::addAll);
            run(statement + " WHERE " + sql.among(target.key(), batch, unused -> "?"), parameters, batch.size());
        }
    }

    /** Inserts one row, and returns its key if the database tells it. */
    Optional<List<Object>> insert(Map<String, @Nullable Object> row) throws SQLException {
        String values = row.isEmpty()
                ? target.dialect().defaultRow()
                : "(" + sql.names(row.keySet()) + ") VALUES (?" + ", ?".repeat(row.size() - 1) + ")";
        String insert = "INSERT INTO " + table + " " + values;
        if (!target.dialect().hasReturning(session)) {
            return insertInferringKey(insert, row);
        }
        String returning = failingOnConflict.apply(insert) + " RETURNING " + sql.names(target.key());
        return session.update(returning, parameters(row), returned -> {
            if (!returned.next()) {
                throw skipped();
            }
            Map<String, @Nullable Object> key = StoredRows.byName(target.key(), returned.row());
            returned.skipAll();
            return columns.tuple(target.key(), key);
        });
    }

    private Optional<List<Object>> insertInferringKey(String insert, Map<String, @Nullable Object> row)
            throws SQLException {
        Optional<List<Object>> given = columns.tuple(target.key(), row);
        boolean wasTaken = given.isPresent()
                && new StoredRows(target)
                                .digest(target.key(), List.of(given.get()))
                                .count()
                        > 0;
        run(insert, parameters(row), 1);
        if (wasTaken) {
            // Then a trigger gave the row another key, and the older row must not be checked in its place.
            return Optional.empty();
        }
        Map<String, @Nullable Object> key = new HashMap<>(row);
        for (String column : target.key()) {
            Optional<String> query =
                    target.dialect().lastGenerated(columns.get(column).real());
            if (key.get(column) == null && query.isPresent()) {
                key.put(
                        column,
                        session.query(query.get(), generated -> generated.getBigDecimal(1))
                                .get(0));
            }
        }
        return columns.tuple(target.key(), key);
    }

    private List<@Nullable Object> parameters(Map<String, @Nullable Object> values) {
        return new ArrayList<>(columns.parameters(values).values());
    }

    private void run(String statement, List<@Nullable Object> parameters, int rows) throws SQLException {
        if (session.update(failingOnConflict.apply(statement), parameters) != rows) {
            throw skipped();
        }
    }

    private ToolException skipped() {
        return target.refusal("the database passed over a row, as its own row security or a trigger may make it do."
                + " Nothing was written");
    }
}
