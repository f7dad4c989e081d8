package dev.sluice.jdbc.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What MySQL and MariaDB share, which is all but their programs. */
abstract class MySqlEngine extends ServerEngine {
    private final String name;
    private final String image;

    private MySqlEngine(String name, String image) {
        this.name = name;
        this.image = image;
    }

    static MySqlEngine mySql() {
        return new MySqlEngine("mysql", "mysql:8.4") {
            @Override
            Optional<Path> installedProgram() {
                // MariaDB installs a mysqld too.
                return Programs.find("mysqld", System.getenv("SLUICE_MYSQL_HOME") + "/bin", "/usr/sbin")
                        .filter(program -> !Programs.run(List.of(program.toString(), "--version"))
                                .contains("MariaDB"))
                        .findFirst();
            }

            @Override
            void initialize(Path server, Path folder) {
                Programs.run(command(server, folder, "--initialize-insecure"));
            }
        };
    }

    static MySqlEngine mariaDb() {
        return new MySqlEngine("mariadb", "mariadb:11.4") {
            @Override
            Optional<Path> installedProgram() {
                return Programs.find("mariadbd", "/usr/sbin").findFirst();
            }

            @Override
            void initialize(Path server, Path folder) throws IOException {
                Path home = server.toRealPath().getParent().getParent();
                Path installer = Programs.find("mariadb-install-db", home + "/bin", home + "/scripts")
                        .findFirst()
                        .orElseThrow();
                Programs.run(command(installer, folder, "--basedir=" + home, "--skip-test-db"));
            }
        };
    }

    abstract void initialize(Path server, Path folder) throws IOException;

    @Override
    public String name() {
        return name;
    }

    @Override
    public String user() {
        return "root";
    }

    @Override
    public TestDatabase systemDatabase() {
        return new TestDatabase(this, "mysql");
    }

    @Override
    void start(Path server, Path folder, int port) throws IOException {
        initialize(server, folder);
        Path firstStatements = Files.writeString(folder.resolve("init.sql"), """
                DROP USER IF EXISTS root@'127.0.0.1';
                CREATE USER root@'127.0.0.1' IDENTIFIED BY '%s';
                GRANT ALL ON *.* TO root@'127.0.0.1' WITH GRANT OPTION;
                """.formatted(PASSWORD));
        Programs.start(
                command(
                        server,
                        folder,
                        "--port=" + port,
                        "--bind-address=127.0.0.1",
                        "--socket=" + folder.resolve("socket"),
                        "--init-file=" + firstStatements,
                        "--secure-file-priv=" + folder,
                        "--skip-name-resolve",
                        "--skip-log-bin",
                        "--loose-mysqlx=0",
                        "--innodb-flush-log-at-trx-commit=0",
                        "--character-set-server=utf8mb4",
                        // The zone is neither UTC nor the JVM's, and neither may change a value.
                        "--default-time-zone=+05:45"),
                folder.resolve("log"));
    }

    @Override
    Address startContainer() {
        return Containers.start(image, 3306, Map.of("MYSQL_ROOT_PASSWORD", PASSWORD));
    }

    @Override
    String jdbcUrl(Address address, String database) {
        return "jdbc:mariadb://%s/%s?sslMode=disable&allowPublicKeyRetrieval=true&allowMultiQueries=true"
                .formatted(address, database);
    }

    private static List<String> command(Path program, Path folder, String... options) {
        List<String> command =
                new ArrayList<>(List.of(program.toString(), "--no-defaults", "--datadir=" + folder.resolve("data")));
        // A server that starts deletes every temporary table that it finds, another server's too.
        command.add("--tmpdir=" + folder);
        if (Programs.isRoot()) {
            command.add("--user=root");
        }
        command.addAll(List.of(options));
        return command;
    }
}
