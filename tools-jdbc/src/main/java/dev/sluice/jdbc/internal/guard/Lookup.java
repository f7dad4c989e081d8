package dev.sluice.jdbc.internal.guard;

import java.sql.SQLException;
import java.util.List;

/** Runs the guard's own questions to the catalog, in a session like the one that will run the caller's query. */
@FunctionalInterface
public interface Lookup {
    /** Returns every row of a query, each value as text and a null as the empty string. */
    List<List<String>> rows(String sql) throws SQLException;
}
