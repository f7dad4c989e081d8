package dev.sluice.stdio;

import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.change.Change;
import dev.sluice.jdbc.change.ChangePreview;
import dev.sluice.jdbc.change.ChangeStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells changes for the person who decides on them. Their text is an assistant's, and may be meant to mislead. */
final class ChangeText {
    private static final String COMPUTED = "(database)";

    private ChangeText() {}

    static boolean needsAttention(Change change) {
        return change.status().isPending() || change.status() == ChangeStatus.APPLYING;
    }

    static List<String> list(List<Change> changes) {
        if (changes.isEmpty()) {
            return List.of("No changes.");
        }
        return TextTable.lines(
                List.of("id", "status", "account", "connection", "operation", "table", "rows", "expires"),
                changes.stream()
                        .map(change -> List.of(
                                change.id(),
                                change.status().id(),
                                change.account(),
                                change.connection(),
                                change.operation().id(),
                                change.table(),
                                change.affectedRows(),
                                time(change.expiresAt())))
                        .toList());
    }

    static List<String> show(Change change, ChangePreview preview) {
        List<String> facts = new ArrayList<>();
        facts.add("Change    " + change.id() + ": " + summary(change));
        facts.add("Status    " + change.status().id());
        facts.add("Proposed  " + time(change.proposedAt()) + " by " + change.account());
        change.decidedBy().ifPresent(operator -> facts.add("Decided   by " + operator));
        facts.add("Expires   " + time(change.expiresAt()));
        preview.condition().ifPresent(condition -> facts.add("Where     " + condition));
        if (change.operation() == WriteOperation.UPDATE) {
            facts.add("Alters    " + altered(preview));
        }
        facts.add("");
        return Stream.concat(facts.stream().map(Texts::printable), table(preview).stream())
                .toList();
    }

    static String summary(Change change) {
        return Texts.printable(change.operation().id() + " " + change.affectedRows()
                + (change.affectedRows() == 1 ? " row of " : " rows of ") + change.table() + " on "
                + change.connection());
    }

    static String time(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** Names the columns in which some row gets another value, since that is easy to miss in a wide table. */
    private static String altered(ChangePreview preview) {
        List<Map<String, @Nullable Object>> before = preview.before();
        List<Map<String, @Nullable Object>> after = preview.after();
        StringJoiner names = new StringJoiner(", ").setEmptyValue("nothing");
        for (String column : preview.columnNames()) {
            if (IntStream.range(0, after.size())
                    .filter(row -> after.get(row).containsKey(column))
                    .anyMatch(row -> !Objects.equals(
                            before.get(row).get(column), after.get(row).get(column)))) {
                names.add(column);
            }
        }
        return names.toString();
    }

    /** Puts each row's new values under its old ones. */
    private static List<String> table(ChangePreview preview) {
        List<String> columns = preview.columnNames();
        List<Map<String, @Nullable Object>> before = preview.before();
        List<Map<String, @Nullable Object>> after = preview.after();
        List<List<String>> rows = new ArrayList<>();
        IntStream.range(0, Math.max(before.size(), after.size())).forEach(row -> {
            if (!before.isEmpty()) {
                rows.add(line("before", columns, before.get(row)));
            }
            if (!after.isEmpty()) {
                rows.add(line("after", columns, after.get(row)));
            }
        });
        return TextTable.lines(Stream.concat(Stream.of(""), columns.stream()).toList(), rows);
    }

    private static List<String> line(String label, List<String> columns, Map<String, @Nullable Object> row) {
        return Stream.concat(
                        Stream.of(label),
                        columns.stream().map(column -> row.containsKey(column) ? cell(row.get(column)) : COMPUTED))
                .toList();
    }

    /** Quotes a string that could pass for null, for nothing, for two cells or for another string. */
    private static String cell(@Nullable Object value) {
        return value instanceof String text && text.matches("(?sU)|NULL|[\\s(\"].*|.*\\s|.*\\s\\s.*")
                ? '"' + text.replace("\"", "\"\"") + '"'
                : TextTable.cell(value);
    }
}
