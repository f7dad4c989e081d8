package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.source.Endpoint;
import dev.sluice.jdbc.internal.source.FetchBound;
import dev.sluice.jdbc.internal.source.Location;
import dev.sluice.jdbc.internal.source.Outage;
import dev.sluice.jdbc.internal.source.ServerUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** A MySQL or MariaDB URL, whose parameters are the options of the mysql client or, under {@code jdbc:}, the driver's. */
final class MySqlEndpoint implements Endpoint {
    private static final String PREFERRED = "preferred";

    /** The modes of the mysql client, of psql as people bring them along, and of the driver, as the driver has them. */
    private static final Map<String, String> SSL_MODES = Map.of(
            "disabled", "disable",
            "disable", "disable",
            "preferred", PREFERRED,
            "prefer", PREFERRED,
            "required", "trust",
            "require", "trust",
            "trust", "trust",
            "verifyca", "verify-ca",
            "verifyidentity", "verify-full",
            "verifyfull", "verify-full");

    private final String hosts;
    private final String database;
    private final Properties properties;

    MySqlEndpoint(Location location) {
        ServerUrl url = ServerUrl.parse(location);
        this.hosts = ServerUrl.completed(url.hosts(), 3306);
        this.database = url.database();
        this.properties = url.login();
        properties.setProperty("connectTimeout", "5000");
        properties.setProperty("connectionAttributes", "program_name:sluice");
        properties.setProperty("allowPublicKeyRetrieval", "true");
        url.parameters().forEach((name, value) -> set(name, value, location));
        // As in the mysql client, a certificate to check against asks for the check.
        properties.putIfAbsent(
                "sslMode",
                properties.containsKey("serverSslCert") || properties.containsKey("trustStore")
                        ? "verify-ca"
                        : PREFERRED);
        pin();
    }

    private void set(String name, String value, Location location) {
        boolean on = value.equalsIgnoreCase("true") || value.equals("1");
        switch (folded(name)) {
            case "sslmode" -> properties.setProperty("sslMode", sslMode(value));
            case "ssl", "usessl", "requiressl" -> properties.putIfAbsent("sslMode", on ? "trust" : "disable");
            case "sslverifyservercert", "verifyservercertificate" -> {
                if (on) {
                    properties.setProperty("sslMode", "verify-full");
                }
            }
            case "sslca" ->
                properties.setProperty(
                        "serverSslCert", location.folder().resolve(value).toString());
            case "getserverpublickey" -> properties.setProperty("allowPublicKeyRetrieval", String.valueOf(on));
            case "serverpublickeypath" ->
                properties.setProperty(
                        "serverRsaPublicKeyFile",
                        location.folder().resolve(value).toString());
            case "charset", "defaultcharacterset" -> {
                // Results are Unicode, whatever this says.
            }
            default -> setOther(name, value, location.isJdbc());
        }
    }

    private void setOther(String name, String value, boolean jdbc) {
        if (jdbc) {
            properties.setProperty(name, value);
        } else if (folded(name).equals("connecttimeout") && value.matches("\\d{1,5}")) {
            properties.setProperty("connectTimeout", value + "000");
        } else {
            throw new IllegalArgumentException(
                    "The URL's parameter " + Texts.quote(name) + " is not one that Sluice can"
                            + " honour. It takes ssl-mode, ssl-ca, connect-timeout, get-server-public-key and"
                            + " server-public-key-path, or the driver's own in a jdbc:mariadb: URL.");
        }
    }

    private static String sslMode(String value) {
        String mode = SSL_MODES.get(folded(value));
        if (mode == null) {
            throw new IllegalArgumentException(
                    "The URL's ssl-mode must be one of DISABLED, PREFERRED, REQUIRED, VERIFY_CA and VERIFY_IDENTITY");
        }
        return mode;
    }

    private static String folded(String word) {
        return word.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
    }

    /** Sets what the boundary and exact values rest on. The driver ignores the case of a name, so we do too. */
    private void pin() {
        Map<String, String> pinned = new HashMap<>(Map.of("maxAllowedPacket", String.valueOf(FetchBound.BYTES)));
        Stream.of(
                        "allowMultiQueries",
                        "allowLocalInfile",
                        "createDatabaseIfNotExist",
                        "tinyInt1isBit",
                        "yearIsDateType",
                        "useServerPrepStmts",
                        "dumpQueriesOnException",
                        "pool")
                .forEach(name -> pinned.put(name, "false"));
        properties.keySet().removeIf(given -> pinned.keySet().stream().anyMatch(given.toString()::equalsIgnoreCase));
        properties.putAll(pinned);
        if (!database.isEmpty()) {
            properties.setProperty("database", database);
        }
    }

    @Override
    public String database() {
        return database;
    }

    @Override
    public String address() {
        return hosts + "/" + database;
    }

    /** The driver has no mode that takes TLS unchecked where it is offered, which is the mysql client's default. */
    @Override
    public Connection connect(boolean forWriting) throws SQLException {
        String mode = properties.getProperty("sslMode");
        try {
            return connect(mode.equals(PREFERRED) ? "trust" : mode);
        } catch (SQLException failure) {
            if (mode.equals(PREFERRED)
                    && String.valueOf(failure.getMessage()).contains("ssl not enabled in the server")) {
                return connect("disable");
            }
            throw failure;
        }
    }

    private Connection connect(String sslMode) throws SQLException {
        Properties attempt = new Properties();
        attempt.putAll(properties);
        attempt.setProperty("sslMode", sslMode);
        try {
            return new org.mariadb.jdbc.Driver().connect("jdbc:mariadb://" + hosts + "/", attempt);
        } catch (SQLException failure) {
            throw failure.getErrorCode() == MySqlErrors.UNKNOWN_DATABASE
                    ? new SQLException(failure.getMessage(), Outage.NO_SUCH_DATABASE, failure)
                    : failure;
        }
    }
}
