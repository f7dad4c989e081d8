package dev.sluice.jdbc.internal.catalog;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Gathers catalog rows that describe one key or index, a column a row. */
public final class Grouping {
    private Grouping() {}

    /** One column of a foreign key, whose {@code id} is unique within its table. */
    public record KeyPart(String id, TableName table, String column, TableName target, String targetColumn) {}

    /** Returns the keys whose parts these are, in order. */
    public static List<ForeignKey> foreignKeys(List<KeyPart> parts) {
        return groups(parts, part -> List.of(part.table(), part.id())).stream()
                .map(key -> new ForeignKey(
                        key.get(0).table(),
                        key.stream().map(KeyPart::column).toList(),
                        key.get(0).target(),
                        key.stream().map(KeyPart::targetColumn).toList()))
                .toList();
    }

    /** Joins indexes of one column each into those of the same name, in order. */
    public static List<Index> indexes(List<Index> parts) {
        return groups(parts, Index::name).stream()
                .map(index -> new Index(
                        index.get(0).name(),
                        index.stream().flatMap(part -> part.columns().stream()).toList(),
                        index.get(0).unique(),
                        index.get(0).condition()))
                .toList();
    }

    /** Returns the targets of each table, from pairs of a table and a target. */
    public static Map<TableName, List<TableName>> references(List<Map.Entry<TableName, TableName>> pairs) {
        return pairs.stream()
                .distinct()
                .sorted(Map.Entry.comparingByValue())
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    private static <T> Collection<List<T>> groups(List<T> parts, Function<T, Object> key) {
        return parts.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}
