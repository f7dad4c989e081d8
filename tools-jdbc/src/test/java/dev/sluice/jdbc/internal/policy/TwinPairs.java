package dev.sluice.jdbc.internal.policy;

import static dev.sluice.jdbc.testing.TestEngines.DUCKDB;
import static dev.sluice.jdbc.testing.TestEngines.H2_IN_MEMORY;
import static dev.sluice.jdbc.testing.TestEngines.MARIADB;
import static dev.sluice.jdbc.testing.TestEngines.MYSQL;
import static dev.sluice.jdbc.testing.TestEngines.POSTGRES;
import static dev.sluice.jdbc.testing.TestEngines.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Policy;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestEngine;
import java.util.stream.Stream;

/** What the tests of written twins share. */
abstract class TwinPairs {
    static final String SALES = """
            CREATE TABLE sales (id INTEGER PRIMARY KEY, tenant_id INTEGER, amount INTEGER, code VARCHAR(9));
            INSERT INTO sales VALUES (1, 1, 30, 'a'), (2, 1, 10, 'a'), (3, 2, 5, 'z'), (4, 1, 20, '7')
            """;
    static final Policy OWN_SALES = Policy.open().rows("sales", "tenant_id = :tenant");

    static Stream<TestEngine> engines() {
        return Stream.of(SQLITE, H2_IN_MEMORY, DUCKDB, POSTGRES, MARIADB);
    }

    static String names(Caller caller, String from) {
        return caller.rows("SELECT name FROM " + from).replaceAll("[^a-z]", "");
    }

    static Stream<TestEngine> mySqlFamily() {
        return Stream.of(MYSQL, MARIADB);
    }

    /** Requires the same reply to a query whether it holds the hidden name {@code vault} or one that nothing has. */
    static void assertAnsweredAlike(Caller caller, String sql) {
        assertThat(caller.result("run_select", "sql", sql.formatted("vault"))
                        .json()
                        .replace("vault", "other"))
                .as(sql)
                .isEqualTo(caller.result("run_select", "sql", sql.formatted("other"))
                        .json());
    }
}
