package dev.sluice.jdbc.internal.write;

import dev.sluice.jdbc.internal.source.WriteSession;
import dev.sluice.jdbc.internal.write.Statements.Bound;
import dev.sluice.result.ToolException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the statements that write, and sees that each touches as many rows as it was meant to. */
final class RowWrites {
    private final WriteSession session;
    private final Target target;
    private final TargetColumns columns;
    private final Statements statements;
    private final UnaryOperator<String> failingOnConflict;

    RowWrites(WriteSession session, Target target, TargetColumns columns) throws SQLException {
        this.session = session;
        this.target = target;
        this.columns = columns;
        this.statements = new Statements(target);
        this.failingOnConflict =
                target.dialect().failingOnConflict(session, target.real().name());
    }

    void update(Map<String, @Nullable Object> values, List<List<Object>> keys) throws SQLException {
        for (List<List<Object>> batch : Statements.batches(keys)) {
            run(statements.update(values, batch), batch.size());
        }
    }

    void delete(List<List<Object>> keys) throws SQLException {
        for (List<List<Object>> batch : Statements.batches(keys)) {
            run(statements.delete(batch), batch.size());
        }
    }

    /** Inserts row by row, since each may leave other columns to their defaults. */
    void insert(List<Map<String, @Nullable Object>> rows) throws SQLException {
        for (Map<String, @Nullable Object> row : rows) {
            run(statements.insert(row), 1);
        }
    }

    List<List<Object>> insertReturningKeys(List<Map<String, @Nullable Object>> rows) throws SQLException {
        boolean hasReturning = target.dialect().hasReturning(session);
        List<List<Object>> keys = new ArrayList<>();
        for (Map<String, @Nullable Object> row : rows) {
            keys.add(hasReturning ? insertReturning(row) : insertInferringKey(row));
        }
        return keys;
    }

    private List<Object> insertReturning(Map<String, @Nullable Object> row) throws SQLException {
        Bound insert = statements.insertReturningKey(row);
        return session.update(failingOnConflict.apply(insert.sql()), insert.parameters(), returned -> {
            if (!returned.next()) {
                throw skipped();
            }
            return columns.keyOf(returned.row()).orElseThrow(this::untraceable);
        });
    }

    private List<Object> insertInferringKey(Map<String, @Nullable Object> row) throws SQLException {
        List<Object> given = new ArrayList<>();
        target.key().forEach(column -> Optional.ofNullable(row.get(column)).ifPresent(given::add));
        boolean wasTaken = given.size() == target.key().size()
                && new RealRows(session, target).read(List.of(given)).count() > 0;
        run(statements.insert(row), 1);
        if (wasTaken) {
            // Then a trigger gave the row another key, and the older row must not be checked in its place.
            throw untraceable();
        }
        List<Object> key = new ArrayList<>();
        for (String column : target.key()) {
            Object value = row.get(column);
            key.add(value != null ? value : generated(columns.get(column)));
        }
        return key;
    }

    private BigDecimal generated(TargetColumn column) throws SQLException {
        String query = target.dialect().lastGenerated(column.real()).orElseThrow(this::untraceable);
        return session.query(query, row -> row.getBigDecimal(1)).get(0);
    }

    private void run(Bound statement, int rows) throws SQLException {
        if (session.update(failingOnConflict.apply(statement.sql()), statement.parameters()) != rows) {
            throw skipped();
        }
    }

    private ToolException skipped() {
        return target.refusal("the database passed over a row, as its own row security or a trigger may make it do."
                + " Nothing was written");
    }

    private ToolException untraceable() {
        return target.refusal("the database does not tell a new row's key, so the row cannot be checked against the"
                + " account's filter. Give the whole primary key");
    }
}
