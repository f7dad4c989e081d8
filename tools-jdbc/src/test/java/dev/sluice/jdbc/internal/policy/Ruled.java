package dev.sluice.jdbc.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.access.Policy;
import dev.sluice.access.Role;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.JdbcTools;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.tool.ToolProvider;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Builds a Sluice with one connection, {@code shop}, and one role on it. */
public final class Ruled {
    public static final String SECRET = "a-secret-of-the-hash-mask-0123456789";

    private Ruled() {}

    /** Returns tenant 1's account under a policy. */
    public static Caller by(TestDatabase database, Policy policy) {
        return by(JdbcConnection.of(database.url()), policy, Map.of("tenant", 1, "login", "ada"));
    }

    public static Caller by(JdbcConnection connection, Policy policy, Map<String, ?> attributes) {
        return by(
                JdbcTools.builder()
                        .connection("shop", connection)
                        .maskSecret(SECRET)
                        .build(),
                policy,
                attributes);
    }

    static Caller by(ToolProvider tools, Policy policy, Map<String, ?> attributes) {
        Sluice sluice = Sluice.builder()
                .provider(tools)
                .role(Role.named("support").grant("shop", policy))
                .limits(Limits.defaults().with(Limit.DEFAULT_ROWS, 1_000).with(Limit.MAX_BYTES, 1 << 20))
                .audit(record -> {})
                .build();
        return new Caller(sluice, Account.of("acme", "support", attributes));
    }

    /** Computes the hash mask with the JDK's own HMAC. */
    public static String hash(String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)), 0, 16);
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }
}
