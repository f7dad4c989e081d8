package dev.sluice.jdbc.internal.policy.rule;

import dev.sluice.jdbc.internal.catalog.TableName;
import java.util.Optional;

/**
 * What a connection may read at all, on a server whose schemas are separate databases: its own, and those tables of
 * others that a {@code tables} key names with their database.
 *
 * @param database the connection's own, or nothing if it is confined to none
 */
public record Reach(Optional<String> database, Rules rules) {
    public boolean includes(String schema) {
        return isOwn(schema) || rules.listed().anyMatch(pattern -> pattern.namesSchema(schema));
    }

    public boolean includes(TableName table) {
        return isOwn(table.schema())
                || rules.listed()
                        .anyMatch(pattern -> pattern.namesSchema(table.schema()) && pattern.matches(table, ""));
    }

    private boolean isOwn(String schema) {
        return database.isEmpty() || database.get().equals(schema);
    }
}
