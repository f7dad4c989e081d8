package dev.sluice.benchmark;

import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngines;

/** A PostgreSQL database of visits by 10,000 people. A row's tenant is its id modulo {@link #TENANTS}. */
final class Visits {
    static final int TENANTS = 20;

    private Visits() {}

    static TestDatabase create(int visits) {
        return TestEngines.POSTGRES.createDatabase("""
                CREATE TABLE people AS
                SELECT id, id %% %2$d AS tenant_id, 'Person ' || id AS name FROM generate_series(0, 9999) id;
                CREATE TABLE visits AS
                SELECT id, id %% %2$d AS tenant_id, id %% 10000 AS person_id,
                       'person' || id %% 10000 || '@example.com' AS email,
                       (id %% 50000 * 0.03)::numeric(10, 2) AS spent,
                       timestamp '2026-03-01' + id * interval '11 seconds' AS began_at,
                       id %% 7 < 2 AS returning_visitor, '/articles/' || id %% 4001 AS page
                FROM generate_series(0, %1$d - 1) id;
                ALTER TABLE people ADD PRIMARY KEY (id);
                ALTER TABLE visits ADD PRIMARY KEY (id);
                """.formatted(visits, TENANTS), "VACUUM ANALYZE");
    }

    /** Returns a configuration with the accounts {@code open} and {@code filtered}, which sees tenant 0. */
    static String configuration(TestDatabase database) {
        return """
                connections:
                  visits: {url: "%s"}
                limits: {max_bytes: 1000000}
                roles:
                  open: {connections: {visits: {}}}
                  filtered:
                    connections:
                      visits:
                        rows: {visits: "tenant_id = :tenant", people: "tenant_id = :tenant"}
                accounts:
                """.formatted(database.url())
                + HttpSluice.account("open", "open", 0)
                + HttpSluice.account("filtered", "filtered", 0);
    }
}
