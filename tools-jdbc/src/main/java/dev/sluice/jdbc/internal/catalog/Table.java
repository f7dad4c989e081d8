package dev.sluice.jdbc.internal.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or view in full.
 *
 * @param columns in the table's own order
 * @param primaryKey its columns in the key's order, or none
 * @param referencedBy the foreign keys that point here
 */
public record Table(
        TableName name,
        TableKind kind,
        @Nullable String comment,
        List<TableColumn> columns,
        List<String> primaryKey,
        List<ForeignKey> foreignKeys,
        List<ForeignKey> referencedBy,
        List<Index> indexes) {}
