package dev.sluice.jdbc.internal.catalog;

import org.jspecify.annotations.Nullable;

/** A column in a search. */
public record ColumnSummary(
        TableName table, String name, @Nullable String comment) {}
