package dev.sluice.jdbc.internal.engine.trino;

import dev.sluice.jdbc.internal.source.Endpoint;
import dev.sluice.jdbc.internal.source.Location;
import dev.sluice.jdbc.internal.source.ServerUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;

/** {@code trino://user@host:port/catalog/schema}, whose parameters are those of Trino's own client and driver. */
final class TrinoEndpoint implements Endpoint {
    private static final String INVALID_VALUE = " value is invalid";

    private final String host;
    private final Properties properties;

    TrinoEndpoint(Location location) {
        ServerUrl url = ServerUrl.parse(location);
        String[] path = url.database().split("/", -1);
        if (url.hosts().contains(",")
                || (path.length > 2 && !String.join("", path).equals(path[0] + path[1]))) {
            throw new IllegalArgumentException(
                    "The URL must have one host, and no more than a catalog and a schema after it:"
                            + " trino://user@host:8080/catalog/schema");
        }
        properties = url.login();
        url.parameters()
                .forEach((name, value) -> properties.setProperty(
                        name,
                        name.endsWith("Path") ? location.folder().resolve(value).toString() : value));
        setName("catalog", path[0]);
        setName("schema", path.length > 1 ? path[1] : "");
        properties.putIfAbsent("user", "sluice");
        properties.putIfAbsent("source", "sluice");
        // Compressed segments would get past the bound on fetching.
        properties.setProperty("encoding", "json");
        host = ServerUrl.completed(url.hosts(), settleTls() ? 443 : 8080);
    }

    private void setName(String property, String name) {
        if (!name.isEmpty()) {
            properties.setProperty(property, name);
        }
        properties.computeIfPresent(property, (key, value) -> Names.fold(value.toString()));
    }

    /** Trino takes no password or token without TLS, so either implies it. */
    private boolean settleTls() {
        if (!properties.getProperty("password", "").isEmpty() || properties.containsKey("accessToken")) {
            properties.putIfAbsent("SSL", "true");
            if (!Boolean.parseBoolean(properties.getProperty("SSL"))) {
                throw new IllegalArgumentException(
                        "Trino takes a password or a token only over TLS. Leave out SSL=false, or the secret.");
            }
        }
        return Boolean.parseBoolean(properties.getProperty("SSL"));
    }

    @Override
    public String database() {
        return properties.getProperty("catalog", "");
    }

    @Override
    public String address() {
        return host + "/" + database();
    }

    @Override
    public Connection connect(boolean forWriting) throws SQLException {
        try {
            return BoundedDriver.open("jdbc:trino://" + host, properties);
        } catch (SQLException failure) {
            // The driver goes on to quote the value, which may be a secret.
            int value = String.valueOf(failure.getMessage()).indexOf(INVALID_VALUE);
            throw value < 0
                    ? failure
                    : new SQLException(String.valueOf(failure.getMessage()).substring(0, value) + INVALID_VALUE);
        }
    }
}
