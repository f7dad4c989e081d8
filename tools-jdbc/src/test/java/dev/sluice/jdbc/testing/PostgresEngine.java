package dev.sluice.jdbc.testing;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.postgresql.util.PasswordUtil;

/** The PostgreSQL under {@code SLUICE_POSTGRES_HOME}, or else the newest that is installed. */
final class PostgresEngine extends ServerEngine {
    @Override
    public String name() {
        return "postgres";
    }

    @Override
    public String user() {
        return "postgres";
    }

    @Override
    public TestDatabase systemDatabase() {
        return new TestDatabase(this, "postgres");
    }

    @Override
    Optional<Path> installedProgram() {
        String home = System.getenv("SLUICE_POSTGRES_HOME");
        if (home != null) {
            return Optional.of(Path.of(home, "bin", "initdb"));
        }
        File[] debianVersions = new File("/usr/lib/postgresql").listFiles();
        String[] folders = Stream.ofNullable(debianVersions)
                .flatMap(Stream::of)
                .map(version -> version + "/bin")
                .sorted(Comparator.reverseOrder())
                .toArray(String[]::new);
        return Programs.find("initdb", folders).findFirst();
    }

    @Override
    void start(Path initdb, Path folder, int port) throws IOException {
        // With the usual 4,096 rounds of hashing, logging in would be the tests' main cost.
        String verifier = PasswordUtil.encodeScramSha256(PASSWORD.toCharArray(), 1, new byte[16]);
        Path passwordFile = Files.writeString(folder.resolve("password"), verifier);
        String data = "--pgdata=" + folder.resolve("data");
        String control = initdb.toRealPath().resolveSibling("pg_ctl").toString();
        // The zone is neither UTC nor the JVM's, and neither may change a value.
        String settings = "-p %d -k %s -h 127.0.0.1 -F -c timezone=Asia/Kathmandu -c max_connections=300 -c jit=off";

        Programs.run(Programs.unprivileged(List.of(
                initdb.toString(),
                data,
                "--username=" + user(),
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--no-locale",
                "--no-sync")));
        Programs.run(Programs.unprivileged(List.of(
                control, data, "--log=" + folder.resolve("log"), "-o", settings.formatted(port, folder), "start")));
        Programs.atExit(() -> Programs.run(Programs.unprivileged(List.of(control, data, "--mode=immediate", "stop"))));
    }

    @Override
    Address startContainer() {
        return Containers.start("postgres:17", 5432, Map.of("POSTGRES_PASSWORD", PASSWORD));
    }

    @Override
    String jdbcUrl(Address address, String database) {
        return "jdbc:postgresql://%s/%s?sslmode=disable".formatted(address, database);
    }
}
