package dev.sluice.jdbc.internal.relation;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/**
 * How policy is applied on one engine. It holds no state. A default that allows something is the cautious choice. One
 * that guards against a quirk assumes that the engine lacks it, so a new engine must be tried for each.
 */
public interface PolicyDialect {
    /** What {@link #textAndType} calls the type of a text that compares as a bare string would. */
    String UNTYPED_TEXT = "untyped";

    Syntax syntax();

    Relations relations(Session session);

    MaskSql masks();

    /**
     * Puts a SELECT behind a security barrier: the planner may neither merge it into the query around it, nor move that
     * query's conditions inside. A limit does that, as long as the planner keeps it.
     *
     * @param mostRows how many of its first rows are wanted, or {@link Long#MAX_VALUE} for all
     * @param columns how the values of each of its columns compare
     * @param around the caller's query
     */
    default String barrier(String select, long mostRows, List<Comparability> columns, Query around) {
        return select + " LIMIT " + mostRows;
    }

    /**
     * Returns, on an engine whose barriers cannot be trusted, what makes from a name and a SELECT the statement that
     * stores its rows under that name until the transaction ends.
     */
    default Optional<BinaryOperator<String>> copying() {
        return Optional.empty();
    }

    /** Tells whether a table whose rules only leave columns out of a query must be behind a barrier all the same. */
    default boolean needsBarrier(Query query, TableReference reference, Relation table) {
        return false;
    }

    /**
     * Tells whether a query may name a system column that records what was done to other tables. Every table is then
     * read through a subquery, which has no such column.
     */
    default boolean mayReadBookkeeping(Query query) {
        return false;
    }

    /**
     * Refuses what would reach through the subquery that stands in for a table.
     *
     * @param openColumns the names of the columns of those tables that the query reads directly
     * @throws dev.sluice.result.ToolException {@code unsupported_sql}
     */
    default void refuseWaysPastSubqueries(Query query, List<String> openColumns) {}

    /**
     * Returns, on an engine that takes some names for values where no column has them, FROM clauses in which each such
     * name is ambiguous. A rule or a view that compiles beneath them all has none that a caller's column could answer to.
     */
    default List<String> ambiguousSurroundings(Session session) throws SQLException {
        return List.of();
    }

    /** Returns the names that the engine takes for a value's fields or, failing that, for casts to a table's type. */
    default List<Name> fieldsOrCasts(Query query) {
        return List.of();
    }

    /** Tells whether an error's SQLSTATE is one of those that tell a missing schema from a missing thing in one. */
    default boolean tellsOfSchema(String state, Query query) {
        return false;
    }

    /** Tells whether a virtual column is computed only where it is used, and not for every row that is read. */
    default boolean computesColumnsLate() {
        return false;
    }

    /** Tells whether a scan may take a field out of a nested value, and cast it, before any filter is applied. */
    default boolean castsFieldsInScans() {
        return false;
    }

    /** Returns the name under which a subquery passes a column on. If it is another, the engine's repairs make up for it. */
    default String passedAs(String column) {
        return column;
    }

    /** Returns an entry of a WITH list, which the planner should treat as a subquery wherever it is used. */
    default String cte(String name, String columns, String select) {
        return name + " (" + columns + ") AS (" + select + ")";
    }

    /** Tells whether the engine lets a foreign key point only to columns that are unique. */
    default boolean keysPointToOneRow() {
        return false;
    }

    /** Returns how many entries one WITH list may have. */
    default int mostCtes() {
        return Integer.MAX_VALUE;
    }

    /** Tells whether the entries of a subquery's WITH list always see those of the lists around it. */
    default boolean nestsCtes() {
        return false;
    }

    /** Tells whether a subquery in FROM may name columns of the queries around its own, and is run for each of their rows. */
    default boolean correlatesSubqueries() {
        return false;
    }

    /**
     * Tells whether comparing a plain column with a literal gives no error, or one that no row is read for. By default
     * they must be so alike that the column is not cast, and the literal's cast cannot fail.
     */
    default boolean comparesSafely(Field column, Literal literal) {
        String type = Words.lower(column.type());
        return switch (column.family()) {
            case TEXT -> literal.quoted();
            case NUMBER ->
                literal.kind() == Literal.Kind.INTEGER
                        && (column.holds(Long.parseLong(literal.sql().replace("'", "")))
                                || (type.equals("double") && !literal.quoted()));
            case TIME ->
                type.equals("date")
                        ? literal.kind() == Literal.Kind.DATE
                        : literal.isTemporal()
                                && type.matches("timestamp(\\(\\d\\))?( with time zone)?")
                                && (type.endsWith("zone") || !literal.hasZone());
            default ->
                (type.equals("boolean") && literal.kind() == Literal.Kind.BOOLEAN)
                        || (type.equals("uuid") && literal.isUuid());
        };
    }

