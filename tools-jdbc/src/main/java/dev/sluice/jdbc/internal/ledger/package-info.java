/** Keeps changes in the state store, from their proposal until a while after they expire. It reaches no source. */
@NullMarked
package dev.sluice.jdbc.internal.ledger;

import org.jspecify.annotations.NullMarked;
