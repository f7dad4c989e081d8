/** Splits SQL as each engine does, and finds its tables, calls and clauses. All other syntax is left to the engine. */
@NullMarked
package dev.sluice.jdbc.internal.sql;

import org.jspecify.annotations.NullMarked;
