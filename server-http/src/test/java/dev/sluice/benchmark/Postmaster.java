package dev.sluice.benchmark;

import dev.sluice.jdbc.testing.Programs;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;
import java.nio.file.Path;
import java.util.List;

/** Stops and starts the test engines' PostgreSQL. */
final class Postmaster {
    private final TestDatabase system = TestEngines.POSTGRES.systemDatabase();
    private final String control;
    private final Path data;

    Postmaster() {
        if (!TestEngines.POSTGRES.isInstalled()) {
            throw new IllegalStateException("The fault run restarts PostgreSQL, so it needs one that is installed");
        }
        control = system.value("SELECT setting || '/pg_ctl' FROM pg_config WHERE name = 'BINDIR'");
        data = Path.of(system.value("SHOW data_directory"));
    }

    /** Stops it, either as in a crash or telling its clients first. */
    void stop(boolean crash) {
        control("--mode=" + (crash ? "immediate" : "fast"), "stop");
    }

    /** Only {@code restart} remembers the options that the server had. */
    void start() {
        control("--log=" + data.resolveSibling("log"), "restart");
    }

    int connectionsTo(TestDatabase database) {
        return Integer.parseInt(system.value("SELECT count(*) FROM pg_stat_activity WHERE backend_type ="
                + " 'client backend' AND datname = '" + database.name() + "'"));
    }

    int sleepingQueries() {
        return Integer.parseInt(system.value("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"));
    }

    private void control(String option, String action) {
        Programs.run(Programs.unprivileged(List.of(control, "--pgdata=" + data, option, action)));
    }
}
