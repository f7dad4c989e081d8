/** Decides whether SQL is one plain read that an account may run. What it cannot classify is refused. */
@NullMarked
package dev.sluice.jdbc.internal.guard;

import org.jspecify.annotations.NullMarked;
