package dev.sluice.jdbc.internal.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.jdbc.JdbcTools;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestEngines;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs Sluice in a class loader of its own, which lacks DuckDB. */
final class LibraryTest {
    @Test
    void onlyWhatNeedsDuckDbAsksForItAndSaysThatItIsMissing(@TempDir Path folder) throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.contains("duckdb_jdbc") && !entry.contains("commons-csv")) {
                jars.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader bare = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            @SuppressWarnings("unchecked")
            BiFunction<String, Path, List<String>> host = (BiFunction<String, Path, List<String>>)
                    bare.loadClass(Host.class.getName()).getConstructor().newInstance();

            List<String> replies =
                    host.apply(TestEngines.POSTGRES.createDatabase().url(), folder);

            assertThat(replies.subList(0, 2)).noneMatch(reply -> reply.contains("error"));
            assertThat(replies.subList(2, 5))
                    .allSatisfy(reply -> assertThat(reply).contains("unavailable", "org.duckdb:duckdb_jdbc"));
        }
    }

    public static final class Host implements BiFunction<String, Path, List<String>> {
        @Override
        public List<String> apply(String url, Path folder) {
            JdbcTools tools = JdbcTools.builder()
                    .connection("shop", url)
                    .connection("exports", "files:" + folder)
                    .connection("lake", "duckdb:" + folder.resolve("lake.duckdb"))
                    .build();
            try (Caller caller = new Caller(
                    Sluice.builder().provider(tools).audit(record -> {}).build(), Account.local())) {
                return List.of(
                        caller.result("list_connections").json(),
                        caller.result("run_select", "connection", "shop", "sql", "SELECT 1")
                                .json(),
                        caller.result("list_tables", "connection", "exports").json(),
                        caller.result("run_select", "connection", "lake", "sql", "SELECT abs(1)")
                                .json(),
                        caller.result(
                                        "run_federated_select",
                                        "sql",
                                        "FROM s",
                                        "sources",
                                        List.of(Map.of("name", "s", "connection", "shop", "sql", "SELECT 1")))
                                .json());
            }
        }
    }
}
