package dev.sluice.jdbc.internal.policy.query;

import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.Field;

/** The table's column that a name in a query stands for. */
public record BoundColumn(TableUse table, ShownColumn column) {
    public boolean isPlain() {
        return table.isPlain(column);
    }

    /** Returns the column as a barrier must take it, which is without its index if that is unsafe. */
    public Field inBarrier() {
        Field field = column.field();
        return table.hazards().pinned().contains(field) ? field.withWholeInIndex(false) : field;
    }

    /** Tells whether two columns compare the same way whichever stands first, and with no cast that could fail. */
    public boolean comparesLike(BoundColumn other) {
        Field mine = column.field();
        Field theirs = other.column.field();
        boolean alike = mine.family() == theirs.family() && mine.type().equals(theirs.type());
        return isPlain() && other.isPlain() && (alike || (mine.isInteger() && theirs.isInteger()));
    }
}
