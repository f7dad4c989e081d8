package dev.sluice.jdbc.internal.dialect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a query plan, in the same shape for every engine.
 *
 * @param table as the engine names it, which may be an alias
 * @param detail conditions and keys in the engine's words, which may quote any part of the SQL that ran
 */
public record PlanNode(
        String operation,
        @Nullable String table,
        @Nullable String index,
        @Nullable Double estimatedRows,
        @Nullable Double cost,
        @Nullable Double actualRows,
        @Nullable Double actualMs,
        @Nullable Double loops,
        @Nullable String detail,
        List<PlanNode> children) {

    /** Returns the cost of this step and all below it. One without a figure of its own costs what its children do. */
    public double totalCost() {
        return cost != null
                ? cost
                : children.stream().mapToDouble(PlanNode::totalCost).sum();
    }

    /** Returns the steps with their tables and indexes, and with no figure and no detail. */
    public PlanNode shape() {
        List<PlanNode> shapes = children.stream().map(PlanNode::shape).toList();
        return new PlanNode(operation, table, index, null, null, null, null, null, null, shapes);
    }

    /** Returns a step of which nothing is known but what it does. */
    public static PlanNode of(String operation, List<PlanNode> children) {
        return new PlanNode(operation, null, null, null, null, null, null, null, null, children);
    }
}
