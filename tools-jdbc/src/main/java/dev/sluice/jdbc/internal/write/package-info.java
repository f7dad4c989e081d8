/** Proposes changes and applies them: once, to the previewed rows alone, and within the account's policy. */
@NullMarked
package dev.sluice.jdbc.internal.write;

import org.jspecify.annotations.NullMarked;
