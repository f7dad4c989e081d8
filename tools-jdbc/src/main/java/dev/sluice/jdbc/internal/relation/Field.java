package dev.sluice.jdbc.internal.relation;

import org.jspecify.annotations.Nullable;

/**
 * A column, as far as policy cares.
 *
 * @param type equal for two columns only if they compare alike, so with their collation where that is not the default
 * @param key whether it is part of the primary key
 * @param listed whether {@code SELECT *} shows it
 * @param computedFrom text that holds the name of every column that it is computed from, or exactly the name of the
 *     one that it is another name for; null if it is stored as given
 */
public record Field(
        String name,
        String type,
        Family family,
        boolean key,
        boolean listed,
        @Nullable String computedFrom) {}
