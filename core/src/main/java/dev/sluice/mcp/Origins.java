package dev.sluice.mcp;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Collection;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps web pages out: by their {@code Origin}, and by the {@code Host} of one that points its own name at this server.
 * Pages of an allowed origin get the headers that a browser needs to let them in.
 */
final class Origins {
    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");
    private static final Pattern HOST = Pattern.compile("(?:[a-z0-9_.-]+|\\[[0-9a-f:.]+\\])(?::[0-9]{1,5})?");
    private static final Pattern ORIGIN = Pattern.compile("([a-z][a-z0-9+.-]*://" + HOST + ")/?");

    private final Set<String> hosts;
    private final Set<String> origins;

    Origins(Collection<String> hosts, Collection<String> origins) {
        this.hosts = Set.copyOf(hosts);
        this.origins = Set.copyOf(origins);
    }

    /** Returns a host as requests are compared with it, having checked that one could match. */
    static String host(String host) {
        if (!HOST.matcher(lowerCase(host)).matches()) {
            throw new IllegalArgumentException(
                    "an allowed host is a name such as sluice.example.com, with no scheme, path or wildcard");
        }
        return lowerCase(host);
    }

    /** Returns an origin as browsers spell it, having checked that one could match. */
    static String origin(String origin) {
        Matcher parts = ORIGIN.matcher(lowerCase(origin));
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "an allowed origin is like https://app.example.com, with no path or wildcard");
        }
        return parts.group(1).replaceFirst("^(https:.*):443$|^(http:.*):80$", "$1$2");
    }

    void admit(HttpServletRequest request, HttpServletResponse response) throws HttpRefusal {
        String name = lowerCase(request.getServerName());
        String authority = lowerCase(String.valueOf(request.getHeader("Host")));
        if (!LOOPBACK.contains(name) && !hosts.contains(name) && !hosts.contains(authority)) {
            throw HttpRefusal.forbidden("This Host is not among the server's allowed hosts.");
        }
        for (String origin : Collections.list(request.getHeaders("Origin"))) {
            if (!allows(lowerCase(origin), authority)) {
                throw HttpRefusal.forbidden("This Origin is not among the server's allowed origins.");
            }
            response.setHeader("Access-Control-Allow-Origin", origin);
            response.setHeader("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After");
            response.setHeader("Vary", "Origin");
        }
    }

    static void answerPreflight(HttpServletResponse response) {
        response.setHeader("Access-Control-Allow-Methods", "POST");
        response.setHeader("Access-Control-Allow-Headers", "Authorization, *"); // The wildcard leaves that one out.
        response.setStatus(HttpServletResponse.SC_NO_CONTENT);
    }

    /** The server's own origin may have either scheme, since TLS ends in front of it. */
    private boolean allows(String origin, String authority) {
        return origins.contains(origin)
                || origin.equals("http://" + authority)
                || origin.equals("https://" + authority);
    }

    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
