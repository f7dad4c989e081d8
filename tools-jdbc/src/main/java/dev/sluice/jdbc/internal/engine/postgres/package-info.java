/** What is particular to PostgreSQL. */
@NullMarked
package dev.sluice.jdbc.internal.engine.postgres;

import org.jspecify.annotations.NullMarked;
