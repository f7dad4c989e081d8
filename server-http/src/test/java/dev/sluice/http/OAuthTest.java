package dev.sluice.http;

import static dev.sluice.http.TestServer.ONE;
import static dev.sluice.http.TestServer.PING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.jdbc.testing.Await;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.mcp.Messages;
import io.modelcontextprotocol.client.McpSyncClient;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.token.OAuth2TokenProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OAuthTest {
    private static final String AUDIENCE = "https://sluice.example.com/mcp";
    private static final String COUNT = "SELECT count(*) FROM notes";
    private static final MockOAuth2Server PROVIDER = new MockOAuth2Server(new OAuth2Config());
    private static final OAuth2TokenProvider SIGNER = PROVIDER.getConfig().getTokenProvider();

    @TempDir
    static Path folder;

    private static String issuer;
    private static String configuration;
    private static TestServer server;

    @BeforeAll
    static void start() throws Exception {
        PROVIDER.start(InetAddress.getLoopbackAddress(), 0);
        issuer = PROVIDER.issuerUrl("corp").toString();
        configuration = TestServer.tenants(
                        TestEngines.SQLITE.createDatabase(TestServer.NOTES).url())
                + """
                oauth:
                  issuer: %s
                  audience: %s
                  role_claim: groups
                  roles: {staff: tenant, visitors: browser}
                  attribute_claims: {tenant: org.id}
                """.formatted(issuer, AUDIENCE);
        server = new TestServer(folder, configuration);
    }

    @AfterAll
    static void stop() {
        server.close();
        PROVIDER.shutdown();
    }

    @Test
    void theChallengeLeadsToTheIssuer() throws Exception {
        String path = "/.well-known/oauth-protected-resource/mcp";

        assertThat(server.as("").post(PING).headers().firstValue("WWW-Authenticate"))
                .hasValue("Bearer resource_metadata=\"https://sluice.example.com" + path + "\"");
        JsonNode metadata = Messages.parse(server.as("").get(path).body());
        assertThat(metadata.get("resource").asText()).isEqualTo(AUDIENCE);
        assertThat(metadata.at("/authorization_servers/0").asText()).isEqualTo(issuer);
    }

    @Test
    void claimsGiveTheAccountBesideKeys() {
        String token = PROVIDER.issueToken("corp", "grace", AUDIENCE, Map.of("groups", "staff", "org", Map.of("id", 2)))
                .serialize();

        assertThat(server.select(token, COUNT)).isEqualTo("[[2]]");
        assertThat(server.select(ONE, COUNT)).isEqualTo("[[1]]");
        assertThat(server.file().resolveSibling("audit.jsonl")).content().contains("\"account\":\"oauth:grace\"");
    }

    @Test
    void theFirstRoleOfTheConfigurationWins() {
        assertThat(server.select(token("groups", List.of("visitors", "staff")), COUNT))
                .isEqualTo("[[1]]");
        try (McpSyncClient visitor =
                server.as(token("groups", List.of("x", "visitors"))).initialized()) {
            assertThat(visitor.listTools().tools()).hasSize(1);
        }
    }

    @Test
    void aTokenWithNoRoleIsForbidden() {
        assertThat(List.of(token("groups", null), token("groups", "tenant"), token("groups", List.of("Staff", 1))))
                .allMatch(token -> server.select(token, COUNT).equals("403"));
    }

    @Test
    void anAttributeIsOnlyEverAValue() {
        assertThat(server.select(token("org.id", "1 OR 1=1"), COUNT)).isEqualTo("[[0]]");
        assertThat(server.select(token("org.id", null), COUNT)).isEqualTo("policy_error");
        assertThat(server.select(token("org.id", List.of(1, 2)), COUNT)).isEqualTo("policy_error");
    }

    @Test
    void refusesWrongClaims() {
        long now = Instant.now().getEpochSecond();

        assertInvalid(token("aud", "https://other.example.com/mcp"));
        assertInvalid(token("aud", null));
        assertInvalid(token("iss", issuer + "/"));
        assertInvalid(token("exp", now - 30));
        assertInvalid(token("exp", null));
        assertInvalid(token("nbf", now + 600));
        assertInvalid(token("sub", null));
        assertInvalid(token("sub", ""));
    }

    @Test
    void refusesWhatTheIssuerDidNotSign() throws Exception {
        SignedJWT good = SignedJWT.parse(token("sub", "ada"));
        SignedJWT ownKey = new SignedJWT(good.getHeader(), good.getJWTClaimsSet());
        ownKey.sign(new RSASSASigner(new RSAKeyGenerator(2048).generate()));
        SignedJWT publicKeyAsSecret = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.HS256).keyID("corp").build(), good.getJWTClaimsSet());
        publicKeyAsSecret.sign(new MACSigner(SIGNER.publicJwkSet("corp")
                .getKeys()
                .get(0)
                .toRSAKey()
                .toPublicKey()
                .getEncoded()));

        assertInvalid(ownKey.serialize());
        assertInvalid(publicKeyAsSecret.serialize());
        assertInvalid(new PlainJWT(good.getJWTClaimsSet()).serialize());
        assertInvalid(signed("other", "sub", "ada"));
        assertInvalid("bnVsbA.bnVsbA.bnVsbA");
    }

    @Test
    void followsTheIssuerThroughAnOutageAndARotation() throws Exception {
        AtomicReference<String> published = new AtomicReference<>("down for repairs");
        HttpServer keys = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        keys.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(published.get().getBytes(UTF_8));
            }
        });
        keys.start();
        String direct = configuration + "  jwks_url: http://127.0.0.1:"
                + keys.getAddress().getPort() + "/";
        try (TestServer rotating = new TestServer(folder, direct)) {
            assertThat(rotating.select(signed("old", "sub", "ada"), COUNT)).isEqualTo("503");

            for (String key : List.of("old", "new")) {
                published.set(SIGNER.publicJwkSet(key).toString());
                String token = signed(key, "sub", "ada");
                Await.until(
                        key + " works",
                        Duration.ofSeconds(10),
                        () -> rotating.select(token, COUNT).equals("[[1]]"));
            }

            assertThat(rotating.select(signed("old", "sub", "ada"), COUNT)).isEqualTo("401");
        } finally {
            keys.stop(0);
        }
    }

    private static void assertInvalid(String token) {
        HttpResponse<String> response = server.as(token).post(PING);

        assertThat(response.statusCode()).isEqualTo(401);
        assertThat(response.headers().firstValue("WWW-Authenticate").orElseThrow())
                .contains("error=\"invalid_token\"");
    }

    /** Returns a good token of tenant 1, but for one claim. */
    private static String token(String claim, Object value) {
        return signed("corp", claim, value);
    }

    private static String signed(String keyId, String claim, Object value) {
        Map<String, Object> claims =
                new HashMap<>(Map.of("iss", issuer, "aud", AUDIENCE, "sub", "ada", "groups", "staff", "org.id", 1));
        claims.put(claim, value);
        return SIGNER.jwt(claims, Duration.ofHours(1), keyId).serialize();
    }
}
