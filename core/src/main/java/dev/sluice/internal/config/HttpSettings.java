package dev.sluice.internal.config;

import dev.sluice.internal.text.Sha256;
import dev.sluice.internal.text.Texts;
import dev.sluice.internal.web.Sites;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The keys that only the HTTP server uses. Every command reads them, so that all refuse the same files.
 *
 * @param accountsByDigest the name of each key's account, by the key's SHA-256 in lower-case hexadecimal
 */
public record HttpSettings(Sites sites, Map<String, String> accountsByDigest, Optional<OAuthSettings> oauth) {
    private static final Pattern KEY = Pattern.compile("[!-~]{32,}");
    private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{64}");

    public static HttpSettings read(Section root) {
        return new HttpSettings(
                sites(root.section("http")),
                keys(root.section("accounts")),
                root.has("oauth") ? Optional.of(OAuthSettings.read(root)) : Optional.empty());
    }

    public boolean hasCredentials() {
        return !accountsByDigest.isEmpty() || oauth.isPresent();
    }

    @Override
    public String toString() {
        return "HttpSettings[" + accountsByDigest.size() + " keys]";
    }

    private static Sites sites(Section http) {
        http.allowOnly("allowed_hosts", "allowed_origins");
        Sites hosts = http.checked("allowed_hosts", () -> Sites.LOCAL.withHosts(http.strings("allowed_hosts")));
        return http.checked("allowed_origins", () -> hosts.withOrigins(http.strings("allowed_origins")));
    }

    private static Map<String, String> keys(Section accounts) {
        Map<String, String> owners = new HashMap<>();
        for (String name : accounts.keys()) {
            if (name.startsWith(OAuthSettings.ACCOUNT_PREFIX)) {
                throw accounts.error(name, "starts with oauth:, as only the accounts of tokens do. Rename it");
            }
            Section account = accounts.section(name);
            for (String key : account.strings("key")) {
                claim(owners, digestOfKey(account, key.strip()), name, account, "key");
            }
            for (String digest : account.strings("key_sha256")) {
                claim(
                        owners,
                        checkedDigest(account, digest.strip().toLowerCase(Locale.ROOT)),
                        name,
                        account,
                        "key_sha256");
            }
        }
        return owners;
    }

    private static String digestOfKey(Section account, String key) {
        if (!KEY.matcher(key).matches()) {
            throw account.error(
                    "key", "must be at least 32 characters of ASCII, with no space. `sluice-http new-key` makes one");
        }
        return Sha256.hex(key);
    }

    private static String checkedDigest(Section account, String digest) {
        if (!DIGEST.matcher(digest).matches()) {
            throw account.error("key_sha256", "must be 64 hexadecimal digits, as `sluice-http new-key` prints them");
        }
        return digest;
    }

    private static void claim(Map<String, String> owners, String digest, String name, Section account, String key) {
        String owner = owners.putIfAbsent(digest, name);
        if (owner != null && !owner.equals(name)) {
            throw account.error(key, "is a key of " + Texts.quote(owner) + " too. Give each account its own");
        }
    }
}
