package dev.sluice.jdbc.internal.catalog;

import java.util.List;

/** Columns of one table that point to columns of another, pair by pair. */
public record ForeignKey(TableName table, List<String> columns, TableName target, List<String> targetColumns) {}
