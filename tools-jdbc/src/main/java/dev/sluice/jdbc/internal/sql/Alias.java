package dev.sluice.jdbc.internal.sql;

import java.util.Optional;

/**
 * The name that a query gives to something in its FROM clause.
 *
 * @param columns the list that renames its columns, parentheses included
 */
public record Alias(Token name, Optional<Span> columns) {}
