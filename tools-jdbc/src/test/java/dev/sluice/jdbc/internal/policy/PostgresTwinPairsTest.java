package dev.sluice.jdbc.internal.policy;

import static dev.sluice.jdbc.testing.TestEngines.POSTGRES;
import static dev.sluice.result.ErrorCode.FORBIDDEN;
import static dev.sluice.result.ErrorCode.FUNCTION_NOT_ALLOWED;
import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static dev.sluice.result.ErrorCode.POLICY_ERROR;
import static dev.sluice.result.ErrorCode.SQL_ERROR;
import static dev.sluice.result.ErrorCode.UNSUPPORTED_SQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.Tenant;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Written twins for what is peculiar to PostgreSQL. */
final class PostgresTwinPairsTest extends TwinPairs {
    @Test
    void postgresComparesNoCompositeWithTheStatisticsOfFilteredOutRows() {
        String schema = """
                CREATE TYPE address AS (street text, town text);
                CREATE TABLE homes (tenant_id int, place address);
                INSERT INTO homes VALUES (1, ('a', 'b')), (2, ('SECRET', 'b')), (2, ('SECRET', 'b'));
                ANALYZE
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().rows("homes", "tenant_id = 1"))) {
            // The second fields cannot be compared, which is found out only where the first are equal.
            assertThat(caller.rows("SELECT 1 FROM homes WHERE place = ROW('SECRET'::text, 1)"))
                    .isEqualTo("[]");
            assertThat(caller.rows("SELECT 1 FROM homes WHERE place = ROW('a'::text, 'b'::text)"))
                    .isEqualTo("[[1]]");
        }
    }

    @Test
    void theStampsOfOpenTablesDoNotTellWhatAHiddenOneJoins() {
        String schema = """
                CREATE TABLE patients (id int PRIMARY KEY); CREATE TABLE cases (patient int REFERENCES patients);
                INSERT INTO patients VALUES (1), (2); INSERT INTO cases VALUES (2)
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().hideTables("cases"))) {
            for (String stamp : List.of("xmax", "p.xmax", "(p).xmax", "xmax(p)", "p.\"xmax\"", "XMIN", "cmax")) {
                assertThat(caller.result("run_select", "sql", "SELECT " + stamp + " FROM patients p")
                                .errorCode())
                        .as(stamp)
                        .isPresent();
            }
            assertThat(caller.rows("SELECT xmax FROM (SELECT max(id) AS xmax FROM patients) bounds"))
                    .isEqualTo("[[2]]");
        }
    }

    @Test
    void neitherOnlyNorARepeatedKeyTellsWhichRowsLieInAHiddenChild() {
        String schema = """
                CREATE TABLE people (id int PRIMARY KEY, name text, status text);
                CREATE TABLE flagged (CHECK (status = 'flagged')) INHERITS (people);
                INSERT INTO people VALUES (1, 'b', 'fine'); INSERT INTO flagged VALUES (1, 'a', 'flagged')
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().hideColumns("people.status"))) {
            caller.refused(UNSUPPORTED_SQL, "run_select", "sql", "SELECT name FROM ONLY people");
            assertThat(names(caller, "people")).isEqualTo("ab");
        }
    }

    @Test
    void aLookupDoesNotChooseTheRowsOnWhichAFilterFails() {
        String schema =
                "CREATE TABLE users (tenant text, email text); INSERT INTO users VALUES ('oops', 'bo@example.com')";
        Policy policy = Policy.open()
                .rows("users", "tenant::int = 1")
                .mask("users.email", Mask.REDACT)
                .lookup("users.email");
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(schema), policy)) {
            caller.refused(FORBIDDEN, "preview_rows", "table", "users", "match", Map.of("email", "bo@example.com"));
        }
    }

    @Test
    void noPartitionChoosesTheRowsOnWhichAFilterFails() {
        String schema = """
                CREATE TABLE pay (salary int, tenant text) PARTITION BY RANGE (salary);
                CREATE TABLE high PARTITION OF pay FOR VALUES FROM (500) TO (MAXVALUE); INSERT INTO pay VALUES (900, 'oops')
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().rows("pay", "tenant::int = 1"))) {
            caller.refused(UNSUPPORTED_SQL, "run_select", "sql", "SELECT 1 FROM high");
        }
    }

    @Test
    void aPathIntoAValueMayBearTheNamesOfAHiddenTable() {
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(SALES), Policy.open().hideTables("sales"))) {
            assertThat(caller.rows("SELECT (r).public.sales FROM (SELECT p AS public FROM (SELECT 1 AS sales) p) r"))
                    .isEqualTo("[[1]]");
        }
    }

    @Test
    void anUnknownExtensionsFunctionIsGivenNoTextThatItCouldRun() {
        String schema = SALES + """
                ; CREATE EXTENSION lo; CREATE EXTENSION unaccent;
                CREATE FUNCTION total(source text) RETURNS int IMMUTABLE LANGUAGE plpgsql
                    AS 'DECLARE n int; BEGIN EXECUTE ''SELECT sum(amount) FROM '' || source INTO n; RETURN n; END';
                CREATE FUNCTION compiled(int) RETURNS int STABLE LANGUAGE internal AS 'int4abs';
                CREATE FUNCTION twice(int) RETURNS int IMMUTABLE LANGUAGE sql AS 'SELECT 2 * $1';
                ALTER EXTENSION lo ADD FUNCTION total; ALTER EXTENSION lo ADD FUNCTION compiled;
                CREATE FUNCTION act(int) RETURNS void IMMUTABLE LANGUAGE sql AS '';
                ALTER EXTENSION lo ADD FUNCTION twice; ALTER EXTENSION unaccent ADD FUNCTION act
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().hideTables("sales"))) {
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT total('public.sales')");
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT compiled(1)");
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT act(1)");
            assertThat(caller.rows("SELECT twice(2), unaccent('é')")).isEqualTo("[[4,\"e\"]]");
        }
    }

    @Test
    void noParentShowsWhatAChildComputesOrWhatIsATenants() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE people (id int, tail text); CREATE TABLE orgs (id int PRIMARY KEY);
                CREATE TABLE staff (ssn text, tail text GENERATED ALWAYS AS (right(ssn, 4)) STORED, org int) INHERITS (people);
                INSERT INTO staff (id, ssn) VALUES (1, '1234');
                CREATE TABLE clients (org int); CREATE TABLE named (name text); CREATE TABLE patrons () INHERITS (clients, named);
                CREATE TABLE tags (tag text); CREATE TABLE own_tags (owner int REFERENCES orgs) INHERITS (tags)
                """);
        Tenant tenant = Tenant.of("orgs.id", "tenant").column("org").shared("people", "named", "tags");
        try (Caller hiding = Ruled.by(database, Policy.open().hideColumns("*.ssn"));
                Caller owning = Ruled.by(database, Policy.open().tenant(tenant))) {
            assertThat(hiding.rows("SELECT * FROM people")).isEqualTo("[[1]]");
            assertThat(PolicyFixture.tables(owning)).containsExactly("clients", "orgs");
        }
    }

    @Test
    void aChildsOwnColumnIsNeitherItsParentsNorASecretOfItsSibling() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE vehicles (vin text); CREATE TABLE cars (doors int CHECK (doors > 0)) INHERITS (vehicles);
                CREATE TABLE bikes (gears int) INHERITS (vehicles); CREATE TABLE repairs (doors int)
                """);
        try (Caller masked = Ruled.by(database, Policy.open().mask("vehicles.vin", Mask.REDACT));
                Caller slipped =
                        Ruled.by(database, Policy.open().rows("repairs", "doors IN (SELECT doors FROM vehicles)"))) {
            assertThat(masked.rows("SELECT * FROM bikes, ONLY vehicles")).isEqualTo("[]");
            slipped.refused(POLICY_ERROR, "run_select", "sql", "SELECT 1 FROM repairs");
        }
    }

    @Test
    void noGeneratedColumnTellsARowsPartition() {
        String schema = """
                CREATE TABLE tests (id int, sick bool, part oid GENERATED ALWAYS AS (tableoid) STORED) PARTITION BY LIST (sick);
                CREATE TABLE tests_all PARTITION OF tests DEFAULT; INSERT INTO tests VALUES (1, true)
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().hideColumns("tests.sick"))) {
            assertThat(caller.rows("SELECT * FROM tests")).isEqualTo("[[1]]");
        }
    }

    @Test
    void aParentsRowsDoNotComeInTheOrderOfAChildsOwnColumn() {
        String schema = """
                CREATE TABLE people (id int); CREATE TABLE staff (pay int, pad char(900) DEFAULT 'x') INHERITS (people);
                ALTER TABLE staff ALTER pad SET STORAGE plain; CREATE INDEX ON staff (pay, id);
                INSERT INTO staff (id, pay) SELECT n, -n FROM generate_series(1, 300) n;
                CREATE VIEW everyone AS SELECT id FROM people
                """;
        try (Caller caller = Ruled.by(
                POSTGRES.createDatabase(schema, "VACUUM ANALYZE people, staff"),
                Policy.open().hideColumns("*.pay"))) {
            assertThat(caller.rows("SELECT * FROM people LIMIT 2")).isEqualTo("[[1],[2]]");
            assertThat(caller.call("describe_table", "table", "people").toString())
                    .doesNotContain("pay");
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM everyone");
        }
    }

    @Test
    void aPlanDoesNotTellWhichValuesHaveAPartitionOfTheFiltersTable() {
        String schema = """
                CREATE TABLE people (id int PRIMARY KEY); CREATE TABLE members (org int, person int) PARTITION BY LIST (person);
                CREATE TABLE members_7 PARTITION OF members FOR VALUES IN (7)
                """;
        Policy policy = Policy.open()
                .hideTables("members")
                .rows("people", "EXISTS (SELECT 1 FROM members m WHERE m.person = people.id AND m.org = 1)");
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(schema), policy)) {
            assertThat(caller.call("explain_select", "sql", "SELECT * FROM people WHERE id = 7")
                            .path("plan"))
                    .isEqualTo(caller.call("explain_select", "sql", "SELECT * FROM people WHERE id = 8")
                            .path("plan"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'abc' LIKE ANY (patterns)",
                "docs.mine",
                "coalesce(ends, now()) >= now()",
                "'abc' LIKE '%' || tail",
                "wide > 1.5::float8",
                "wide BETWEEN 0 AND narrow"
            })
    void noConditionChoosesTheRowsOnWhichAFilterComputesUnseen(String filter) {
        String schema = """
                CREATE TABLE docs (id int, patterns text[], note text, ends date, tail text, wide numeric, narrow float8);
                INSERT INTO docs VALUES (2, ARRAY['a' || chr(92)], 'x', '300000-01-01', 'a' || chr(92), 1e400, 1);
                CREATE FUNCTION mine(docs) RETURNS bool IMMUTABLE LANGUAGE sql AS 'SELECT $1.note::int = 1'
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().rows("docs", filter))) {
            caller.refused(SQL_ERROR, "run_select", "sql", "SELECT 1 FROM docs WHERE id = 1");
        }
    }

    @Test
    void aViewThatOnlyComparesSortsAndCountsIsKnownNotToFail() {
        String schema = SALES + """
                ; CREATE VIEW codes AS SELECT code, count(*) AS n FROM sales WHERE code IN ('a', '7')
                    GROUP BY code ORDER BY code DESC NULLS LAST
                """;
        Policy policy = Policy.open()
                .hideTables("sales")
                .trustViews("codes")
                .mask("codes.code", Mask.REDACT)
                .lookup("codes.code");
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(schema), policy)) {
            assertThat(caller.call("preview_rows", "table", "codes", "match", Map.of("code", "a"))
                            .path("rows"))
                    .hasToString("[[\"***\",2]]");
        }
    }

    /** A value is compressed or not by the size of its whole row. */
    @Test
    void postgresTellsNoStoredSize() {
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(SALES), OWN_SALES)) {
            caller.refused(FUNCTION_NOT_ALLOWED, "run_select", "sql", "SELECT pg_column_size(code) FROM sales");
        }
    }

    @Test
    void anOrderingMayMeanAFieldThatAStarHasOpened() {
        String schema = """
                CREATE TYPE address AS (id int);
                CREATE TABLE homes (id int, tenant_id int, place address);
                INSERT INTO homes VALUES (1, 1, ROW(9)), (2, 1, ROW(3))
                """;
        try (Caller caller =
                Ruled.by(POSTGRES.createDatabase(schema), Policy.open().rows("homes", "tenant_id = 1"))) {
            assertThat(caller.rows("SELECT (place).* FROM homes ORDER BY id LIMIT 1"))
                    .isEqualTo("[[3]]");
        }
    }

    @Test
    void postgresTellsOfNoHiddenSchemaOrTableByAMissingName() {
        String schema = """
                CREATE SCHEMA vault; CREATE TABLE vault.keys (id int); CREATE TABLE vault (id int);
                CREATE TYPE place AS (_vault text, _other text);
                CREATE TABLE homes (tenant_id int, at place, name text); INSERT INTO homes VALUES (1, ('a', 'b'), '.x')
                """;
        Policy policy = Policy.open().hideTables("vault", "vault.*").rows("homes", "tenant_id = 1");
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(schema), policy)) {
            for (String sql : List.of(
                    "SELECT 'a' COLLATE %s.x",
                    "SELECT 1 OPERATOR(%s.+) 1",
                    "SELECT to_tsvector(('%s' || name)::regconfig, 'a') FROM homes",
                    "SELECT ('{}'::text)._%s",
                    "SELECT (name)._%s FROM homes",
                    "SELECT (at)._other._%s FROM homes",
                    "SELECT g._%s FROM unnest(ARRAY['{}']) g",
                    "SELECT (at)._other FROM homes, LATERAL (SELECT ('{}')._%s) x")) {
                assertAnsweredAlike(caller, sql);
            }
            assertThat(caller.rows("SELECT (at)._vault || (h.at)._other, x._id"
                            + " FROM homes h, jsonb_to_record('{\"_id\": 7}') AS x (_id int)"))
                    .isEqualTo("[[\"ab\",7]]");
        }
    }

    @Test
    void postgresCountsNobodysTransactions() {
        try (Caller caller = Ruled.by(POSTGRES.createDatabase(SALES), OWN_SALES)) {
            for (String age : List.of(
                    "age('3'::xid)",
                    "age(xid '3')",
                    "age(xid('3'))",
                    "age(xid('3'::xid8))",
                    "age(('3'::xid8).xid)",
                    "age(('{3}'::_xid)[1])",
                    "age(xidin('3'))",
                    "mxid_age('3')")) {
                assertThat(caller.result("run_select", "sql", "SELECT " + age).errorCode())
                        .as(age)
                        .isPresent();
            }
            assertThat(caller.rows("SELECT xid + x.xid FROM (SELECT 1 AS xid) x"))
                    .isEqualTo("[[2]]");
        }
    }

    @Test
    void aTableWithAForeignPartitionIsHiddenUntilItIsTrusted() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE FOREIGN DATA WRAPPER far; CREATE SERVER shard FOREIGN DATA WRAPPER far;
                CREATE TABLE vault (id int); CREATE TABLE events (id int) PARTITION BY LIST (id);
                CREATE TABLE near PARTITION OF events FOR VALUES IN (1); INSERT INTO events VALUES (1);
                CREATE FOREIGN TABLE remote PARTITION OF events DEFAULT SERVER shard;
                CREATE VIEW recent AS SELECT * FROM events
                """);
        Policy policy = Policy.open().hideTables("vault");
        try (Caller caller = Ruled.by(database, policy);
                Caller trusting = Ruled.by(database, policy.trustViews("events"))) {
            for (String table : List.of("events", "remote", "recent")) {
                caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM " + table);
            }
            assertThat(trusting.call("list_tables").toString()).contains("events", "recent");
            assertThat(caller.rows("SELECT * FROM near")).isEqualTo("[[1]]");
        }
    }

    @Test
    void aChildOfAForeignTableIsJudgedAsAnyOther() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE FOREIGN DATA WRAPPER far; CREATE SERVER shard FOREIGN DATA WRAPPER far;
                CREATE FOREIGN TABLE guests (id int, tier text) SERVER shard;
                CREATE TABLE upstairs (CHECK (tier = 'gold')) INHERITS (guests)
                """);
        try (Caller caller = Ruled.by(database, Policy.open().hideColumns("guests.tier"))) {
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM upstairs");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(); CREATE TABLE upstairs (tier text CHECK (tier = 'gold')) INHERITS (guests)",
                "(tier text); CREATE TABLE upstairs (CHECK (to_jsonb(upstairs) ->> 'tier' = 'gold')) INHERITS (guests)",
                "(tier text CHECK (tier = 'plain') NO INHERIT); CREATE TABLE upstairs () INHERITS (guests)",
                "(tier text); CREATE TABLE gold (tier text CHECK (tier = 'gold')); CREATE TABLE upstairs () INHERITS (guests, gold)"
            })
    void aChildIsHiddenByAnyCheckThatSetsItApartByAHiddenColumn(String family) {
        TestDatabase database = POSTGRES.createDatabase("CREATE TABLE guests " + family + """
                ; ALTER TABLE guests ADD id int CHECK (id > 0); CREATE TABLE staff (badge text CHECK (badge <> '')) INHERITS (guests)
                """);
        try (Caller caller = Ruled.by(database, Policy.open().hideColumns("*.tier"));
                Caller other = Ruled.by(database, Policy.open().hideColumns("*.badge"))) {
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM upstairs");
            assertThat(other.rows("SELECT * FROM upstairs")).isEqualTo("[]");
        }
    }
}
