package dev.sluice.jdbc.twins;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Sluice;
import dev.sluice.access.AccessMode;
import dev.sluice.access.Account;
import dev.sluice.access.Grant;
import dev.sluice.access.Policy;
import dev.sluice.access.Role;
import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.JdbcTools;
import dev.sluice.jdbc.testing.Programs;
import dev.sluice.jdbc.testing.ServerEngine;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.tool.ToolSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One of the two databases of a blueprint, behind a Sluice of its own, as tenant 1 sees it. */
final class Twin implements AutoCloseable {
    static final String CONNECTION = "twin";
    static final String SECOND_CONNECTION = "again";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Account ACCOUNT = Account.of("acme", "tenant", Map.of("tenant", 1));
    private static final List<String> CHANGING_FIELDS = List.of("duration_ms", "actual_ms", "change_id", "expires");

    private final Blueprint plan;
    private final int index;
    private final TestDatabase database;
    private final Sluice sluice;
    private final Map<String, Boolean> takesConnection = new HashMap<>();

    /** Builds twin 0 or 1. With a second connection to it, the tools that work across sources are offered too. */
    Twin(Blueprint plan, int index, boolean twoConnections) {
        this.plan = plan;
        this.index = index;
        this.database = plan.flavor == Flavor.FILES ? null : plan.flavor.engine.createDatabase(script(plan.statements));
        JdbcConnection connection = JdbcConnection.of(database == null ? "files:" + writeFiles() : database.url());
        // A connection to Trino reaches every schema of the server, and so the other twin.
        Policy policy = plan.flavor == Flavor.TRINO ? plan.policy.tables(database.name() + ".*") : plan.policy;
        Grant grant = Grant.of(policy).withoutApproval();
        for (String table : plan.writable) {
            grant = grant.write(table, WriteOperation.values());
        }
        JdbcTools.Builder tools = JdbcTools.builder()
                .maskSecret("a-secret-of-the-hash-mask-0123456789")
                .connection(CONNECTION, connection);
        Role role = Role.named(ACCOUNT.role()).withMode(AccessMode.READ_WRITE).grant(CONNECTION, grant);
        if (twoConnections) {
            tools.connection(SECOND_CONNECTION, connection);
            role = role.grant(SECOND_CONNECTION, policy);
        }
        this.sluice = Sluice.builder()
                .provider(tools.build())
                .role(role)
                .limits(Limits.defaults().with(Limit.TIMEOUT_SECONDS, 20))
                .audit(record -> {})
                .build();
    }

    static int postgresVersion() {
        return Integer.parseInt(TestEngines.POSTGRES.systemDatabase().value("SHOW server_version_num")) / 10_000;
    }

    private String[] script(List<String> statements) {
        return statements.stream()
                .map(sql -> Blueprint.resolve(sql, index).replace("$password", TestEngines.POSTGRES.password()))
                .toArray(String[]::new);
    }

    private Path writeFiles() {
        try {
            Path folder = Programs.scratchFolder("twin");
            for (Map.Entry<String, String> file : plan.files.entrySet()) {
                Files.writeString(
                        folder.resolve(Blueprint.resolve(file.getKey(), index)),
                        Blueprint.resolve(file.getValue(), index));
            }
            for (Map.Entry<String, String> link : plan.links.entrySet()) {
                Files.createSymbolicLink(folder.resolve(link.getKey()), Path.of(link.getValue()));
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<ToolSpec> tools() {
        return sluice.tools(ACCOUNT);
    }

    void migrate() {
        if (!plan.migration.isEmpty()) {
            database.execute(script(plan.migration));
        }
    }

    /** Returns the whole reply, less its timings and ids. A change that is proposed is also applied. */
    JsonNode ask(Question question) {
        Map<String, Object> arguments = new HashMap<>(question.arguments());
        arguments.computeIfPresent("sql", (name, sql) -> sql.toString().replace("$schema", schema()));
        if (takesConnection.computeIfAbsent(question.tool(), this::takesConnection)) {
            arguments.put("connection", CONNECTION);
        }
        ObjectNode reply = call(question.tool(), arguments);
        if (question.isWrite() && reply.has("change_id")) {
            reply.set(
                    "applied",
                    call(
                            "apply_change",
                            Map.of("change_id", reply.get("change_id").asText())));
        }
        for (String field : CHANGING_FIELDS) {
            reply.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field));
        }
        return reply;
    }

    private boolean takesConnection(String tool) {
        return tools().stream()
                .filter(spec -> spec.name().equals(tool))
                .anyMatch(spec -> spec.input().toMap().get("properties") instanceof Map<?, ?> properties
                        && properties.containsKey("connection"));
    }

    private String schema() {
        return switch (plan.flavor) {
            case POSTGRES, H2 -> "public";
            case MYSQL, MARIADB, TRINO -> database.name();
            case SQLITE, DUCKDB, FILES -> "main";
        };
    }

    private ObjectNode call(String tool, Map<String, ?> arguments) {
        // Each twin's database has a name of its own, and the server's other databases come and go.
        String json = sluice.call(ACCOUNT, tool, arguments).json();
        try {
            return (ObjectNode)
                    JSON.readTree(database == null ? json : json.replaceAll(database.name() + "\\b", "twin"));
        } catch (JsonProcessingException e) {
            throw new AssertionError(json, e);
        }
    }

    @Override
    public void close() {
        sluice.close();
        if (plan.flavor == Flavor.H2) {
            database.execute("SHUTDOWN");
        } else if (plan.flavor == Flavor.TRINO) {
            TestEngines.TRINO.systemDatabase().execute("DROP SCHEMA " + database.name() + " CASCADE");
        } else if (plan.flavor.engine instanceof ServerEngine server) {
            String force = plan.flavor == Flavor.POSTGRES ? " WITH (FORCE)" : "";
            server.systemDatabase().execute("DROP DATABASE " + database.name() + force);
        }
    }
}
