/** Saved queries, each a tool whose arguments can only ever be values. */
@NullMarked
package dev.sluice.jdbc.internal.saved;

import org.jspecify.annotations.NullMarked;
