package dev.sluice.rest.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** A path under the API's root. It knows whose it is, so that an agent's key is sent only to that agent. */
public final class Route {
    private final @Nullable String agent;
    private final String path;

    private Route(@Nullable String agent, String path) {
        this.agent = agent;
        this.path = path;
    }

    public static Route allAgents() {
        return new Route(null, "/v1/agents");
    }

    public static Route agent(String id) {
        return new Route(id, allAgents().then(id).path);
    }

    /** Returns whether an id stays one segment, even for a server that decodes the path before it routes. */
    public static boolean isSegment(String id) {
        return !id.isEmpty()
                && id.length() <= 256
                && !id.equals(".")
                && !id.equals("..")
                && id.codePoints().noneMatch(Route::isUnsafe);
    }

    /** Returns the id, or throws {@link IllegalArgumentException} saying what it must be. */
    public static String checked(String id) {
        if (!isSegment(id)) {
            throw new IllegalArgumentException(
                    "must have 1 to 256 characters, no slash, backslash or control character, and not be '.' or '..'");
        }
        return id;
    }

    private static boolean isUnsafe(int character) {
        return character == '/'
                || character == '\\'
                || Character.isISOControl(character)
                || Character.getType(character) == Character.SURROGATE;
    }

    public Route then(String segment) {
        return new Route(
                agent, path + "/" + URLEncoder.encode(checked(segment), UTF_8).replace("+", "%20"));
    }

    /** Ends the route with a query string of our own making. */
    public Route query(String parameters) {
        return new Route(agent, path + "?" + parameters);
    }

    @Nullable
    String owner() {
        return agent;
    }

    String path() {
        return path;
    }
}
