/** The operator's side of writes: the changes that accounts have proposed, and the decisions on them. */
@NullMarked
package dev.sluice.jdbc.change;

import org.jspecify.annotations.NullMarked;
