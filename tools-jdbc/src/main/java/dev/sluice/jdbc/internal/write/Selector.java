package dev.sluice.jdbc.internal.write;

import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.internal.database.Reading;
import dev.sluice.jdbc.internal.ledger.KeyPart;
import dev.sluice.jdbc.internal.ledger.Ledger;
import dev.sluice.jdbc.internal.ledger.Selection;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.limit.Limits;
import dev.sluice.result.Column;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.RowWriter;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds the rows of a caller's condition, by running it as a read of that caller's. Good for one use. */
final class Selector {
    /** What is kept of one row, unless a result may be larger. A huge value must not make its row undeletable. */
    private static final int ROW_BYTES = 64 << 10;

    private final Reading reading;
    private final Target target;
    private final TargetColumns columns;
    private final Limits limits;
    private final List<String> names;
    private final List<Map<String, @Nullable Object>> seen = new ArrayList<>();
    private final List<List<Object>> keys = new ArrayList<>();
    private List<Column> labels = List.of();

    Selector(Reading reading, Target target, TargetColumns columns) {
        this.reading = reading;
        this.target = target;
        this.columns = columns;
        this.limits = reading.session().call().scope().limits();
        this.names = target.visibleColumns();
    }

    static ToolException tooMany(Limits limits) {
        return new ToolException(
                ErrorCode.TOO_LARGE,
                "One change may touch at most " + limits.maxWriteRows() + " rows, and this has more. Narrow it.");
    }

    Selection select(String where) throws SQLException {
        String condition = Fragments.expression(where, target.engine().policy().syntax());
        String head = new Statements(target).select(names) + " WHERE (";
        try {
            labels = reading.select(head + condition + ")", limits.maxWriteRows() + 1L, this::keep);
        } catch (ToolException failure) {
            throw placedIn(where, head, failure);
        }
        RealRows.State state = new RealRows(reading.session(), target).read(keys);
        if (state.count() != keys.size()) {
            throw unaddressable();
        }
        List<List<KeyPart>> stored =
                keys.stream().map(key -> key.stream().map(KeyPart::of).toList()).toList();
        return new Selection(where, seen, target.key(), stored, state.digest());
    }

    /** Returns the selected rows' columns as a read gives them. */
    List<Column> labels() {
        return labels;
    }

    private List<Column> keep(List<Column> reported, Rows rows) throws SQLException {
        long bytes = 0;
        while (rows.next()) {
            if (seen.size() == limits.maxWriteRows()) {
                throw tooMany(limits);
            }
            keys.add(keyOf(rows.row()));
            Map<String, @Nullable Object> row = spelled(rows.row());
            bytes += Json.bytes(row).length;
            if (bytes > Ledger.LARGEST_CONTENT) {
                throw Ledger.tooLarge();
            }
            seen.add(row);
        }
        return reported;
    }

    private List<Object> keyOf(List<@Nullable Object> row) {
        List<@Nullable Object> read = new ArrayList<>();
        target.key().forEach(column -> read.add(row.get(names.indexOf(column))));
        return columns.keyOf(read).orElseThrow(this::unaddressable);
    }

    private Map<String, @Nullable Object> spelled(List<@Nullable Object> row) {
        RowWriter.Bounds bounds = new RowWriter.Bounds(1, false, Math.max(ROW_BYTES, limits.maxBytes()));
        RowWriter writer = new RowWriter(List.of(), List.of(), bounds, IntUnaryOperator.identity(), 0);
        writer.add(row);
        List<?> written =
                (List<?>) Objects.requireNonNull(writer.finish().data().get("rows"));
        Map<String, @Nullable Object> spelled = new LinkedHashMap<>();
        for (Object value : (List<?>) written.get(0)) {
            spelled.put(names.get(spelled.size()), value);
        }
        return spelled;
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
