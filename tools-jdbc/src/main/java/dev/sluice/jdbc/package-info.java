/** Tools that explore and query databases over JDBC. Start with {@link dev.sluice.jdbc.JdbcTools}. */
@NullMarked
package dev.sluice.jdbc;

import org.jspecify.annotations.NullMarked;
