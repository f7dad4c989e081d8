package dev.sluice.jdbc.internal.guard;

import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class MariaDbGuardTest extends MySqlGuardTest {
    @Override
    TestEngine engine() {
        return TestEngines.MARIADB;
    }

    @Test
    void takesItsOwnKeywordsForNoFunctions() throws SQLException {
        runs(restricted, "SELECT UNIQUE (id), CAST(id AS INTERVAL DAY_SECOND(2)) FROM orders");
    }
}
