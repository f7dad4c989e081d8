package dev.sluice.examples;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.Role;
import dev.sluice.audit.AuditSink;
import dev.sluice.jdbc.JdbcTools;
import dev.sluice.mcp.SluiceServlet;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.jspecify.annotations.Nullable;

/** An application with its own users and login mounts the servlet, and each user sees one tenant's rows. */
public final class MultiTenantApp {
    private record User(String name, int tenant) {}

    private final Map<String, User> sessions = new ConcurrentHashMap<>();

    /** Stands for the application's own login, which ends in a session token. */
    String logIn(String name, int tenant) {
        String token = UUID.randomUUID().toString();
        sessions.put("Bearer " + token, new User(name, tenant));
        return token;
    }

    private @Nullable Account accountOf(HttpServletRequest request) {
        User user = sessions.get(String.valueOf(request.getHeader("Authorization")));
        return user == null ? null : Account.of(user.name(), "tenant", Map.of("tenant", user.tenant()));
    }

    Server start(DataSource dataSource, Path auditFile) throws Exception {
        Policy ownOrders = Policy.open().rows("orders", "tenant_id = :tenant").mask("orders.card", Mask.LAST4);
        Sluice sluice = Sluice.builder()
                .provider(JdbcTools.builder().connection("shop", dataSource).build())
                .role(Role.named("tenant").grant("shop", ownOrders))
                .audit(AuditSink.file(auditFile))
                .build();
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new SluiceServlet(sluice, this::accountOf), "/mcp");

        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(context);
        server.start();
        return server;
    }

    public static void main(String[] args) throws Exception {
        MultiTenantApp app = new MultiTenantApp();
        Server server = app.start(HostDatabase.create(), Files.createTempFile("audit", ".jsonl"));
        System.out.println("Point an MCP client at " + server.getURI().resolve("/mcp") + " with one of these headers:");
        System.out.println("  tenant 1   Authorization: Bearer " + app.logIn("acme", 1));
        System.out.println("  tenant 2   Authorization: Bearer " + app.logIn("globex", 2));
        server.join();
    }
}
