package dev.sluice.stdio;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Spells any tool's result for a person: rows and lists of like objects as tables, and the rest as an outline. */
final class ResultText {
    private static final String INDENT = "  ";
    private static final Set<String> ROWS_FIELDS =
            Set.of("returned", "truncated", "truncated_by", "notes", "duration_ms", "columns", "rows");

    private final List<String> lines = new ArrayList<>();

    private ResultText() {}

    static List<String> lines(Map<?, ?> result) {
        ResultText text = new ResultText();
        if (result.get("error") instanceof Map<?, ?> error) {
            text.lines.add(error.get("code") + ": " + TextTable.cell(error.get("message")));
            text.value(error.get("details"), INDENT);
        } else {
            text.value(result, "");
        }
        return text.lines;
    }

    private void value(@Nullable Object value, String indent) {
        if (value instanceof Map<?, ?> object) {
            if (ROWS_FIELDS.containsAll(object.keySet())
                    && object.get("columns") instanceof List<?> columns
                    && object.get("rows") instanceof List<?> rows
                    && rows.stream().allMatch(row -> row instanceof List)) {
                rows(columns, rows, object.get("notes"), indent);
            } else {
                object.forEach((name, field) -> field(TextTable.cell(name), field, indent));
            }
        } else if (value instanceof List<?> items) {
            if (items.stream().allMatch(ResultText::isFlatObject)) {
                objects(items.stream().<Map<?, ?>>map(item -> (Map<?, ?>) item).toList(), indent);
            } else {
                items.forEach(item -> field("-", item, indent));
            }
        }
    }

    private void field(String name, @Nullable Object value, String indent) {
        String label = indent + (name.equals("-") ? name : name + ":");
        if (isNested(value)) {
            lines.add(label);
            value(value, indent + INDENT);
        } else {
            lines.add(label + " " + brief(value));
        }
    }

    private void rows(List<?> columns, List<?> rows, @Nullable Object notes, String indent) {
        List<String> header = columns.stream()
                .map(column -> String.valueOf(column instanceof Map<?, ?> named ? named.get("name") : column))
                .toList();
        table(header, rows.stream().<List<?>>map(row -> (List<?>) row).toList(), indent);
        lines.add(indent + "(" + rows.size() + (rows.size() == 1 ? " row)" : " rows)"));
        if (notes instanceof List<?> each) {
            each.forEach(note -> lines.add(indent + TextTable.cell(note)));
        }
    }

    private void objects(List<Map<?, ?>> objects, String indent) {
        List<String> header = objects.stream()
                .flatMap(object -> object.keySet().stream())
                .map(Objects::toString)
                .distinct()
                .toList();
        List<List<?>> rows = objects.stream()
                .<List<?>>map(object -> header.stream()
                        .map(name -> object.containsKey(name) ? brief(object.get(name)) : "")
                        .toList())
                .toList();
        table(header, rows, indent);
    }

    private void table(List<String> header, List<List<?>> rows, String indent) {
        TextTable.lines(header, rows).forEach(line -> lines.add(indent + line));
    }

    private static String brief(@Nullable Object value) {
        if (value instanceof List<?> items) {
            return items.isEmpty()
                    ? "none"
                    : String.join(", ", items.stream().map(TextTable::cell).toList());
        }
        return TextTable.cell(value);
    }

    private static boolean isFlatObject(@Nullable Object value) {
        return value instanceof Map<?, ?> object
                && !object.containsKey("children")
                && object.values().stream().noneMatch(field -> field instanceof Map);
    }

    private static boolean isNested(@Nullable Object value) {
        return value instanceof Map
                || (value instanceof List<?> items && items.stream().anyMatch(item -> item instanceof Map));
    }
}
