package dev.sluice.jdbc.internal.policy.visibility;

/**
 * How reading a table could tell of what its rules keep back. In doubt each is true, which costs only time.
 *
 * @param mayFail whether the operator's own SQL could fail on some row, so that no caller may choose which it meets
 * @param mayRank whether anything but its visible columns and the order of storage could decide the order of its rows
 * @param mayRepeatKeys whether two rows could have one primary key, so that sorting by it would leave ties
 * @param mayPrune whether a plan's steps could tell which values have a partition, in a table that the account cannot ask
 */
public record Hazards(boolean mayFail, boolean mayRank, boolean mayRepeatKeys, boolean mayPrune) {}
