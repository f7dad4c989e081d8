package dev.sluice.jdbc.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Policy;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import org.junit.jupiter.api.Test;

final class MySqlPolicyTest extends MySqlFamilyPolicySuite {
    @Override
    TestEngine engine() {
        return TestEngines.MYSQL;
    }

    @Test
    void anIndexDoesNotNameAHiddenColumnInAnyAlphabet() {
        TestDatabase database =
                engine().createDatabase("CREATE TABLE homes (id INT, straße VARCHAR(9), INDEX i ((lower(straße))))");
        try (Caller caller = Ruled.by(database, Policy.open().hideColumns("homes.straße"))) {
            assertThat(caller.call("describe_table", "table", "homes").path("indexes"))
                    .isEmpty();
        }
    }
}
