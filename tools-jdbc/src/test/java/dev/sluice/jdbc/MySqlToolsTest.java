package dev.sluice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.ServerEngine;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.result.ErrorCode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class MySqlToolsTest extends MySqlFamilySuite {
    @Override
    ServerEngine engine() {
        return TestEngines.MYSQL;
    }

    /** A new MySQL server makes itself a certificate that nobody has signed. */
    @ParameterizedTest
    @CsvSource({"'',true", "?ssl-mode=REQUIRED,true", "?ssl-mode=DISABLED,false"})
    void usesTlsWhereItIsOffered(String parameters, boolean encrypted) {
        TestDatabase database = engine().createDatabase();
        try (Caller secure = Caller.of(database.url() + parameters)) {
            secure.rows("SELECT 1");

            assertThat(shop.value(
                            "SELECT connection_type FROM performance_schema.threads JOIN performance_schema.session_connect_attrs"
                                    + " USING (processlist_id) WHERE attr_value = 'sluice' AND processlist_db = '"
                                    + database.name() + "'"))
                    .isEqualTo(encrypted ? "SSL/TLS" : "TCP/IP");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"VERIFY_CA", "VERIFY_IDENTITY"})
    void refusesAServerThatItCannotVerify(String mode) {
        try (Caller careful = Caller.of(shop.url() + "?ssl-mode=" + mode)) {
            careful.refused(ErrorCode.UNAVAILABLE, "list_tables");
        }
    }
}
