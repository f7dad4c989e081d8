package dev.sluice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.jdbc.testing.Authority;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.Programs;
import dev.sluice.jdbc.testing.ServerEngine;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.result.ErrorCode;
import org.junit.jupiter.api.Test;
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

    @Test
    void checksTheServerAgainstAnAuthority() {
        if (!engine().isInstalled()) {
            throw Programs.missing("a MySQL that can read this machine's files");
        }
        Authority ours = Authority.create();
        String byAddress = shop.url() + "?ssl-ca=" + ours.root();
        String byName = byAddress.replace("127.0.0.1", "localhost");
        shop.execute(
                "SET GLOBAL ssl_ca = '%s', GLOBAL ssl_cert = '%s', GLOBAL ssl_key = '%s'"
                        .formatted(ours.root(), ours.serverCertificate(), ours.serverKey()),
                "ALTER INSTANCE RELOAD TLS");

        assertThat(connects(byName + "&ssl-mode=VERIFY_IDENTITY")).isTrue();
        assertThat(connects(byAddress + "&ssl-mode=VERIFY_IDENTITY")).isFalse();
        assertThat(connects(byAddress)).isTrue();
        assertThat(connects(shop.url() + "?ssl-ca=" + Authority.create().root()))
                .isFalse();
    }

    /** Until the server has cached a login, its password must travel under TLS or the server's public key. */
    @ParameterizedTest
    @CsvSource({"'',true", "?ssl-mode=DISABLED,true", "?ssl-mode=DISABLED&get-server-public-key=false,false"})
    void logsInByTheDefaultMethodTheFirstTime(String parameters, boolean succeeds) {
        String user = "new_" + parameters.length();
        shop.execute(readerLogin(user, "pw"));

        assertThat(shop.value("SELECT plugin FROM mysql.user WHERE user = '" + user + "'"))
                .isEqualTo("caching_sha2_password");
        assertThat(connects("mysql://" + user + ":pw@" + engine().address() + "/" + shop.name() + parameters))
                .isEqualTo(succeeds);
    }

    private static boolean connects(String url) {
        try (Caller caller = Caller.of(url)) {
            return !caller.result("run_select", "sql", "SELECT 1").isError();
        }
    }
}
