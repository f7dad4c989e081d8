package dev.sluice.jdbc.internal.write;

import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;

final class MariaDbWriteTest extends MySqlFamilyWriteSuite {
    @Override
    TestEngine engine() {
        return TestEngines.MARIADB;
    }
}
