/** The read tools, a class for each. */
@NullMarked
package dev.sluice.jdbc.internal.tool;

import org.jspecify.annotations.NullMarked;
