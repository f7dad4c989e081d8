/** The sample shop behind {@code --demo}. */
@NullMarked
package dev.sluice.jdbc.internal.sample;

import org.jspecify.annotations.NullMarked;
