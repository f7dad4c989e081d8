/** What outlives a call: daily budgets, pending changes and the owners of conversations. */
@NullMarked
package dev.sluice.state;

import org.jspecify.annotations.NullMarked;
