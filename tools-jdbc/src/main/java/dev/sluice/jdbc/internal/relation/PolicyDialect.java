package dev.sluice.jdbc.internal.relation;

import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Syntax;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** How policy is applied on one engine. It holds no state. */
public interface PolicyDialect {
    Syntax syntax();

    /** Returns the ways in which this engine departs from the most cautious assumptions. */
    Set<Quirk> quirks();

    Relations relations(Session session);

    MaskSql masks();

    /**
     * Returns the clause that ends a subquery so that the planner neither merges it into the query around it nor moves
     * that query's conditions inside. Without one, a caller's condition could fail on a filtered-out row and quote it.
     */
    String fence();

    /** Returns what puts a SELECT behind a fence that is fit to stand in a caller's query. */
    default UnaryOperator<String> fencing(Query query) {
        return select -> select + " " + fence();
    }

    /** Returns the words after {@code name AS} that keep a WITH entry from being computed ahead, if any are needed. */
    default String inlineHint() {
        return "";
    }

    /**
     * Returns the functions, in lower case, that raise no error whatever values they are given. A condition made of
     * these needs no fence, so when in doubt leave one out.
     */
    default Set<String> totalFunctions() {
        return Set.of();
    }

    /** Returns SQL for an account's attribute, which is a string, a number or a boolean. */
    default String attribute(Object value) {
        return syntax().literal(value);
    }

    /** Returns a plan's operation without any name of a table or index that the engine put into it. */
    default String planOperation(String operation) {
        return operation;
    }

    /** Returns how a transaction takes a role and settings, on an engine that has them. */
    default Optional<TransactionSettings> settings() {
        return Optional.empty();
    }

    default boolean has(Quirk quirk) {
        return quirks().contains(quirk);
    }
}
