package dev.sluice.jdbc.internal.relation;

/** A habit of an engine that policy must allow for, or may rely on. */
public enum Quirk {
    /** Schemas are a server's separate databases, of which a connection reaches only its own unless told otherwise. */
    SCHEMAS_ARE_DATABASES,
    /** Names of columns differ by case. */
    EXACT_COLUMN_NAMES,
    /** Comparing values of any two {@link Family#isSafe() safe} families never fails on account of the values. */
    SAFE_COMPARISONS,
    /** Text that is compared with a number is read as far as it looks like one, and is otherwise zero. */
    LOOSE_NUMBERS,
    /** {@code ||} may mean {@code OR}. */
    PIPES_MEAN_OR,
    /** Every column of a fenced subquery is computed and stored, whether or not anything reads it. */
    STORES_FENCED_ROWS,
    /** A subquery in FROM may name columns of the queries around its own, and is then run for each of their rows. */
    CORRELATED_FENCES,
    /** The entries of a subquery's WITH list may not see those of the lists around it. */
    CLOSED_WITH_LISTS,
    /** A subquery's condition that has a subquery of its own may be lost when it is merged into an outer join. */
    LOSES_SEMI_JOINS,
    /** A row that the planner read and then rejected may show in a total's other columns, or in a window. */
    KEEPS_REJECTED_ROWS,
    /** A sort key {@code t.c} may be taken for a selected column of another item, if that is merged from a table t. */
    SORTS_BY_STORED_NAMES,
    /** Grouping by a primary key frees the table's other columns, but not through a subquery. */
    GROUPS_BY_STORED_KEY,
    /** Every entry of a recursive WITH list must list its columns, even one that does not recur. */
    RECURSION_LISTS_COLUMNS,
    /** The text that {@code MATCH} looks for may name any column of the search index, whichever it is applied to. */
    SEARCHES_NAME_COLUMNS,
    /** A stored table's column is labelled in the case that the query spells it in, and a subquery's is not. */
    LABELS_AS_TYPED,
    /** The planner reads rows that a key picks out, so the shape of a plan depends on their values. */
    READS_WHILE_PLANNING
}
