package dev.sluice.jdbc.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.engine.duckdb.DuckDb;
import dev.sluice.jdbc.internal.engine.files.Folders;
import dev.sluice.jdbc.internal.engine.mysql.MySql;
import dev.sluice.jdbc.internal.engine.postgres.Postgres;
import dev.sluice.jdbc.internal.engine.sqlite.Sqlite;
import dev.sluice.jdbc.internal.engine.trino.Trino;
import dev.sluice.jdbc.internal.source.Engine;
import dev.sluice.jdbc.internal.source.Location;
import java.util.List;

/** Every engine that Sluice knows. */
public final class Engines {
    private static final List<Engine> ALL = List.of(
            new Postgres(),
            new MySql("mysql"),
            new MySql("mariadb"),
            new Sqlite(),
            new Trino(),
            new DuckDb(),
            new Folders());

    private Engines() {}

    /**
     * Returns the engine for a URL or a path.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Engine of(Location location) {
        for (Engine engine : ALL) {
            if (engine.accepts(location)) {
                return engine.at(location);
            }
        }
        throw new IllegalArgumentException("The URL is neither a database file nor one of the schemes "
                + ALL.stream().map(engine -> engine.name() + ":").collect(joining(" "))
                + " as in postgres://user@host/database or sqlite:./shop.db");
    }
}
