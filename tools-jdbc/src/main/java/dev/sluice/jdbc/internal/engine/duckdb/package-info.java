/** What is particular to DuckDB. */
@NullMarked
package dev.sluice.jdbc.internal.engine.duckdb;

import org.jspecify.annotations.NullMarked;
