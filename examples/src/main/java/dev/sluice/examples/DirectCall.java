package dev.sluice.examples;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.access.Policy;
import dev.sluice.access.Role;
import dev.sluice.audit.AuditSink;
import dev.sluice.jdbc.JdbcTools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.sqlite.SQLiteDataSource;

/** Calls a tool directly, on an embedded database, as one tenant. */
public final class DirectCall {
    public static void main(String[] args) throws Exception {
        Path folder = Files.createTempDirectory("shop");
        SQLiteDataSource dataSource = new SQLiteDataSource();
        dataSource.setUrl("jdbc:sqlite:" + folder.resolve("shop.db"));
        try (var connection = dataSource.getConnection();
                var statement = connection.createStatement()) {
            statement.execute("CREATE TABLE orders AS SELECT 1 AS tenant_id, 'tea' AS item UNION SELECT 2, 'mug'");
        }

        try (Sluice sluice = Sluice.builder()
                .provider(JdbcTools.builder().connection("shop", dataSource).build())
                .role(Role.named("tenant").grant("shop", Policy.open().rows("orders", "tenant_id = :tenant")))
                .audit(AuditSink.file(folder.resolve("audit.jsonl")))
                .build()) {
            Account acme = Account.of("acme", "tenant", Map.of("tenant", 1));
            var result = sluice.call(acme, "run_select", Map.of("sql", "SELECT item FROM orders"));
            System.out.println(result.json()); // ... "rows":[["tea"]]}
        }
    }

    private DirectCall() {}
}
