package dev.sluice.internal.config;

/** Checks the keys that only the HTTP server uses, so that every command refuses the same files. */
final class HttpSections {
    private HttpSections() {}

    static void check(Section root) {
        root.section("http").allowOnly("allowed_hosts", "allowed_origins");
        root.section("oauth").allowOnly("issuer", "jwks_url", "audience", "role_claim", "roles", "attribute_claims");
    }
}
