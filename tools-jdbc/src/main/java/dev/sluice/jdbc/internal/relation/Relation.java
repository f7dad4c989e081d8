package dev.sluice.jdbc.internal.relation;

import dev.sluice.jdbc.internal.catalog.TableName;

/**
 * Something that a FROM clause can name.
 *
 * @param identity what tells it from an earlier holder of its name, or zero if the engine has no such thing
 */
public record Relation(TableName name, Kind kind, long identity) {
    /** Where a relation's rows come from. */
    public enum Kind {
        /** Its own. */
        STORED,
        /** Its own, which a parent shows too: a partition or a child table. */
        CHILD,
        /** Other relations': a view, a search index or the storage behind one. */
        DERIVED,
        /** The engine's bookkeeping, such as a catalog or a sequence, which no restricted account sees. */
        SYSTEM
    }
}
