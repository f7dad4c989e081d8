package dev.sluice.jdbc.internal.write;

import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.value.ColumnType;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns of a target that a change can name or be keyed by. A hidden one answers as one that does not exist. */
final class TargetColumns {
    private final Target target;
    private final Set<String> visible;
    private final Map<String, TargetColumn> byName = new LinkedHashMap<>();

    TargetColumns(Target target, Session session) throws SQLException {
        this.target = target;
        this.visible = Set.copyOf(target.visibleColumns());
        List<TableColumn> columns = target.real().columns().stream()
                .filter(column ->
                        visible.contains(column.name()) || target.key().contains(column.name()))
                .toList();
        List<String> names = columns.stream().map(TableColumn::name).toList();
        List<ColumnType> types = session.select(new Statements(target).selectNothing(names), 1, TargetColumns::types);
        for (int i = 0; i < columns.size(); i++) {
            byName.put(
                    names.get(i),
                    new TargetColumn(
                            target.dialect(), columns.get(i), types.get(i).kind()));
        }
    }

    private static List<ColumnType> types(Rows rows) throws SQLException {
        rows.skipAll();
        return rows.types();
    }

    TargetColumn get(String name) {
        return Objects.requireNonNull(byName.get(name));
    }

    /**
     * Returns a caller's values under their columns' exact names.
     *
     * @throws ToolException if one cannot be written
     */
    Map<String, @Nullable Object> named(Map<String, @Nullable Object> given) {
        Map<String, @Nullable Object> named = new LinkedHashMap<>();
        given.forEach((name, value) -> {
            TargetColumn column = writable(name);
            if (named.containsKey(column.name())) {
                throw invalid("The column " + Texts.quote(column.name()) + " is given twice. Keep one.");
            }
            column.parameterOfGiven(value);
            named.put(column.name(), value);
        });
        return named;
    }

    /**
     * Returns the parameters for a caller's values, by column.
     *
     * @throws ToolException if one cannot be written
     */
    Map<String, @Nullable Object> parameters(Map<String, @Nullable Object> given) {
        Map<String, @Nullable Object> parameters = named(given);
        parameters.replaceAll((name, value) -> get(name).parameterOfGiven(value));
        return parameters;
    }

    /** Returns the parameters that find a row, from the values read of its key; or nothing if one is null. */
    Optional<List<Object>> keyOf(List<@Nullable Object> read) {
        List<Object> key = new ArrayList<>();
        for (Object value : read) {
            if (value == null) {
                return Optional.empty();
            }
            key.add(get(target.key().get(key.size())).parameterOfRead(value));
        }
        return Optional.of(key);
    }

    private TargetColumn writable(String given) {
        TargetColumn column = get(visible.contains(given) ? given : inAnotherCase(given));
        if (target.operation() == WriteOperation.UPDATE && target.masked().contains(column.name())) {
            throw target.refusal("the column " + Texts.quote(column.name()) + " is masked. Leave it out");
        }
        if (column.real().generated()) {
            throw invalid("The database computes the column " + Texts.quote(column.name()) + ". Leave it out.");
        }
        return column;
    }

    private String inAnotherCase(String given) {
        List<String> matches = visible.stream().filter(given::equalsIgnoreCase).toList();
        if (matches.size() == 1) {
            return matches.get(0);
        }
        ToolException unknown = invalid("The table " + Texts.quote(target.label()) + " has no column "
                + Texts.quote(given) + ". See describe_table.");
        List<String> near = Texts.nearest(given, target.visibleColumns());
        throw near.isEmpty() ? unknown : unknown.with("did_you_mean", near);
    }

    private static ToolException invalid(String message) {
        return new ToolException(ErrorCode.INVALID_ARGUMENT, message);
    }
}
