package dev.sluice.jdbc.internal.sql;

/**
 * A name followed by parentheses. Syntax that looks the same, such as {@code coalesce(a, b)} or {@code varchar(9)},
 * is among these, unless its word is reserved.
 *
 * @param arguments how many stand between the parentheses
 * @param inFrom whether it stands where a table could
 */
public record FunctionCall(Name name, int arguments, boolean inFrom) {}
