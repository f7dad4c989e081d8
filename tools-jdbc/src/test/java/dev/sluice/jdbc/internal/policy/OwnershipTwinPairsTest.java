package dev.sluice.jdbc.internal.policy;

import static dev.sluice.jdbc.testing.TestEngines.DUCKDB;
import static dev.sluice.jdbc.testing.TestEngines.H2_IN_MEMORY;
import static dev.sluice.jdbc.testing.TestEngines.MARIADB;
import static dev.sluice.jdbc.testing.TestEngines.POSTGRES;
import static dev.sluice.jdbc.testing.TestEngines.SQLITE;
import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static dev.sluice.result.ErrorCode.POLICY_ERROR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.Tenant;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Schemas in which a key or an attribute could give one tenant another's rows. */
final class OwnershipTwinPairsTest extends TwinPairs {
    @ParameterizedTest
    @MethodSource("engines")
    void theFiltersOfATenantAreKnownNotToFail(TestEngine engine) {
        String schema = """
                CREATE TABLE orgs (id INTEGER PRIMARY KEY);
                CREATE TABLE clients (id INTEGER PRIMARY KEY, org INTEGER, FOREIGN KEY (org) REFERENCES orgs (id));
                CREATE TABLE bills (id INTEGER PRIMARY KEY, client INTEGER, FOREIGN KEY (client) REFERENCES clients (id));
                CREATE TABLE mails (bill INTEGER, email VARCHAR(9), FOREIGN KEY (bill) REFERENCES bills (id));
                INSERT INTO orgs VALUES (1); INSERT INTO clients VALUES (1, 1); INSERT INTO bills VALUES (1, 1);
                INSERT INTO mails VALUES (1, 'a@b.c')
                """;
        Policy policy = Policy.open()
                .tenant(Tenant.of("orgs.id", "tenant"))
                .mask("mails.email", Mask.REDACT)
                .lookup("mails.email");
        try (Caller caller = Ruled.by(engine.createDatabase(schema), policy)) {
            assertThat(caller.call("preview_rows", "table", "mails", "match", Map.of("email", "a@b.c"))
                            .path("rows"))
                    .hasSize(1);
        }
    }

