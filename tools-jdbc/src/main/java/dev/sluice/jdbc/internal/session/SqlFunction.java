package dev.sluice.jdbc.internal.session;

import java.sql.SQLException;

/** A function that talks to a database. */
@FunctionalInterface
public interface SqlFunction<T, R> {
    R apply(T input) throws SQLException;
}
