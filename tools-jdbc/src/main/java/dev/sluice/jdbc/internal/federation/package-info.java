/** Joins the results of several connections. Each source is an ordinary guarded read, copied into a DuckDB instance that lasts for one call. */
@NullMarked
package dev.sluice.jdbc.internal.federation;

import org.jspecify.annotations.NullMarked;