    @Test
    void noKeyThatMatchesTwoTenantsRowsGivesItsOwnToBoth() {
        String schema = """
                CREATE TABLE orgs (id int PRIMARY KEY); INSERT INTO orgs VALUES (1), (2);
                CREATE TABLE shops (code %s PRIMARY KEY, org int NOT NULL REFERENCES orgs); %s;
                CREATE TABLE notes (shop %s NOT NULL REFERENCES shops (code), body text); INSERT INTO notes VALUES (%s, 'SECRET')
                """;
        String child =
                "CREATE TABLE kiosks () INHERITS (shops); INSERT INTO shops VALUES (7, 2); INSERT INTO kiosks VALUES (7, 1)";
        for (TestDatabase database : List.of(
                SQLITE.createDatabase(
                        schema.formatted("text", "INSERT INTO shops VALUES ('07', 1), ('7', 2)", "int", "7")),
                SQLITE.createDatabase(
                        schema.formatted("text", "INSERT INTO shops VALUES ('07', 1), ('7', 2)", "string", "7")),
                SQLITE.createDatabase(schema.formatted("", "INSERT INTO shops VALUES ('07', 1), ('7', 2)", "int", "7")),
                SQLITE.createDatabase(
                        schema.formatted("blob", "INSERT INTO shops VALUES ('07', 1), ('7', 2)", "int", "7")),
                SQLITE.createDatabase(
                        schema.formatted("text", "INSERT INTO shops VALUES ('07', 1), ('7', 2)", "binary(16)", "7")),
                POSTGRES.createDatabase(schema.formatted(
                        "varchar(8)", "INSERT INTO shops VALUES ('a ', 1), ('a', 2)", "bpchar", "'a'")),
                DUCKDB.createDatabase(schema.formatted(
                        "text COLLATE NOCASE",
                        "INSERT INTO shops VALUES ('a', 1), ('A', 2)",
                        "text COLLATE NOCASE",
                        "'A'")),
                SQLITE.createDatabase(schema.replace(" %s PRIMARY KEY,", " %s,")
                        .formatted(
                                "text COLLATE NOCASE",
                                "CREATE UNIQUE INDEX by_code ON shops (code COLLATE BINARY); INSERT INTO shops VALUES ('a', 1), ('A', 2)",
                                "text",
                                "'A'")),
                POSTGRES.createDatabase(schema.formatted(
                        "varchar(9)", "INSERT INTO shops VALUES ('a ', 1), ('a', 2)", "char(9)", "'a'")),
                POSTGRES.createDatabase(schema.formatted("int", child, "int", "7")))) {
            try (Caller caller = Ruled.by(database, Policy.open().tenant(Tenant.of("orgs.id", "tenant")))) {
                assertThat(caller.rows("SELECT count(*) FROM shops")).isEqualTo("[[1]]");
                assertThat(caller.result("run_select", "sql", "SELECT * FROM notes")
                                .json())
                        .doesNotContain("SECRET");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("mySqlFamily")
    void aLongNumberIsNeverRoundedToItsNeighbour(TestEngine engine) {
        long own = 1234567890123456789L;
        JdbcConnection connection = JdbcConnection.of(engine.createDatabase(
                        "CREATE TABLE notes (id INT, org BIGINT, wide DECIMAL(20)); INSERT INTO notes VALUES (1, %1$d, %1$d), (2, %2$d, %2$d)"
                                .formatted(own, own + 1))
                .url());
        Map<String, Object> attributes = Map.of("org", own, "orgs", List.of(own, 5L), "claim", String.valueOf(own));
        for (String rule :
                List.of("org = :org", "(:claim = notes.org)", "id > 0 AND org IN (:orgs)", "wide IN (:org)")) {
            try (Caller caller = Ruled.by(connection, Policy.open().rows("notes", rule), attributes)) {
                assertThat(caller.rows("SELECT id FROM notes")).as(rule).isEqualTo("[[1]]");
            }
        }
        for (String rule :
                List.of("wide IN (:orgs)", "coalesce(org, 0) = :claim", ":org IN (org, id)", "0 + org = :org")) {
            try (Caller caller = Ruled.by(connection, Policy.open().rows("notes", rule), attributes)) {
                caller.refused(POLICY_ERROR, "run_select", "sql", "SELECT id FROM notes");
            }
        }
    }

    @Test
    void noLongNumberIsComparedWithAFloat() {
        JdbcConnection connection = JdbcConnection.of(
                DUCKDB.createDatabase("CREATE TABLE notes (org DOUBLE)").url());
        Policy policy = Policy.open().rows("notes", "org = :org");
        try (Caller large = Ruled.by(connection, policy, Map.of("org", 76561198000000001L));
                Caller small = Ruled.by(connection, policy, Map.of("org", 20000001))) {
            large.refused(POLICY_ERROR, "run_select", "sql", "SELECT 1 FROM notes");
            assertThat(small.rows("SELECT 1 FROM notes")).isEqualTo("[]");
        }
    }

    @Test
    void noNumberMatchesTheTextOfAnotherTenant() {
        String schema = "CREATE TABLE notes (org VARCHAR(9), id INT); INSERT INTO notes VALUES ('1', 1), ('01', 2)";
        for (TestEngine engine : List.of(H2_IN_MEMORY, DUCKDB)) {
            JdbcConnection connection =
                    JdbcConnection.of(engine.createDatabase(schema).url());
            Policy policy = Policy.open().rows("notes", "org IN (:org)");
            try (Caller number = Ruled.by(connection, policy, Map.of("org", List.of(1)));
                    Caller text = Ruled.by(connection, policy, Map.of("org", "1"))) {
                number.refused(POLICY_ERROR, "run_select", "sql", "SELECT id FROM notes");
                assertThat(text.rows("SELECT id FROM notes")).isEqualTo("[[1]]");
            }
        }
    }

    @Test
    void oneKeyDoesNotOwnThePartitionThatHasAnother() {
        String schema = """
                CREATE TABLE orgs (id int PRIMARY KEY); CREATE TABLE staff (id int, kind text, UNIQUE (kind, id));
                CREATE TABLE notes (kind text, about int NOT NULL, body text) PARTITION BY LIST (kind);
                CREATE TABLE org_notes PARTITION OF notes (FOREIGN KEY (about) REFERENCES orgs) FOR VALUES IN ('org');
                CREATE TABLE staff_notes PARTITION OF notes (FOREIGN KEY (kind, about) REFERENCES staff (kind, id)) DEFAULT;
                CREATE TABLE shifts (kind text, org int REFERENCES orgs, FOREIGN KEY (kind, org) REFERENCES staff (kind, id))
                    PARTITION BY LIST (kind);
                CREATE TABLE all_shifts PARTITION OF shifts DEFAULT
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().tenant(Tenant.of("orgs.id", "tenant")))) {
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM notes");
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM staff_notes");
            assertThat(caller.rows("SELECT * FROM shifts")).isEqualTo("[]");
        }
    }

    @ParameterizedTest
    @CsvSource({"VARBINARY(30), false", "DOUBLE, false", "VARCHAR(30), false", "INT UNSIGNED, true", "DECIMAL(20), true"
    })
    void aKeyToANumberIsFollowedOnlyFromAnExactOne(String type, boolean isFollowed) {
        TestDatabase database = MARIADB.createDatabase(
                "CREATE TABLE orgs (id BIGINT PRIMARY KEY); CREATE TABLE notes (org " + type + ")");
        Tenant tenant = Tenant.of("orgs.id", "tenant").via("notes", "org", "orgs.id");
        try (Caller caller = Ruled.by(database, Policy.open().tenant(tenant))) {
            assertThat(caller.result("run_select", "sql", "SELECT 1 FROM notes").errorCode())
                    .isEqualTo(isFollowed ? Optional.empty() : Optional.of(POLICY_ERROR));
        }
    }

    @Test
    void aTableThatTheLoginCannotReadStillCountsAmongTheKeys() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE orgs (id int PRIMARY KEY); CREATE TABLE projects (id int PRIMARY KEY, org int NOT NULL REFERENCES orgs);
                CREATE TABLE tasks (id int PRIMARY KEY, project int NOT NULL REFERENCES projects);
                CREATE TABLE notes (task int NOT NULL REFERENCES tasks, author int NOT NULL REFERENCES orgs);
                CREATE TABLE docs (project int NOT NULL REFERENCES projects, reviewed_by int REFERENCES orgs)
                """);
        String login = database.name() + "_low";
        database.execute("CREATE ROLE %1$s LOGIN PASSWORD 'low'; GRANT SELECT ON orgs, tasks, docs, notes TO %1$s"
                .formatted(login));
        JdbcConnection connection = JdbcConnection.of(database.url().replaceFirst("//[^@]*@", "//" + login + ":low@"));
        for (Policy policy : List.of(
                Policy.open().tenant(Tenant.of("orgs.id", "org")), Policy.open().rows("orgs", "id = :org"))) {
            try (Caller caller = Ruled.by(connection, policy, Map.of("org", 1))) {
                assertThat(PolicyFixture.tables(caller)).containsExactly("orgs");
            }
        }
    }

    @Test
    void theTenantColumnMeansWhatItsOwnKeySays() {
        String schema = """
                CREATE TABLE orgs (id int PRIMARY KEY, legacy int UNIQUE); INSERT INTO orgs VALUES (1, 2), (2, 1);
                CREATE TABLE bills (org int REFERENCES orgs); CREATE TABLE notes (org int);
                CREATE TABLE old (org int REFERENCES orgs (legacy)); INSERT INTO old VALUES (1), (2)
                """;
        Tenant tenant = Tenant.of("orgs.id", "tenant").column("org");
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().tenant(tenant))) {
            assertThat(caller.rows("SELECT org FROM old")).isEqualTo("[[2]]");
            assertThat(PolicyFixture.tables(caller)).containsExactly("bills", "old", "orgs");
        }
    }

