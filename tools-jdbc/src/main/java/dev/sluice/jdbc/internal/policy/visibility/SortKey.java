package dev.sluice.jdbc.internal.policy.visibility;

/** A key of an ordering, with the words that follow it, each after a space. */
public record SortKey(ShownColumn column, String direction) {}
