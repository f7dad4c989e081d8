package dev.sluice.jdbc.internal.sql;

/**
 * The head of a WITH list.
 *
 * @param keywords {@code WITH} or {@code WITH RECURSIVE}; the first entry follows
 */
public record WithClause(Span keywords, boolean recursive) {}
