package dev.sluice.jdbc.internal.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index of a table.
 *
 * @param columns each key's column name, or the text of its expression
 * @param condition what a partial index holds
 */
public record Index(
        String name,
        List<String> columns,
        boolean unique,
        @Nullable String condition) {}
