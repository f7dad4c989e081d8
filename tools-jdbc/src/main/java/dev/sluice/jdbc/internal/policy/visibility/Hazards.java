package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.relation.Field;
import java.util.List;

/**
 * How reading a table could tell of what its rules keep back. In doubt each is true, which costs only time.
 *
 * @param mayFail whether the operator's own SQL could fail on some row, so that no caller may choose which it meets
 * @param mayRank whether anything but its visible columns and the order of storage could decide the order of its rows
 * @param mayRepeatKeys whether two rows could have one primary key, so that sorting by it would leave ties
 * @param mayPrune whether a plan's steps could tell which values have a partition, in a table that the account cannot ask
 * @param ruleColumns those of its columns that a filter or a mask's expression may read, which a sort would carry along
 * @param pinned those that the planner may compare with a hidden row's value as it plans, so that no index may serve
 */
public record Hazards(
        boolean mayFail,
        boolean mayRank,
        boolean mayRepeatKeys,
        boolean mayPrune,
        List<Field> ruleColumns,
        List<Field> pinned) {}
