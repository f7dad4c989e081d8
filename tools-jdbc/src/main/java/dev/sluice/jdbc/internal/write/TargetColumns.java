package dev.sluice.jdbc.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Json;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.value.ColumnType;
import dev.sluice.jdbc.internal.value.Spelled;
import dev.sluice.jdbc.internal.value.ValueKind;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns of a target that a change can name or must look at. A caller who names a hidden one is told that it does not exist. */
final class TargetColumns {
    private static final int LONGEST_QUOTED = 300;

    private final WriteTarget target;
    private final Set<String> visible;
    private final Map<String, Object> fills;
    private final Map<String, TargetColumn> byName = new LinkedHashMap<>();

    TargetColumns(WriteTarget target) throws SQLException {
        this.target = target;
        this.visible = Set.copyOf(target.visibleColumns());
        this.fills = target.fills();
        Set<String> needed = new HashSet<>(visible);
        needed.addAll(target.key());
        needed.addAll(fills.keySet());
        target.real().foreignKeys().forEach(key -> needed.addAll(key.columns()));
        target.view().keysThatShowRows(target.real().name()).forEach(key -> needed.addAll(key.columns()));
        List<TableColumn> columns = target.real().columns().stream()
                .filter(column -> needed.contains(column.name()))
                .toList();
        String nothing = target.sql()
                .selectNothing(columns.stream().map(TableColumn::name).toList());
        List<ColumnType> types = target.session().select(nothing, 1, TargetColumns::types);
        for (int i = 0; i < columns.size(); i++) {
            byName.put(
                    columns.get(i).name(),
                    TargetColumn.of(target, columns.get(i), types.get(i).kind()));
        }
    }

    private static List<ColumnType> types(Rows rows) throws SQLException {
        rows.skipAll();
        return rows.types();
    }

    TargetColumn get(String name) {
        return requireNonNull(byName.get(name));
    }

    /** Returns the columns that the grant sets. */
    Set<String> filled() {
        return fills.keySet();
    }

    /**
     * Returns a caller's values, and those that the grant sets, as they will be stored and under exact names.
     *
     * @throws ToolException if one cannot be written
     */
    Map<String, @Nullable Object> accept(Map<String, @Nullable Object> given) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        given.forEach((name, value) -> {
            TargetColumn column = writable(name);
            if (values.containsKey(column.name())) {
                throw invalid("The column " + Texts.quote(column.name()) + " is given twice. Keep one.");
            }
            values.put(column.name(), value == null ? null : column.accept(value));
        });
        fills.forEach((name, value) -> values.put(name, fill(get(name), value)));
        return values;
    }

    private Object fill(TargetColumn column, Object value) {
        try {
            return column.accept(column.type().kind() == ValueKind.TEXT ? value.toString() : value);
        } catch (ToolException unfit) {
            throw target.brokenGrant("the value of its fill does not fit. " + unfit.getMessage());
        }
    }

    /**
     * Asks the engine what it would store for the visible values whose type alone does not tell. A string takes the
     * engine's spelling, which may be padded.
     *
     * @throws ToolException {@code invalid_argument} if it would store another value, or none
     */
    void rehearse(List<Map<String, @Nullable Object>> rows) throws SQLException {
        for (String name : target.visibleColumns()) {
            TargetColumn column = get(name);
            List<Map<String, @Nullable Object>> having =
                    rows.stream().filter(row -> row.get(name) != null).toList();
            List<Object> meant =
                    having.stream().map(row -> requireNonNull(row.get(name))).toList();
            List<Object> stored = meant.isEmpty() ? meant : rehearsed(column, meant);
            for (int i = 0; i < meant.size(); i++) {
                if (!column.isSame(meant.get(i), stored.get(i))) {
                    String spelled = new String(Json.bytes(Spelled.whole(stored.get(i))), UTF_8);
                    throw column.invalid("spelled as results spell it, and the database would store "
                            + Texts.clip(spelled, LONGEST_QUOTED) + ". Give that, if it is what you mean");
                } else if (meant.get(i) instanceof String && stored.get(i) instanceof String padded) {
                    having.get(i).put(name, padded);
                }
            }
        }
    }

    private List<Object> rehearsed(TargetColumn column, List<Object> values) throws SQLException {
        // A domain's check may read a hidden table, and proposals could then try guess after guess.
        if (target.restricted() && target.dialect().checksByType(column.real())) {
            return values;
        }
        try {
            return target.dialect()
                    .rehearse(target.session(), target.real().name(), column.real(), column.type(), values);
        } catch (IllegalArgumentException wrong) {
            throw column.invalid(String.valueOf(wrong.getMessage()));
        } catch (SQLException failure) {
            if (target.dialect().violation(failure) == WriteDialect.Violation.OTHER) {
                // The reader's login may lack what the writer's has. Reading the row back will tell.
                return values;
            }
            String words = Texts.clip(target.engine().explain(failure).message(), LONGEST_QUOTED);
            throw column.invalid("valid for its type" + (target.restricted() ? "" : " (" + words + ")"));
        }
    }

    /** Returns the columns that the caller sets in any of these accepted rows. */
    Set<String> givenIn(List<Map<String, @Nullable Object>> rows) {
        Set<String> given = new LinkedHashSet<>();
        rows.forEach(row -> given.addAll(row.keySet()));
        given.removeAll(fills.keySet());
        return given;
    }

    /** Returns the values that a preview may show: the caller's, and the grant's where the account can read them. */
    Map<String, @Nullable Object> previewed(Map<String, @Nullable Object> values) {
        Map<String, @Nullable Object> previewed = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            if (!fills.containsKey(name) || target.showsPlainly(name)) {
                previewed.put(name, value == null ? null : get(name).previewed(value));
            }
        });
        return previewed;
    }

    /** Returns the parameters for accepted values, by column. */
    Map<String, @Nullable Object> parameters(Map<String, @Nullable Object> values) {
        Map<String, @Nullable Object> parameters = new LinkedHashMap<>(values);
        parameters.replaceAll((name, value) -> value == null ? null : get(name).parameter(value));
        return parameters;
    }

    /** Returns the parameters for some columns of a row; or nothing if one is null or absent. */
    Optional<List<Object>> tuple(List<String> names, Map<String, @Nullable Object> row) {
        List<Object> parameters = new ArrayList<>();
        for (String name : names) {
            Object value = row.get(name);
            if (value == null) {
                return Optional.empty();
            }
            parameters.add(get(name).parameter(value));
        }
        return Optional.of(parameters);
    }

    private TargetColumn writable(String given) {
        TargetColumn column = get(visible.contains(given) ? given : inAnotherCase(given));
        String name = Texts.quote(column.name());
        if (fills.containsKey(column.name())) {
            throw target.refusal("the column " + name + " is set from the account. Leave it out");
        } else if (!target.grantsColumn(column.name())) {
            throw target.refusal("the grant does not include the column " + name)
                    .with("column", column.name());
        } else if (target.operation() == WriteOperation.UPDATE && target.masks().containsKey(column.name())) {
            throw target.refusal("the column " + name + " is masked. Leave it out");
        } else if (column.real().generated()) {
            throw invalid("The database computes the column " + name + ". Leave it out.");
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
