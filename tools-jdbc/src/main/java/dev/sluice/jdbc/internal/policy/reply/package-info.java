/** Keeps rules, keys and hidden data out of what an engine says about a rewritten query: its errors and its plans. */
@NullMarked
package dev.sluice.jdbc.internal.policy.reply;

import org.jspecify.annotations.NullMarked;
