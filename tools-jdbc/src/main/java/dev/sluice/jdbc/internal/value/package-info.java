/** Reads the rows of a result without changing a value. */
@NullMarked
package dev.sluice.jdbc.internal.value;

import org.jspecify.annotations.NullMarked;
