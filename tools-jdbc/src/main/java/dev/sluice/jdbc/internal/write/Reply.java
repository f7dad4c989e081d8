package dev.sluice.jdbc.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.change.ChangeStatus;
import dev.sluice.jdbc.internal.ledger.ChangeContent;
import dev.sluice.jdbc.internal.ledger.ChangeRecord;
import dev.sluice.result.Column;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.JsonText;
import dev.sluice.result.RowWriter;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A change as its account is told of it. The preview gives way to every limit, so that the outcome is never lost. */
final class Reply {
    static final Schema SCHEMA = Schema.object()
            .required("change_id", Schema.string())
            .required("status", Schema.string().among(List.of("awaiting_approval", "ready", "applied")))
            .required("operation", Schema.string())
            .required("table", Schema.string())
            .required("affected_rows", Schema.integer())
            .optional("notes", Schema.arrayOf(Schema.string()))
            .required(
                    "preview", Schema.object().required("before", Schema.rows()).required("after", Schema.rows()));

    private static final String MASK = "***";
    private static final String REPEATED = "It was applied earlier. This call wrote nothing.";
    private static final String UNEVEN = "Where a row omits a column, null stands for its default.";

    private final Call call;
    private final ChangeRecord change;

    /** @throws ToolException {@code too_large} if not even a reply without rows would fit */
    Reply(Call call, ChangeRecord change) {
        this.call = call;
        this.change = change;
        if (room(List.of(UNEVEN)) < 0) {
            throw new ToolException(
                    ErrorCode.TOO_LARGE, "No reply about this change fits in max_bytes. An operator must raise it.");
        }
    }

    /** Returns the change with its preview, less whatever the rules of this moment keep from the account. */
    ToolResult with(ChangeStatus status, ChangeContent content, Target target) {
        List<Column> columns = content.columns().stream()
                .filter(column -> target.visibleColumns().contains(column.name()))
                .toList();
        // A value that was masked when it was read can stay as it is. One that was given never was.
        Predicate<String> bare = column -> target.masked().contains(column)
                && (content.selection() == null || !content.masked().contains(column));
        Side before = new Side(columns, content.before(), bare);
        Side after = new Side(columns, content.after(), bare);
        List<String> notes = after.isUneven() ? List.of(UNEVEN) : List.of();
        int share = room(notes) / (before.rows.isEmpty() || after.rows.isEmpty() ? 1 : 2)
                + Json.bytes(withoutRows("budget")).length;
        return result(status, notes, before.within(share), after.within(share));
    }

    /** Returns the answer to a repeated application. It has no rows, since the rules were not looked at. */
    ToolResult repeated() {
        Object none = withoutRows(change.affectedRows() == 0 ? null : "rows");
        return result(ChangeStatus.APPLIED, List.of(REPEATED), none, none);
    }

    private int room(List<String> notes) {
        Object none = withoutRows("budget");
        return call.scope().limits().maxBytes()
                - result(ChangeStatus.AWAITING_APPROVAL, notes, none, none).size();
    }

    private ToolResult result(ChangeStatus status, List<String> notes, Object before, Object after) {
        Map<String, Object> preview = new LinkedHashMap<>();
        preview.put("before", before);
        preview.put("after", after);
        Map<String, Object> result = new LinkedHashMap<>();
        result.put("change_id", change.id());
        result.put("status", status.id());
        result.put("operation", change.operation().id());
        result.put("table", change.table());
        result.put("affected_rows", change.affectedRows());
        if (!notes.isEmpty()) {
            result.put("notes", notes);
        }
        result.put("preview", preview);
        return ToolResult.of(result);
    }

    private static Map<String, Object> withoutRows(@Nullable String truncatedBy) {
        Map<String, Object> rows = new LinkedHashMap<>();
        rows.put("returned", 0);
        rows.put("truncated", truncatedBy != null);
        if (truncatedBy != null) {
            rows.put("truncated_by", truncatedBy);
        }
        rows.put("duration_ms", 0);
        rows.put("columns", List.of());
        rows.put("rows", List.of());
        return rows;
    }

    /** The rows before, or the rows after. */
    private final class Side {
        private final List<Column> columns;
        private final List<Map<String, @Nullable Object>> rows;
        private final Predicate<String> needsMask;

        Side(List<Column> shown, List<Map<String, @Nullable Object>> rows, Predicate<String> needsMask) {
            this.columns = shown.stream()
                    .filter(column -> rows.stream().anyMatch(row -> row.containsKey(column.name())))
                    .toList();
            this.rows = rows;
            this.needsMask = needsMask;
        }

        boolean isUneven() {
            return rows.stream().anyMatch(row -> row.size() < columns.size());
        }

        Object within(int bytes) {
            if (rows.isEmpty()) {
                return withoutRows(null);
            }
            try {
                RowWriter writer = call.rows(columns, call.scope().limits().maxRows(), bytes);
                for (Map<String, @Nullable Object> row : rows) {
                    if (!writer.add(cells(row))) {
                        break;
                    }
                }
                return new RawValue(writer.finish().json());
            } catch (ToolException limit) {
                return withoutRows(limit.code() == ErrorCode.TOO_LARGE ? "bytes" : "budget");
            }
        }

        private List<@Nullable Object> cells(Map<String, @Nullable Object> row) {
            List<@Nullable Object> cells = new ArrayList<>();
            for (Column column : columns) {
                Object value = row.get(column.name());
                cells.add(value == null ? null : cell(column, value));
            }
            return cells;
        }

        /** The values are spelled already, and a writer would turn their fractions into strings. */
        private Object cell(Column column, Object value) {
            if (needsMask.test(column.name())) {
                return MASK;
            }
            return value instanceof String ? value : new JsonText(new String(Json.bytes(value), UTF_8));
        }
    }
}
