package dev.sluice.jdbc.internal.relation;

import dev.sluice.jdbc.internal.catalog.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Gathers a catalog's rows by the table that each is about. */
public final class Grouping {
    private Grouping() {}

    /** Returns the values of each table, in the order given. */
    public static <T> Map<TableName, List<T>> of(List<Map.Entry<TableName, T>> rows) {
        return rows.stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }
}
