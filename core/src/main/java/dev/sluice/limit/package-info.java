/** The bounds on one call and the budgets of one account. */
@NullMarked
package dev.sluice.limit;

import org.jspecify.annotations.NullMarked;
