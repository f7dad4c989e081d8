/** What is particular to SQLite. */
@NullMarked
package dev.sluice.jdbc.internal.engine.sqlite;

import org.jspecify.annotations.NullMarked;
