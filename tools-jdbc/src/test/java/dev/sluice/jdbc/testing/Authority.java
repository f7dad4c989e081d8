package dev.sluice.jdbc.testing;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A certificate authority of a test's own, and what it has issued to a server named {@code localhost}.
 *
 * @param root the authority's own certificate
 */
public record Authority(Path root, Path serverCertificate, Path serverKey) {
    public static Authority create() {
        Path folder = Programs.scratchFolder("tls");
        Path rootKey = folder.resolve("root.key");
        Authority made =
                new Authority(folder.resolve("root.pem"), folder.resolve("server.pem"), folder.resolve("server.key"));
        issue("-subj", "/CN=" + folder.getFileName(), "-keyout", rootKey, "-out", made.root);
        issue(
                "-subj",
                "/CN=localhost",
                "-addext",
                "subjectAltName=DNS:localhost",
                "-addext",
                "basicConstraints=CA:FALSE",
                "-CA",
                made.root,
                "-CAkey",
                rootKey,
                "-keyout",
                made.serverKey,
                "-out",
                made.serverCertificate);
        return made;
    }

    private static void issue(Object... options) {
        Path openssl = Programs.find("openssl").findFirst().orElseThrow(() -> Programs.missing("openssl"));
        List<String> command = Stream.concat(
                        Stream.of(openssl, "req", "-x509", "-nodes", "-newkey", "rsa:2048"), Stream.of(options))
                .map(Object::toString)
                .toList();
        Programs.run(Programs.unprivileged(command));
    }
}
