/** The list of engines. What is particular to one lives in a package of its own. */
@NullMarked
package dev.sluice.jdbc.internal.engine;

import org.jspecify.annotations.NullMarked;
