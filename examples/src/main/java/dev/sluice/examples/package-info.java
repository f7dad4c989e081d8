/** Sluice inside someone else's program, one idea to a class. Run one with {@code examples/run NAME}. */
@NullMarked
package dev.sluice.examples;

import org.jspecify.annotations.NullMarked;
