/** The audit file: JSON lines, each sealed with a hash that covers the line before. Not for users. */
@NullMarked
package dev.sluice.internal.trail;

import org.jspecify.annotations.NullMarked;