    /** Tells whether the values of two plain columns can be given one type, and be compared, with no error. */
    default boolean comparesSafely(Field one, Field other) {
        return one.family() == other.family()
                && (one.family() == Comparability.TEXT
                        || one.type().equalsIgnoreCase(other.type())
                        || (one.isInteger() && other.isInteger()));
    }

    /** Tells whether a full-text search of some columns cannot fail, and finds a row or not whatever other rows hold. */
    default boolean searchesSafely(List<Field> columns, Literal words, boolean booleanMode) {
        return false;
    }

    /** Returns a comparison as it is spelled inside a barrier, where the planner may try it on hidden rows. */
    default String inBarrier(ColumnComparison comparison) {
        return comparison.sql();
    }

    /** Returns likewise the condition that a column's value is among those of a SELECT. */
    default String inBarrier(Field column, String select) {
        return syntax().quoteName(column.name()) + " IN (" + select + ")";
    }

    /**
     * Tells whether the planner reads some row of a SELECT before it plans the rest, as one that a unique key singles
     * out. It would hold that row's values against any condition that it is shown.
     */
    default boolean readsRowInPlanning(Session session, String select) {
        return false;
    }

    /** Tells whether an index can serve a comparison that is spelled so. */
    default boolean mayUseIndex(ColumnComparison comparison) {
        return true;
    }

    /** Tells whether a column can hold nothing but valid JSON, so that reading a key of it cannot fail. */
    default boolean holdsParsedJson(Field column) {
        return false;
    }

    /**
     * Tells whether a predicate that stood on both sides of a barrier would shrink the planner's estimate twice. If not
     * it also stays where it was written, where MySQL needs it to see which columns a grouping frees.
     */
    default boolean estimatesThroughBarriers() {
        return false;
    }

    /** Returns a select list of two texts: the value of a constant expression, and the name of its type. */
    default Optional<String> textAndType(String expression) {
        return Optional.empty();
    }

    /** Tells whether rows must be sorted out of the order that an index, a join or a grouping may have given them. */
    default boolean sortsInsideBarriers() {
        return true;
    }

    /** Returns a key that any value can be sorted by, and under which no two that look different are equal. */
    default String sortKey(String column) {
        return "CAST(" + column + " AS VARCHAR)";
    }

    /** Returns the keys for a column. The text of a number may be rounded, and 1.0 equals 1.00, so that takes both. */
    default List<String> sortKeys(String column, Comparability family) {
        return family == Comparability.NUMBER ? List.of(column, sortKey(column)) : List.of(sortKey(column));
    }

    /**
     * Returns, if a sort could fail on the size of a row with these columns and keys, a value that keeps it from that when it is a
     * column of the rows and the last key.
     */
    default Optional<String> keyForWideRows(List<Field> columns, List<Field> keys) {
        return Optional.empty();
    }

    /** Returns SQL for an account's attribute, which is a string, a number or a boolean. */
    default String attribute(Object value) {
        return syntax().literal(value);
    }

    /** Says what is wrong with a rule that the engine would take, and read otherwise than its author meant. */
    default Optional<String> faultIn(AttributeUses rule) {
        return Optional.empty();
    }

    /** Tells whether the planner reads no row, so that the steps of a plan do not tell what a key would find. */
    default boolean plansWithoutReading() {
        return false;
    }

    /**
     * Tells whether the engine's own security keeps back rows of any table. A plan's figures could then count those,
     * even if it names none of their tables.
     */
    default boolean securesRows(Session session) throws SQLException {
        return false;
    }

    /**
     * Tells whether a query has something that the engine may cut short with no more than a warning, so that its answer
     * cannot be given unless the warnings are heeded.
     */
    default boolean mayCutValues(Query query) {
        return false;
    }

    /** Returns a plan's operation without any name of a table or index that the engine put into it. */
    default String planOperation(String operation) {
        return operation;
    }

    /**
     * Returns an index's name without any number by which the engine counted it among hidden ones, of its table or its
     * schema.
     */
    default String indexName(Index index, boolean showsEveryColumn) {
        return index.name();
    }

    /** Returns the one schema that a connection reaches unless told otherwise, where schemas are separate databases. */
    default Optional<String> ownDatabase(Catalog catalog) throws SQLException {
        return Optional.empty();
    }

    /** Returns how a transaction takes a role and settings, on an engine that has them. */
    default Optional<TransactionSettings> settings() {
        return Optional.empty();
    }
}
