/** What is particular to Trino. */
@NullMarked
package dev.sluice.jdbc.internal.engine.trino;

import org.jspecify.annotations.NullMarked;
