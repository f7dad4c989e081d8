package dev.sluice.jdbc.internal.guard;

import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;

class MariaDbGuardTest extends MySqlGuardTest {
    @Override
    TestEngine engine() {
        return TestEngines.MARIADB;
    }
}
