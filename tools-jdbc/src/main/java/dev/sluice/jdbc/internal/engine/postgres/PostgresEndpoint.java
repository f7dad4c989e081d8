package dev.sluice.jdbc.internal.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.source.Endpoint;
import dev.sluice.jdbc.internal.source.FetchBound;
import dev.sluice.jdbc.internal.source.Location;
import dev.sluice.jdbc.internal.source.ServerUrl;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** A PostgreSQL URL, whose parameters mean what they mean to psql or, in the {@code jdbc:} form, to the driver. */
final class PostgresEndpoint implements Endpoint {
    /** The parameters of libpq that the driver has too, and what it calls them. */
    private static final Map<String, String> DRIVER_NAMES = Map.ofEntries(
            Map.entry("application_name", "ApplicationName"),
            Map.entry("channel_binding", "channelBinding"),
            Map.entry("connect_timeout", "loginTimeout"),
            Map.entry("gssencmode", "gssEncMode"),
            Map.entry("krbsrvname", "kerberosServerName"),
            Map.entry("options", "options"),
            Map.entry("require_auth", "requireAuth"),
            Map.entry("sslcert", "sslcert"),
            Map.entry("sslkey", "sslkey"),
            Map.entry("sslmode", "sslmode"),
            Map.entry("sslnegotiation", "sslNegotiation"),
            Map.entry("sslpassword", "sslpassword"),
            Map.entry("sslrootcert", "sslrootcert"));

    /** Results are Unicode and sockets are kept alive, whatever these say. */
    private static final Pattern WITHOUT_EFFECT =
            Pattern.compile("client_encoding|fallback_application_name|keepalives\\w*|sslcompression");

    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    private static final Map<String, String> SERVER_TYPES = Map.of(
            "any", "any",
            "read-write", "primary",
            "primary", "primary",
            "read-only", "secondary",
            "standby", "secondary",
            "prefer-standby", "preferSecondary");

    private final String hosts;
    private final String database;
    private final Properties properties;

    PostgresEndpoint(Location location) {
        ServerUrl url = ServerUrl.parse(location);
        Map<String, String> parameters = new LinkedHashMap<>(url.parameters());
        String host = requireNonNullElse(parameters.remove("host"), url.hosts());
        String port = parameters.remove("port");
        this.hosts = ServerUrl.completed(
                ServerUrl.checkedHosts(port == null ? host : host.replaceFirst(":\\d+$", "") + ":" + port), 5432);
        this.database = requireNonNullElse(parameters.remove("dbname"), url.database());
        this.properties = url.login();
        properties.setProperty("ApplicationName", "sluice");
        properties.setProperty("loginTimeout", "5");
        properties.setProperty("cancelSignalTimeout", "1");
        properties.setProperty("assumeMinServerVersion", "12");
        parameters.forEach(location.isJdbc() ? properties::setProperty : this::setAsLibpq);
        settleTls(location.folder());
        pin();
    }

    private void setAsLibpq(String name, String value) {
        if (DRIVER_NAMES.containsKey(name)) {
            properties.setProperty(DRIVER_NAMES.get(name), value);
        } else if (name.equals("ssl") && value.equals("true")) {
            properties.putIfAbsent("sslmode", "require");
        } else if (name.equals("target_session_attrs") && SERVER_TYPES.containsKey(value)) {
            properties.setProperty("targetServerType", SERVER_TYPES.get(value));
        } else if (!WITHOUT_EFFECT.matcher(name).matches()) {
            throw new IllegalArgumentException("The URL's parameter " + Texts.quote(name) + " is not one that Sluice"
                    + " can honour. It takes " + String.join(", ", new TreeSet<>(DRIVER_NAMES.keySet()))
                    + " and target_session_attrs, or the driver's own in a jdbc:postgresql: URL.");
        }
    }

    private void settleTls(Path folder) {
        if (!SSL_MODES.contains(properties.getProperty("sslmode", "prefer"))) {
            throw new IllegalArgumentException("The URL's sslmode must be one of " + String.join(", ", SSL_MODES));
        }
        if ("system".equals(properties.getProperty("sslrootcert"))) {
            properties.remove("sslrootcert");
            properties.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
            properties.setProperty("sslmode", "verify-full");
        }
        for (String file : List.of("sslrootcert", "sslcert", "sslkey")) {
            properties.computeIfPresent(
                    file, (name, path) -> folder.resolve(path.toString()).toString());
        }
        // Given a root certificate, psql checks the server against it under "require" too. The driver would not.
        if ("require".equals(properties.getProperty("sslmode"))
                && (properties.containsKey("sslrootcert")
                        || Files.exists(Path.of(System.getProperty("user.home"), ".postgresql", "root.crt")))) {
            properties.setProperty("sslmode", "verify-ca");
        }
    }

    /** Sets what the boundary rests on, whatever the URL says. */
    private void pin() {
        // The extended protocol takes one statement at a time, and is the only one that streams.
        properties.setProperty("preferQueryMode", "extended");
        properties.setProperty("readOnlyMode", "transaction");
        properties.setProperty("autosave", "never");
        // PgBouncer may hand a named statement's next use to another server. PostgresTransaction names a few.
        properties.setProperty("prepareThreshold", "0");
        properties.setProperty("binaryTransfer", "false");
        properties.setProperty("maxResultBuffer", String.valueOf(FetchBound.BYTES));
        properties.setProperty("tcpKeepAlive", "true");
    }

    @Override
    public String database() {
        return database.isEmpty() ? properties.getProperty("user", "") : database;
    }

    @Override
    public String address() {
        return hosts + "/" + database();
    }

    @Override
    public Connection connect(boolean forWriting) throws SQLException {
        String url = "jdbc:postgresql://" + hosts + "/" + URLEncoder.encode(database(), UTF_8);
        Connection connection = new org.postgresql.Driver().connect(url, properties);
        if (connection == null) {
            throw new SQLException("The driver does not accept the URL");
        }
        return connection;
    }
}
