package dev.sluice.internal.config;

import dev.sluice.internal.text.Texts;
import dev.sluice.internal.web.Sites;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The {@code oauth} section: whose tokens count, and how their claims make an account.
 *
 * @param roles a role for each value of the role claim, in order of precedence
 * @param attributeClaims the claim behind each attribute
 */
public record OAuthSettings(
        URI issuer,
        Optional<URI> jwksUrl,
        String audience,
        List<String> scopesSupported,
        String roleClaim,
        Map<String, String> roles,
        Map<String, String> attributeClaims) {
    /** Comes before a token's subject in the name of its account. */
    public static final String ACCOUNT_PREFIX = "oauth:";

    static OAuthSettings read(Section root) {
        Section oauth = root.section("oauth")
                .allowOnly(
                        "issuer",
                        "jwks_url",
                        "audience",
                        "scopes_supported",
                        "role_claim",
                        "roles",
                        "attribute_claims");
        return new OAuthSettings(
                url(oauth, "issuer"),
                oauth.has("jwks_url") ? Optional.of(url(oauth, "jwks_url")) : Optional.empty(),
                text(oauth, "audience"),
                oauth.strings("scopes_supported"),
                text(oauth, "role_claim"),
                roles(oauth, root.section("roles").keys()),
                texts(oauth.section("attribute_claims")));
    }

    /** Returns the URL unless it is malformed, or someone on the way could change what it leads to. */
    public static Optional<URI> secureUrl(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> url.getHost() != null && url.getUserInfo() == null)
                    .filter(url -> "https".equals(url.getScheme())
                            || ("http".equals(url.getScheme()) && Sites.isLoopback(url.getHost())));
        } catch (URISyntaxException malformed) {
            return Optional.empty();
        }
    }

    private static URI url(Section oauth, String key) {
        return secureUrl(text(oauth, key))
                .orElseThrow(
                        () -> oauth.error(key, "must be an https:// URL with no login in it (http:// on loopback)"));
    }

    private static Map<String, String> roles(Section oauth, Set<String> known) {
        Section section = oauth.section("roles");
        Map<String, String> roles = texts(section);
        if (roles.isEmpty()) {
            throw oauth.error("roles", "must give a role for some value of the role claim, as in {helpdesk: support}");
        }
        roles.forEach((value, role) -> {
            if (!known.contains(role)) {
                throw section.error(
                        value, "names the unknown role " + Texts.quote(role) + ". " + Texts.choices(role, known));
            }
        });
        return roles;
    }

    private static Map<String, String> texts(Section section) {
        Map<String, String> texts = new LinkedHashMap<>();
        section.keys().forEach(key -> texts.put(key, text(section, key)));
        return Collections.unmodifiableMap(texts);
    }

    private static String text(Section section, String key) {
        String text = section.string(key).strip();
        if (text.isEmpty()) {
            throw section.error(key, "cannot be empty");
        }
        return text;
    }
}
