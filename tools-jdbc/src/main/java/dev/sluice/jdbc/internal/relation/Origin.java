package dev.sluice.jdbc.internal.relation;

import dev.sluice.jdbc.internal.catalog.TableName;
import java.util.List;
import java.util.Optional;

/**
 * What a derived relation reads.
 *
 * @param query the SELECT that defines it, if there is one; its tables and calls are then judged like a caller's
 * @param tables those that the engine itself records
 */
public record Origin(Optional<String> query, List<TableName> tables) {
    public static Origin ofQuery(String query) {
        return new Origin(Optional.of(query), List.of());
    }

    public static Origin ofTables(List<TableName> tables) {
        return new Origin(Optional.empty(), tables);
    }
}
