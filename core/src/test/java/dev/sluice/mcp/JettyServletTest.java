package dev.sluice.mcp;

import jakarta.servlet.http.HttpServlet;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.AfterEach;

class JettyServletTest extends ServletContractTest {
    private final Server jetty = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));

    @Override
    int start(HttpServlet servlet) throws Exception {
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(servlet, "/mcp");
        jetty.setHandler(context);
        jetty.start();
        return jetty.getURI().getPort();
    }

    @AfterEach
    void stop() throws Exception {
        jetty.stop();
    }
}