    @Test
    void aParentsKeyDoesNotOwnTheChildThatHasAnother() {
        String schema = """
                CREATE TABLE orgs (id int PRIMARY KEY); CREATE TABLE staff (id int PRIMARY KEY); CREATE TABLE base (id int);
                CREATE TABLE notes (about int REFERENCES orgs);
                CREATE DOMAIN ref AS int; CREATE DOMAIN org_ref AS ref; CREATE TABLE pins (about org_ref REFERENCES orgs);
                CREATE TABLE staff_notes (extra text, FOREIGN KEY (about) REFERENCES staff) INHERITS (base, notes);
                CREATE TABLE old_pins (FOREIGN KEY (about) REFERENCES orgs) INHERITS (pins)
                """;
        TestDatabase database = POSTGRES.createDatabase(schema);
        Tenant tenant = Tenant.of("orgs.id", "tenant");
        try (Caller caller = Ruled.by(database, Policy.open().tenant(tenant));
                Caller told = Ruled.by(database, Policy.open().tenant(tenant.via("notes", "about")))) {
            assertThat(PolicyFixture.tables(caller)).containsExactly("orgs", "pins");
            told.refused(POLICY_ERROR, "list_tables");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "org = :one | false",
                "loose = :one | false",
                "team = :padded | false",
                ":one = team AND org <> 'z' | true",
                "team IN (SELECT id FROM teams WHERE id = :one) | true",
                "EXISTS (SELECT 1 FROM teams t WHERE t.id IN (:one)) | true",
                "EXISTS (SELECT 1 FROM teams t WHERE notes.org = :one) | false",
                "team IN (SELECT id FROM teams) AND id = :one | false",
                "org IS NOT DISTINCT FROM :one | false",
                ":one IN (team, org) | false",
                ":padded IN (SELECT id FROM teams) | false",
                ":one IN (SELECT id FROM teams) | true"
            })
    void anAttributeIsJudgedByTheColumnThatItMeets(String rule, boolean isSound) {
        JdbcConnection connection = JdbcConnection.of(H2_IN_MEMORY
                .createDatabase(
                        "CREATE TABLE teams (id INT); CREATE TABLE notes (id VARCHAR(9), org VARCHAR(9), loose VARCHAR_IGNORECASE(9), team INT)")
                .url());
        try (Caller caller =
                Ruled.by(connection, Policy.open().rows("notes", rule), Map.of("one", 1, "padded", "01"))) {
            assertThat(caller.result("run_select", "sql", "SELECT 1 FROM notes").errorCode())
                    .isEqualTo(isSound ? Optional.empty() : Optional.of(POLICY_ERROR));
        }
    }

    @Test
    void aKeyToAColumnThatTenantsShareGivesNoOwner() {
        String schema = """
                CREATE TABLE orgs (id INTEGER PRIMARY KEY);
                CREATE TABLE bills (id INTEGER PRIMARY KEY, org INTEGER REFERENCES orgs (id), number INTEGER);
                CREATE TABLE items (bill INTEGER REFERENCES bills (number))
                """;
        TestDatabase database = SQLITE.createDatabase(schema);
        Tenant tenant = Tenant.of("orgs.id", "tenant");
        try (Caller caller = Ruled.by(database, Policy.open().tenant(tenant));
                Caller told = Ruled.by(database, Policy.open().tenant(tenant.via("items", "bill")))) {
            assertThat(PolicyFixture.tables(caller)).containsExactly("bills", "orgs");
            told.refused(POLICY_ERROR, "list_tables");
        }
    }
}
