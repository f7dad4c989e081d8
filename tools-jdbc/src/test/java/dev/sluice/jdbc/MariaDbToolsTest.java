package dev.sluice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.ServerEngine;
import dev.sluice.jdbc.testing.TestEngines;
import org.junit.jupiter.api.Test;

final class MariaDbToolsTest extends MySqlFamilySuite {
    @Override
    ServerEngine engine() {
        return TestEngines.MARIADB;
    }

    @Test
    void neverFallsBackWhenTlsIsRequired() {
        boolean offered = shop.value("SELECT @@have_ssl").equals("YES");
        try (Caller secure = Caller.of(shop.url() + "?ssl-mode=REQUIRED")) {
            assertThat(secure.result("list_tables").isError()).isEqualTo(!offered);
        }
    }
}
