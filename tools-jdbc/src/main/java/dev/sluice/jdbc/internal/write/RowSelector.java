package dev.sluice.jdbc.internal.write;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.text.Json;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.ledger.KeyPart;
import dev.sluice.jdbc.internal.ledger.Ledger;
import dev.sluice.jdbc.internal.ledger.Selection;
import dev.sluice.jdbc.internal.query.AccountDatabase;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.value.Spelled;
import dev.sluice.limit.Limits;
import dev.sluice.result.Column;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.tool.Call;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a caller's condition, by running it as a read of that caller's. */
final class RowSelector {
    /** What is kept of one row, unless a result may be larger. A huge value must not make its row undeletable. */
    private static final int ROW_BYTES = 64 << 10;

    private final AccountDatabase database;
    private final WriteTarget target;
    private final TargetColumns columns;

    /** The chosen rows, and their columns as a read gives them. */
    record SelectedRows(List<Column> columns, Selection selection) {}

    RowSelector(AccountDatabase database, WriteTarget target, TargetColumns columns) {
        this.database = database;
        this.target = target;
        this.columns = columns;
    }

    /**
     * Chooses the rows for a delete, or for an update with this assignment.
     *
     * @throws ToolException {@code invalid_argument} if no row meets the condition
     */
    SelectedRows select(String where, Map<String, @Nullable Object> assignment) throws SQLException {
        Call call = database.session().call();
        Limits limits = call.scope().limits();
        List<String> names = target.visibleColumns();
        List<Map<String, @Nullable Object>> seen = new ArrayList<>();
        List<List<Object>> keys = new ArrayList<>();
        List<Column> labels = run(names, where, limits.maxWriteRows() + 1L, (reported, rows) -> {
            long bytes = 0;
            while (rows.next()) {
                ChangeTool.requireWithinRowLimit(call, seen.size() + 1);
                Map<String, @Nullable Object> read = StoredRows.byName(names, rows.row());
                keys.add(columns.tuple(target.key(), read).orElseThrow(this::unaddressable));
                assignment.forEach((name, value) -> columns.get(name).requireNumbersKept(read.get(name), value));
                Map<String, @Nullable Object> row =
                        StoredRows.byName(names, Spelled.within(Math.max(ROW_BYTES, limits.maxBytes()), rows.row()));
                bytes += Json.bytes(row).length;
                Ledger.requireStorable(bytes);
                seen.add(row);
            }
            return reported;
        });
        if (keys.isEmpty()) {
            throw new ToolException(
                    ErrorCode.INVALID_ARGUMENT,
                    "No row of " + Texts.quote(target.label()) + " meets 'where', so there is nothing to change."
                            + " Try the condition with run_select."
                            + database.notes().stream().map(note -> " " + note).collect(joining()));
        }
        // Were a secret hashed too, a caller could put a row with a guess in one's place, and see if that conflicts.
        List<String> all = target.real().columnNames();
        List<String> shown = all.stream().filter(target::showsPlainly).toList();
        List<String> hashed = shown.equals(all) ? null : shown;
        StoredRows.RowsDigest stored = new StoredRows(target).digest(hashed, keys);
        if (stored.count() != keys.size()) {
            throw unaddressable();
        }
        List<List<KeyPart>> parts = keys.stream().map(RowSelector::parts).toList();
        return new SelectedRows(labels, new Selection(where, seen, target.key(), parts, hashed, stored.hash()));
    }

    /** Returns whether every row of an earlier selection still meets its condition. Others may have come to as well. */
    boolean stillFinds(Selection selection) throws SQLException {
        Set<List<KeyPart>> missing = new HashSet<>(selection.keys());
        return run(target.key(), selection.where(), Integer.MAX_VALUE, (unused, rows) -> {
            while (!missing.isEmpty() && rows.next()) {
                columns.tuple(target.key(), StoredRows.byName(target.key(), rows.row()))
                        .ifPresent(key -> missing.remove(parts(key)));
            }
            return missing.isEmpty();
        });
    }

    private static List<KeyPart> parts(List<Object> key) {
        return key.stream().map(KeyPart::of).toList();
    }

    private <T> T run(List<String> selected, String where, long mostRows, AccountDatabase.RowsReader<T> reader)
            throws SQLException {
        String condition = Fragments.expression(where, database.dialect().syntax());
        String head = target.sql().select(selected) + " WHERE (";
        try {
            return database.select(head + condition + ")", mostRows, reader);
        } catch (ToolException failure) {
            throw placedIn(where, head, failure);
        }
    }

    private ToolException unaddressable() {
        return target.refusal("its primary key does not single out each of these rows");
    }

    /** Counts an error's position from the start of the caller's own text. */
    private static ToolException placedIn(String where, String head, ToolException failure) {
        if (!(failure.details().get("position") instanceof Integer position)) {
            return failure;
        }
        int inWhere = position - head.codePointCount(0, head.length());
        return failure.with("position", Math.max(1, Math.min(inWhere, where.codePointCount(0, where.length()) + 1)));
    }
}
