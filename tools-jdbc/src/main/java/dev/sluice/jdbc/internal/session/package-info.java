/** One read-only transaction, as it is lent to a call: its statements, their cancellation and its end. */
@NullMarked
package dev.sluice.jdbc.internal.session;

import org.jspecify.annotations.NullMarked;
