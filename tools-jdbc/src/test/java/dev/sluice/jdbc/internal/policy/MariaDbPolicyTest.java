package dev.sluice.jdbc.internal.policy;

import static dev.sluice.result.ErrorCode.UNSUPPORTED_SQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Policy;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import java.util.List;
import org.junit.jupiter.api.Test;

final class MariaDbPolicyTest extends MySqlFamilyPolicySuite {
    @Override
    TestEngine engine() {
        return TestEngines.MARIADB;
    }

    @Test
    void noSubqueryReachesTheHistoryOfARuledTable() {
        TestDatabase database = engine().createDatabase("""
                CREATE TABLE homes (id INT, tenant_id INT) WITH SYSTEM VERSIONING;
                CREATE TABLE towns (id INT) WITH SYSTEM VERSIONING;
                INSERT INTO homes VALUES (1, 1), (2, 1); UPDATE homes SET tenant_id = 2 WHERE id = 2;
                INSERT INTO towns VALUES (1); DELETE FROM towns;
                """);
        try (Caller caller = Ruled.by(database, Policy.open().rows("homes", "tenant_id = :tenant"))) {
            for (String sql : List.of(
                    "SELECT * FROM (SELECT * FROM homes) FOR SYSTEM_TIME ALL AS t",
                    "SELECT * FROM (SELECT * FROM homes) FOR SYSTEM_TIME FROM '2001-01-01' TO now(6) AS t",
                    "WITH t AS (SELECT * FROM homes) SELECT * FROM t FOR SYSTEM_TIME ALL",
                    "SELECT * FROM homes FOR SYSTEM_TIME ALL")) {
                refusal(caller, UNSUPPORTED_SQL, sql);
            }
            assertThat(caller.rows("SELECT id FROM towns FOR SYSTEM_TIME ALL JOIN homes USING (id)"))
                    .isEqualTo("[[1]]");
        }
    }
}
