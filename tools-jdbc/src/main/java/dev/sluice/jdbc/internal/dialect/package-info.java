/** What Sluice needs to know of an engine. Each engine answers in its own package. */
@NullMarked
package dev.sluice.jdbc.internal.dialect;

import org.jspecify.annotations.NullMarked;
