/** The state store, in a SQLite file or in a PostgreSQL database that several servers share. */
@NullMarked
package dev.sluice.jdbc.internal.state;

import org.jspecify.annotations.NullMarked;
