package dev.sluice.internal.web;

import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The host names that a server answers to, and the origins whose web pages may call it. Immutable. */
public record Sites(Set<String> hosts, Set<String> origins) {
    /** Loopback hosts, and no origin but the server's own. */
    public static final Sites LOCAL = new Sites(Set.of(), Set.of());

    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.[0-9]{1,3}){3}|\\[::1]");
    private static final Pattern HOST = Pattern.compile("(?:[a-z0-9_.-]+|\\[[0-9a-f:.]+])(?::[0-9]{1,5})?");
    private static final Pattern ORIGIN = Pattern.compile("([a-z][a-z0-9+.-]*://" + HOST + ")/?");

    public static boolean isLoopback(String name) {
        return LOOPBACK.matcher(lowerCase(name)).matches();
    }

    /** Sets the hosts, and throws {@link IllegalArgumentException} for one that no request could match. */
    public Sites withHosts(Collection<String> hosts) {
        return new Sites(hosts.stream().map(Sites::host).collect(Collectors.toUnmodifiableSet()), origins);
    }

    /** Sets the origins, and throws {@link IllegalArgumentException} for one that no request could match. */
    public Sites withOrigins(Collection<String> origins) {
        return new Sites(hosts, origins.stream().map(Sites::origin).collect(Collectors.toUnmodifiableSet()));
    }

    /** Judges a {@code Host} header, given whole as the authority and without its port as the name. */
    public boolean allowsHost(String name, String authority) {
        return isLoopback(name) || hosts.contains(lowerCase(name)) || hosts.contains(lowerCase(authority));
    }

    /** The server's own origin may have either scheme, since TLS ends in front of it. */
    public boolean allowsOrigin(String origin, String authority) {
        return origins.contains(lowerCase(origin))
                || origin.equalsIgnoreCase("http://" + authority)
                || origin.equalsIgnoreCase("https://" + authority);
    }

    private static String host(String host) {
        if (!HOST.matcher(lowerCase(host)).matches()) {
            throw new IllegalArgumentException(
                    "an allowed host is a name such as sluice.example.com, with no scheme, path or wildcard");
        }
        return lowerCase(host);
    }

    /** Returns the origin as browsers spell it, with no default port. */
    private static String origin(String origin) {
        Matcher parts = ORIGIN.matcher(lowerCase(origin));
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "an allowed origin is like https://app.example.com, with no path or wildcard");
        }
        return parts.group(1).replaceFirst("^(https:.*):443$|^(http:.*):80$", "$1$2");
    }

    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
