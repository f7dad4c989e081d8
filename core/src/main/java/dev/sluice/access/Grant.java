package dev.sluice.access;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a role may do on one connection: read under a policy and, in {@link AccessMode#READ_WRITE read-write} mode,
 * change the tables named here. Immutable.
 */
public final class Grant {
    private final Policy policy;
    private final Map<String, Set<WriteOperation>> writes;
    private final boolean needsApproval;
    private final boolean allowsSideEffects;

    private Grant(
            Policy policy, Map<String, Set<WriteOperation>> writes, boolean needsApproval, boolean allowsSideEffects) {
        this.policy = policy;
        this.writes = writes;
        this.needsApproval = needsApproval;
        this.allowsSideEffects = allowsSideEffects;
    }

    /** Returns a grant to read, and no more. */
    public static Grant of(Policy policy) {
        return new Grant(policy, Map.of(), true, false);
    }

    /** Adds operations on a table, which is named as in a {@link Policy}. */
    public Grant write(String table, WriteOperation... operations) {
        Policy.checkTables(table);
        if (operations.length == 0) {
            throw new IllegalArgumentException("A write grant needs at least one of insert, update and delete");
        }
        Set<WriteOperation> allowed = EnumSet.copyOf(List.of(operations));
        allowed.addAll(writes.getOrDefault(table, Set.of()));
        return new Grant(policy, Copies.plus(writes, table, Set.copyOf(allowed)), needsApproval, allowsSideEffects);
    }

    /** Lets the account apply its own changes at once, so that nobody outside the conversation sees them first. */
    public Grant withoutApproval() {
        return new Grant(policy, writes, false, allowsSideEffects);
    }

    /** Allows changes that cascade or fire triggers, and so may reach tables that the grant does not name. */
    public Grant withSideEffects() {
        return new Grant(policy, writes, needsApproval, true);
    }

    public Policy policy() {
        return policy;
    }

    /** Returns the operations allowed, by table pattern. */
    public Map<String, Set<WriteOperation>> writes() {
        return writes;
    }

    public boolean needsApproval() {
        return needsApproval;
    }

    public boolean allowsSideEffects() {
        return allowsSideEffects;
    }
}
