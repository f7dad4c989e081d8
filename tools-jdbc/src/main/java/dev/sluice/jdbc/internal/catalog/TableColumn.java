package dev.sluice.jdbc.internal.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param type the engine's own spelling, with its length or precision
 * @param defaultValue the SQL of its default
 * @param values the labels of an enum, or none
 * @param generated whether it is computed from other columns
 */
public record TableColumn(
        String name,
        String type,
        boolean nullable,
        @Nullable String defaultValue,
        @Nullable String comment,
        List<String> values,
        boolean generated) {}
