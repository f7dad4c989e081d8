package dev.sluice.jdbc.internal.policy;

import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;

final class MariaDbPolicyTest extends MySqlFamilyPolicySuite {
    @Override
    TestEngine engine() {
        return TestEngines.MARIADB;
    }
}
