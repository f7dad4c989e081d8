/** Puts what an account may see in place of each ruled table, and leaves the rest of the caller's text as it is. */
@NullMarked
package dev.sluice.jdbc.internal.policy.rewrite;

import org.jspecify.annotations.NullMarked;
