package dev.sluice.mcp;

import jakarta.servlet.http.HttpServlet;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Tomcat is what Spring Boot embeds. */
class TomcatServletTest extends ServletContractTest {
    private static final Logger LOG = Logger.getLogger("org.apache");

    @TempDir
    static Path home;

    private final Tomcat tomcat = new Tomcat();

    @Override
    int start(HttpServlet servlet) throws LifecycleException {
        LOG.setLevel(Level.OFF);
        tomcat.setBaseDir(home.toString());
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "mcp", servlet).addMapping("/mcp");
        tomcat.start();
        return tomcat.getConnector().getLocalPort();
    }

    @AfterEach
    void stop() throws LifecycleException {
        tomcat.stop();
        tomcat.destroy();
    }
}
