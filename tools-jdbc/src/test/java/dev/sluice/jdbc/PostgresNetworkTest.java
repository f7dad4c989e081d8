package dev.sluice.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Policy;
import dev.sluice.jdbc.internal.policy.Ruled;
import dev.sluice.jdbc.testing.Authority;
import dev.sluice.jdbc.testing.Await;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.Programs;
import dev.sluice.jdbc.testing.ServerEngine;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.result.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** TLS as psql means it, and PgBouncer in transaction mode. */
final class PostgresNetworkTest {
    private static final ServerEngine POSTGRES = TestEngines.POSTGRES;
    private static final String ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

    @Test
    void checksTheServerAsFarAsSslmodeAsks() {
        if (!POSTGRES.isInstalled()) {
            throw Programs.missing("a PostgreSQL that can read this machine's files");
        }
        Authority ours = Authority.create();
        Path stranger = Authority.create().root();
        TestDatabase database = POSTGRES.createDatabase();
        String byAddress = database.url() + "?sslmode=";
        String byName = byAddress.replace("127.0.0.1", "localhost");
        assertThat(answer(byName + "prefer")).isEqualTo("[[false]]");
        assertThat(answer(byName + "require")).isEqualTo("unavailable");

        database.execute(
                "ALTER SYSTEM SET ssl_cert_file = '" + ours.serverCertificate() + "'",
                "ALTER SYSTEM SET ssl_key_file = '" + ours.serverKey() + "'",
                "ALTER SYSTEM SET ssl = on",
                "SELECT pg_reload_conf()");
        try {
            Await.until(
                    "TLS",
                    ServerSuite.PATIENCE,
                    () -> answer(byName + "require").equals("[[true]]"));
            assertThat(answer(byName + "disable")).isEqualTo("[[false]]");
            assertThat(answer(byName + "verify-full&sslrootcert=" + ours.root()))
                    .isEqualTo("[[true]]");
            assertThat(answer(byAddress + "verify-ca&sslrootcert=" + ours.root()))
                    .isEqualTo("[[true]]");
            assertThat(answer(byAddress + "verify-full&sslrootcert=" + ours.root()))
                    .isEqualTo("unavailable");
            assertThat(answer(byName + "verify-full&sslrootcert=" + stranger)).isEqualTo("unavailable");
            assertThat(answer(byName + "require&sslrootcert=" + stranger)).isEqualTo("unavailable");
            assertThat(answer(byName + "verify-full&sslrootcert=system")).isEqualTo("unavailable");
        } finally {
            database.execute("ALTER SYSTEM RESET ALL", "SELECT pg_reload_conf()");
        }
    }

    @Test
    void leavesNothingBehindOnAServerThatPgBouncerShares() throws IOException, SQLException {
        TestDatabase shop = POSTGRES.createDatabase(EngineSuite.SHOP);
        String address = "127.0.0.1:" + startPgBouncer();
        String url = shop.url().replace(POSTGRES.address().toString(), address);
        try (Caller first = Caller.of(url);
                Caller second = Ruled.by(JdbcConnection.of(url), Policy.open().rows("orders", "id > 1"), Map.of())) {
            Await.until(
                    "PgBouncer",
                    ServerSuite.PATIENCE,
                    () -> !first.result("list_schemas").isError());
            for (int round = 0; round < 8; round++) {
                for (Caller caller : List.of(first, second)) {
                    assertThat(caller.call("describe_table", "table", "orders").path("columns"))
                            .hasSize(3);
                    assertThat(caller.call("run_select", "sql", "SELECT generate_series(1, 500)", "max_rows", 100)
                                    .path("returned")
                                    .asInt())
                            .isEqualTo(100);
                }
            }
        }
        try (Connection next = DriverManager.getConnection(
                        "jdbc:postgresql://" + address + "/" + shop.name(), POSTGRES.user(), POSTGRES.password());
                Statement statement = next.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT current_setting('statement_timeout') || current_setting('transaction_read_only'),"
                                + " (SELECT count(*) FROM pg_prepared_statements)")) {
            row.next();
            assertThat(row.getString(1)).isEqualTo("0off");
            assertThat(row.getInt(2)).as("prepared statements").isZero();
        }
    }

    private static int startPgBouncer() throws IOException {
        Path program =
                Programs.find("pgbouncer", "/usr/sbin").findFirst().orElseThrow(() -> Programs.missing("PgBouncer"));
        Path folder = Programs.scratchFolder("pgbouncer");
        int port = Programs.freePort();
        Path users = Files.writeString(
                folder.resolve("users"), "\"%s\" \"%s\"%n".formatted(POSTGRES.user(), POSTGRES.password()));
        Path settings = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %s
                pool_mode = transaction
                default_pool_size = 1
                ignore_startup_parameters = extra_float_digits
                """.formatted(
                        POSTGRES.address().host(), POSTGRES.address().port(), port, users));
        Programs.start(Programs.unprivileged(List.of(program.toString(), settings.toString())), folder.resolve("log"));
        return port;
    }

    private static String answer(String url) {
        try (Caller caller = Caller.of(url)) {
            return caller.result("run_select", "sql", ENCRYPTED)
                    .errorCode()
                    .map(ErrorCode::id)
                    .orElseGet(() -> caller.rows(ENCRYPTED));
        }
    }
}
