package dev.sluice.jdbc.internal.sql;

/**
 * One entry of a WITH list.
 *
 * @param body its query, parentheses included
 */
public record CommonTable(Token name, Span body) {}
