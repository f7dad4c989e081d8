/** Who is calling and what they may reach. Everything here is immutable data; providers apply it. */
@NullMarked
package dev.sluice.access;

import org.jspecify.annotations.NullMarked;
