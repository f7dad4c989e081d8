/** Decides, from the live catalog, which tables, columns and rows exist for an account. Every tool asks here. */
@NullMarked
package dev.sluice.jdbc.internal.policy.visibility;

import org.jspecify.annotations.NullMarked;
