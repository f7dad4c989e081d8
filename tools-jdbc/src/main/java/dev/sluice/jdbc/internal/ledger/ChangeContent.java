package dev.sluice.jdbc.internal.ledger;

import dev.sluice.jdbc.change.ChangePreview;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.result.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a change would do, which never alters once it is proposed. It holds values and names, and no SQL that is ever
 * run. Its components are a stored format.
 *
 * @param columns those that the account saw
 * @param masked those that it saw through a mask
 * @param computed those that the engine gives a new value in an update
 * @param values as the caller gave them: each row of an insert, the one assignment of an update, or none
 * @param selection the rows of an update or a delete
 */
public record ChangeContent(
        TableName table,
        List<Column> columns,
        Set<String> masked,
        Set<String> computed,
        List<Map<String, @Nullable Object>> values,
        @Nullable Selection selection)
        implements ChangePreview {

    @Override
    public Optional<String> condition() {
        return Optional.ofNullable(selection).map(Selection::where);
    }

    @Override
    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    @Override
    public List<Map<String, @Nullable Object>> before() {
        return selection == null ? List.of() : selection.seen();
    }

    @Override
    public List<Map<String, @Nullable Object>> after() {
        return selection == null || values.isEmpty()
                ? values
                : before().stream().map(this::updated).toList();
    }

    private Map<String, @Nullable Object> updated(Map<String, @Nullable Object> row) {
        Map<String, @Nullable Object> updated = new LinkedHashMap<>(row);
        updated.keySet().removeAll(computed);
        updated.putAll(values.get(0));
        return updated;
    }

    @Override
    public String toString() {
        return "ChangeContent[" + table + "]";
    }
}
