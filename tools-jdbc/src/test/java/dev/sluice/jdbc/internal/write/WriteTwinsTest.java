package dev.sluice.jdbc.internal.write;

import static dev.sluice.jdbc.internal.write.Draft.delete;
import static dev.sluice.jdbc.internal.write.Draft.insert;
import static dev.sluice.jdbc.internal.write.Draft.update;
import static dev.sluice.jdbc.testing.TestEngines.MARIADB;
import static dev.sluice.jdbc.testing.TestEngines.POSTGRES;
import static dev.sluice.jdbc.testing.TestEngines.SQLITE;
import static dev.sluice.result.ErrorCode.CONFLICT;
import static dev.sluice.result.ErrorCode.CONSTRAINT_VIOLATION;
import static dev.sluice.result.ErrorCode.FORBIDDEN;
import static dev.sluice.result.ErrorCode.INVALID_ARGUMENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Grant;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.Tenant;
import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.limit.Limits;
import dev.sluice.state.StateStore;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes whose outcome could depend on a hidden row, on schemas that the shared shop does not have. */
final class WriteTwinsTest {
    private static final String CLUBS = """
            CREATE TABLE orgs (id INTEGER PRIMARY KEY);
            CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT, email TEXT);
            CREATE TABLE members (id INTEGER PRIMARY KEY, org INTEGER, person INTEGER);
            CREATE TABLE notes (id INTEGER PRIMARY KEY, org INTEGER, body TEXT, raw INTEGER,
                person INTEGER GENERATED ALWAYS AS (raw + 0) STORED REFERENCES people (id));
            INSERT INTO orgs VALUES (1), (2);
            INSERT INTO people VALUES (1, 'Ada', 'ada@example.com'), (2, 'Cy', 'cy@example.com');
            INSERT INTO members VALUES (1, 1, 1), (2, 2, 2);
            INSERT INTO notes (id, org, raw) VALUES (1, 1, 1), (2, 1, 2)
            """;
    private static final Policy OWN_CLUB = Policy.open()
            .tenant(Tenant.of("orgs.id", "tenant").column("org").referencedBy("people", "members.person"))
            .mask("people.email", Mask.REDACT);

    /** The tenant would see whoever gets that id later. */
    @Test
    void anUndeclaredKeyThatShowsRowsCannotClaimOneThatIsYetToCome() {
        try (Editor editor = over(SQLITE.createDatabase(CLUBS), OWN_CLUB)) {
            assertThat(editor.cannotWrite(FORBIDDEN, insert("members", "{`id`: 9, `org`: 1, `person`: 3}")))
                    .isEqualTo(editor.cannotWrite(FORBIDDEN, insert("members", "{`id`: 9, `org`: 1, `person`: 2}")));
            editor.cannotWrite(FORBIDDEN, update("members", "{`person`: 3}", "id = 1"));
            editor.write(insert("members", "{`id`: 9, `org`: 1, `person`: 1}"));
        }
    }

    @Test
    void aGeneratedKeyCannotBePointedAtAHiddenRow() {
        try (Editor editor = over(SQLITE.createDatabase(CLUBS), OWN_CLUB)) {
            editor.cannotWrite(FORBIDDEN, insert("notes", "{`id`: 9, `org`: 1, `raw`: 2}"));
            editor.cannotWrite(FORBIDDEN, update("notes", "{`raw`: 2}", "id = 1"));
            editor.write(insert("notes", "{`id`: 9, `org`: 1, `raw`: 1}"));
            editor.write(update("notes", "{`body`: `kept`}", "id = 2"));
        }
    }

    @Test
    void aProposalRunsNoCheckThatCouldReadAHiddenTable() {
        String schema = """
                CREATE TABLE vault AS SELECT 5 AS cap;
                CREATE FUNCTION cap() RETURNS int STABLE LANGUAGE sql AS 'SELECT cap FROM vault';
                CREATE TABLE bids (id int PRIMARY KEY, amount int CHECK (amount <= cap()) CHECK (abs(amount) > 0))
                """;
        try (Editor editor = over(POSTGRES.createDatabase(schema), Policy.open().hideTables("vault"))) {
            editor.cannotApply(CONSTRAINT_VIOLATION, insert("bids", "{`id`: 1, `amount`: 7}"));
            editor.cannotPropose(CONSTRAINT_VIOLATION, insert("bids", "{`id`: 1, `amount`: 0}"));
        }
    }

    @Test
    void aConditionThatFindsNoRowSaysThatItComparedAMask() {
        try (Editor editor = over(SQLITE.createDatabase(CLUBS), OWN_CLUB)) {
            Draft byAddress = update("people", "{`name`: `Bo`}", "email = 'ada@example.com'");
            assertThat(editor.cannotPropose(INVALID_ARGUMENT, byAddress).toString())
                    .contains("'email' is masked");
        }
    }

    @Test
    void keysDoNotComeInTheOrderOfAHiddenColumn() {
        String schema = """
                CREATE TABLE staff (id int PRIMARY KEY, team int, pay int);
                INSERT INTO staff VALUES (1, 1, 20), (2, 1, 10);
                CREATE INDEX by_pay ON staff (pay);
                CLUSTER staff USING by_pay
                """;
        try (Editor editor = over(POSTGRES.createDatabase(schema), Policy.open().hideColumns("staff.pay"))) {
            assertThat(editor.write(update("staff", "{`team`: 2}", "team = 1"))
                            .path("keys")
                            .findValuesAsText("id"))
                    .containsExactly("1", "2");
        }
    }

    @Test
    void noGuessReachesAHashThroughADefault() {
        String schema = "CREATE TABLE logins (id INT PRIMARY KEY, typed TEXT, email TEXT DEFAULT (lower(typed)))";
        try (Editor editor = over(MARIADB.createDatabase(schema), Policy.open().mask("logins.email", Mask.HASH))) {
            editor.cannotPropose(FORBIDDEN, insert("logins", "{`id`: 1, `typed`: `guess`}"));
            editor.write(insert("logins", "{`id`: 1}"));
        }
    }

    @Test
    void aConflictDoesNotConfirmAGuessAtAMaskedValue() {
        String schema =
                "CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, ssn TEXT); INSERT INTO staff VALUES (1, 'Ada', '1111')";
        try (Editor editor = over(SQLITE.createDatabase(schema), Policy.open().mask("staff.ssn", Mask.REDACT))) {
            String pending = editor.idOf(update("staff", "{`name`: `Ada`}", "id = 1"));
            editor.write(update("staff", "{`id`: 99}", "id = 1"));
            editor.write(insert("staff", "{`id`: 1, `name`: `Ada`, `ssn`: `2222`}"));

            editor.apply(pending);
        }
    }

    @Test
    void aRowOnWhichARuleFailsIsAsGoodAsMissingToAProposal() {
        String schema = """
                CREATE TABLE boxes (id int PRIMARY KEY, note text); INSERT INTO boxes VALUES (2, 'SECRET');
                CREATE TABLE pens (id int PRIMARY KEY, box int REFERENCES boxes)
                """;
        Policy policy = Policy.open().rows("boxes", "note::int = :tenant").rows("pens", "true");
        try (Editor editor = over(POSTGRES.createDatabase(schema), policy)) {
            assertThat(editor.cannotPropose(FORBIDDEN, insert("pens", "{`id`: 1, `box`: 2}")))
                    .isEqualTo(editor.cannotPropose(FORBIDDEN, insert("pens", "{`id`: 1, `box`: 3}")));
        }
    }

    @Test
    void noWriteTradesOneRowInViewForAnother() {
        String schema = """
                CREATE TABLE people (id INTEGER PRIMARY KEY, org INTEGER, team TEXT);
                CREATE TABLE picks (id INTEGER PRIMARY KEY, region TEXT);
                CREATE TABLE docs (id INTEGER PRIMARY KEY, region TEXT);
                INSERT INTO people VALUES (1, 1, 'a'), (2, 2, 'b');
                INSERT INTO picks VALUES (1, 'n'); INSERT INTO docs VALUES (1, 'n'), (2, 's')
                """;
        Policy policy = Policy.open()
                .rows("people", "team IN (SELECT p.team FROM people p WHERE p.org = :tenant)")
                .rows("docs", "region = (SELECT p.region FROM picks p ORDER BY p.id DESC LIMIT 1)");
        try (Editor editor = over(SQLITE.createDatabase(schema), policy)) {
            editor.cannotApply(FORBIDDEN, update("people", "{`id`: 1, `team`: `b`}", "id = 1"));
            editor.cannotApply(FORBIDDEN, insert("picks", "{`id`: 2, `region`: `s`}"));

            editor.write(update("people", "{`id`: 7}", "id = 1"));
            editor.write(insert("picks", "{`id`: 2, `region`: `n`}"));
        }
    }

    @Test
    void noGuessReachesAHashBeneathAView() {
        String schema = CLUBS + "; CREATE VIEW directory AS SELECT name, email FROM people";
        Policy policy =
                Policy.open().rows("people", "id <> 2").trustViews("directory").mask("directory.email", Mask.HASH);
        try (Editor editor = over(SQLITE.createDatabase(schema), policy)) {
            editor.cannotPropose(FORBIDDEN, update("people", "{`email`: `cy@example.com`}", "id = 1"));
            editor.write(update("people", "{`name`: `Bo`}", "id = 1"));
        }
    }

    @Test
    void noRefusalListsAMaskedEnumsLabels() {
        String schema = "CREATE TABLE visits (id INT PRIMARY KEY, cause ENUM ('flu', 'SECRET'))";
        try (Editor editor = over(MARIADB.createDatabase(schema), Policy.open().mask("visits.cause", Mask.REDACT))) {
            assertThat(editor.cannotPropose(INVALID_ARGUMENT, insert("visits", "{`id`: 1, `cause`: `x`}"))
                            .toString())
                    .doesNotContain("SECRET");
        }
    }

    @Test
    void aRowIsStampedWhateverAHiddenFillHeldBefore() {
        TestDatabase database = MARIADB.createDatabase("""
                CREATE TABLE pages (id INT PRIMARY KEY, body TEXT, editor INT, at DATETIME(3) ON UPDATE CURRENT_TIMESTAMP(3));
                INSERT INTO pages VALUES (1, 'a', 1, NULL)
                """);
        Grant grant = WriteFixture.free(Policy.open().hideColumns("pages.editor"))
                .fill("pages.editor", ":tenant", WriteOperation.UPDATE);
        try (Editor editor = over(database, grant)) {
            editor.write(update("pages", "{`body`: `a`}", "id = 1"));

            assertThat(database.value("SELECT at FROM pages")).isNotNull();
        }
    }

    @Test
    void aProposalRunsNoCheckOfADomain() {
        String schema = """
                CREATE TABLE vault AS SELECT 5 AS cap;
                CREATE FUNCTION fits(int) RETURNS bool STABLE LANGUAGE sql AS 'SELECT $1 <= cap FROM vault';
                CREATE DOMAIN bid AS int CHECK (fits(VALUE));
                CREATE TABLE bids (id int PRIMARY KEY, amount bid, earlier bid[])
                """;
        try (Editor editor = over(POSTGRES.createDatabase(schema), Policy.open().hideTables("vault"))) {
            editor.cannotApply(CONSTRAINT_VIOLATION, insert("bids", "{`id`: 1, `amount`: 7}"));
            assertThat(editor.cannotPropose(INVALID_ARGUMENT, insert("bids", "{`id`: 1, `earlier`: [7]}")))
                    .isEqualTo(editor.cannotPropose(INVALID_ARGUMENT, insert("bids", "{`id`: 1, `earlier`: [1]}")));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "region IN (SELECT * FROM picks)",
                "region IN picks",
                "region IN (SELECT r.region FROM picks NATURAL JOIN regions r)",
                "region IN (SELECT p.rowid FROM picks p)"
            })
    void noUpdateBringsRowsIntoViewThroughAColumnThatTheFilterDoesNotName(String filter) {
        String schema = """
                CREATE TABLE picks (pick INTEGER PRIMARY KEY);
                CREATE TABLE regions (pick INTEGER, region INTEGER);
                CREATE TABLE docs (id INTEGER PRIMARY KEY, region INTEGER);
                INSERT INTO picks VALUES (1); INSERT INTO regions VALUES (1, 1), (2, 2); INSERT INTO docs VALUES (1, 1), (2, 2)
                """;
        try (Editor editor = over(SQLITE.createDatabase(schema), Policy.open().rows("docs", filter))) {
            editor.cannotApply(FORBIDDEN, update("picks", "{`pick`: 2}", "pick = 1"));
            editor.write(update("picks", "{`pick`: 3}", "pick = 1"));
        }
    }

    @Test
    void noRowThatLeavesTheViewMakesUpForOneThatEntersIt() {
        String schema = """
                CREATE TABLE swaps (gained INTEGER PRIMARY KEY, lost INTEGER);
                CREATE TABLE docs (id INTEGER PRIMARY KEY); INSERT INTO docs VALUES (1), (2)
                """;
        String filter = "(id = 1 AND EXISTS (SELECT 1 FROM swaps s WHERE s.lost = docs.id) = 0)"
                + " OR id IN (SELECT s.gained FROM swaps s)";
        try (Editor editor = over(SQLITE.createDatabase(schema), Policy.open().rows("docs", filter))) {
            editor.cannotApply(FORBIDDEN, insert("swaps", "{`gained`: 2, `lost`: 1}"));
        }
    }

    @Test
    void noExpressionThatTheDescriptionLacksComparesAGuessWithASecret() {
        String table = "CREATE TABLE staff (id INTEGER PRIMARY KEY, name TEXT, bonus INTEGER, salary INTEGER%s); %s;"
                + " INSERT INTO staff VALUES (1, 'a', 1, 5)";
        String child =
                "ALTER TABLE staff RENAME TO clerks; CREATE TABLE staff (LIKE clerks INCLUDING ALL) PARTITION BY LIST (id);"
                        + " ALTER TABLE staff ATTACH PARTITION clerks DEFAULT; ALTER TABLE clerks ADD CHECK (bonus <= salary)";
        String index = "CREATE UNIQUE INDEX modest ON staff ((bonus <= salary))";
        Policy policy = Policy.open().hideColumns("staff.salary");
        for (TestDatabase database : List.of(
                POSTGRES.createDatabase(table.formatted("", child)),
                SQLITE.createDatabase(table.formatted("", index)))) {
            try (Editor editor = over(database, policy)) {
                editor.cannotPropose(FORBIDDEN, update("staff", "{`bonus`: 6}", "id = 1"));
                editor.write(update("staff", "{`name`: `b`}", "id = 1"));
            }
        }
        try (Editor editor = over(SQLITE.createDatabase(table.formatted(", CHECK (rowid <= salary)", "")), policy)) {
            editor.cannotPropose(FORBIDDEN, update("staff", "{`id`: 6}", "id = 1"));
        }
    }

    @Test
    void noGuessReachesAHashThroughAGeneratedColumnBeneathAView() {
        String schema = """
                CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT, norm TEXT GENERATED ALWAYS AS (lower(email)));
                CREATE VIEW directory AS SELECT id, norm FROM users
                """;
        Policy policy = Policy.open()
                .mask("users.email", Mask.REDACT)
                .trustViews("directory")
                .mask("directory.norm", Mask.HASH);
        try (Editor editor = over(SQLITE.createDatabase(schema), policy)) {
            editor.cannotPropose(FORBIDDEN, insert("users", "{`id`: 1, `email`: `guess`}"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "VIEW directory (id, contact) AS SELECT * FROM users",
                "VIEW directory AS SELECT j.value AS contact FROM users, json_each(json_array(users.email)) j",
                "VIRTUAL TABLE directory USING fts5(contact, content = users)"
            })
    void noGuessReachesAHashUnderAnotherName(String directory) {
        String schema = "CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT); CREATE " + directory;
        Policy policy = Policy.open()
                .mask("users.email", Mask.REDACT)
                .trustViews("directory")
                .mask("directory.contact", Mask.HASH);
        try (Editor editor = over(SQLITE.createDatabase(schema), policy)) {
            editor.cannotPropose(FORBIDDEN, insert("users", "{`id`: 1, `email`: `guess`}"));
        }
    }

    @Test
    void aFunctionOfAWholeRowReadsEveryColumn() {
        String schema = """
                CREATE TABLE seats (team int PRIMARY KEY, level int, pay int); INSERT INTO seats VALUES (2, 0, 5);
                CREATE TABLE docs (id int PRIMARY KEY, team int); INSERT INTO docs VALUES (1, 2);
                CREATE FUNCTION active(seats) RETURNS bool IMMUTABLE LANGUAGE sql AS 'SELECT $1.level > $1.pay'
                """;
        TestDatabase database = POSTGRES.createDatabase(schema);
        Draft raise = update("seats", "{`level`: 9}", "team = 2");
        try (Editor editor =
                over(database, Policy.open().rows("docs", "team IN (SELECT s.team FROM seats s WHERE s.active)"))) {
            editor.cannotApply(FORBIDDEN, raise);
        }
        for (String mask : List.of("active(seats)", "seats.active")) {
            try (Editor editor = over(database, Policy.open().mask("seats.pay", Mask.sql(mask)))) {
                editor.cannotPropose(FORBIDDEN, raise);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "; CREATE POLICY modest ON staff USING (bonus <= salary) WITH CHECK (bonus >= 0)",
                "; CREATE TABLE clerks (rest int GENERATED ALWAYS AS (salary - bonus) STORED) INHERITS (staff)",
                "; CREATE TABLE clerks (cap int, CHECK (bonus < cap)) INHERITS (staff)",
                "; CREATE TABLE clerks (cap int, CHECK (bonus < cap)) INHERITS (staff);"
                        + " CREATE TABLE chiefs (cap int GENERATED ALWAYS AS (bonus) STORED) INHERITS (staff)",
                "; CREATE TABLE clerks (asked int GENERATED ALWAYS AS (bonus) STORED, CHECK (asked < salary)) INHERITS (staff)"
            })
    void noPolicyAndNoChildComparesAGuessWithASecret(String more) {
        String schema =
                "CREATE TABLE staff (id int PRIMARY KEY, bonus int, salary int); INSERT INTO staff VALUES (1, 1, 5)";
        try (Editor editor =
                over(POSTGRES.createDatabase(schema + more), Policy.open().hideColumns("staff.salary"))) {
            editor.cannotPropose(FORBIDDEN, update("staff", "{`bonus`: 6}", "id = 1"));
        }
    }

    @Test
    void noGuessIsWrittenWhereAMaskOrAnUnreadCheckWouldTryIt() {
        String schema = """
                CREATE TABLE staff (id INTEGER PRIMARY KEY, bonus INT, pay INT, ssn INT, CHECK (bonus <= ssn) /* %s */);
                CREATE TABLE bands (id INTEGER PRIMARY KEY, least INT); INSERT INTO bands VALUES (1, 0); INSERT INTO staff VALUES (1, 1, 5, 5)
                """.formatted("x".repeat(300_000));
        Policy policy = Policy.open()
                .hideColumns("staff.ssn")
                .mask("staff.pay", Mask.sql("(SELECT max(least) FROM bands WHERE least <= staff.pay)"));
        try (Editor editor = over(SQLITE.createDatabase(schema), policy)) {
            editor.cannotPropose(FORBIDDEN, update("bands", "{`least`: 6}", "id = 1"));
            editor.cannotPropose(FORBIDDEN, update("staff", "{`bonus`: 6}", "id = 1"));
        }
    }

    @Test
    void noGuessSteersAMaskOfAViewOrOneThatReadsAnotherTable() {
        TestDatabase database = SQLITE.createDatabase("""
                CREATE TABLE goals (id INTEGER PRIMARY KEY, amount INT, met INT); INSERT INTO goals VALUES (1, 1, 1);
                CREATE TABLE pay (salary INT); CREATE VIEW board AS SELECT amount, met FROM goals
                """);
        for (Policy policy : List.of(
                Policy.open().mask("goals.met", Mask.sql("(SELECT count(*) FROM pay WHERE salary >= goals.amount)")),
                Policy.open()
                        .hideColumns("goals.met")
                        .trustViews("board")
                        .mask("board.met", Mask.sql("met >= amount")))) {
            try (Editor editor = over(database, policy)) {
                editor.cannotPropose(FORBIDDEN, update("goals", "{`amount`: 6}", "id = 1"));
            }
        }
        try (Editor editor = over(
                database, Policy.open().mask("pay.salary", Mask.sql("salary > (SELECT avg(amount) FROM goals)")))) {
            editor.cannotPropose(FORBIDDEN, delete("goals", "id = 1"));
        }
    }

    @Test
    void noGuessReachesAHashThroughAnotherColumnOfAView() {
        String schema = """
                CREATE TABLE users (id INTEGER PRIMARY KEY, name TEXT, email TEXT, work TEXT);
                CREATE VIEW directory AS SELECT id, coalesce(work, email) AS email FROM users
                """;
        Policy policy =
                Policy.open().rows("users", "id > 0").trustViews("directory").mask("directory.email", Mask.HASH);
        try (Editor editor = over(SQLITE.createDatabase(schema), policy)) {
            editor.cannotPropose(FORBIDDEN, insert("users", "{`id`: 1, `work`: `guess`}"));
            editor.write(insert("users", "{`id`: 1, `name`: `Ada`}"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"date('now')", "datetime()", "CURRENT_DATE"})
    void noWriteBringsRowsIntoViewLater(String clock) {
        String schema = """
                CREATE TABLE seats (id INTEGER PRIMARY KEY, team INTEGER, starts TEXT, note TEXT);
                CREATE TABLE docs (id INTEGER PRIMARY KEY, team INTEGER);
                INSERT INTO seats VALUES (1, 1, '2020-01-01', ''); INSERT INTO docs VALUES (1, 2)
                """;
        Policy policy =
                Policy.open().rows("docs", "team IN (SELECT s.team FROM seats s WHERE s.starts <= " + clock + ")");
        try (Editor editor = over(SQLITE.createDatabase(schema), policy)) {
            editor.cannotApply(FORBIDDEN, insert("seats", "{`id`: 2, `team`: 2, `starts`: `2999-01-01`}"));
            editor.write(update("seats", "{`note`: `kept`}", "id = 1"));
        }
    }

    @Test
    void aWriterThatRowSecurityBlindsBringsNoRowIntoView() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE seats (team int PRIMARY KEY); CREATE TABLE docs (id int PRIMARY KEY, team int);
                INSERT INTO docs VALUES (1, 2); ALTER TABLE docs ENABLE ROW LEVEL SECURITY;
                CREATE ROLE blind_writer LOGIN PASSWORD 'w'; GRANT SELECT, INSERT ON seats, docs TO blind_writer
                """);
        JdbcConnection connection = JdbcConnection.of(database.url()).withWriter("blind_writer", "w");
        Grant grant = WriteFixture.free(Policy.open().rows("docs", "team IN (SELECT s.team FROM seats s)"));
        try (Editor editor = Editor.of(connection, grant, Limits.defaults(), StateStore.inMemory(), record -> {})) {
            editor.cannotApply(FORBIDDEN, insert("seats", "{`team`: 2}"));
        }
    }

    @Test
    void aRowThatIsHiddenByNowConflictsWhateverItHolds() {
        TestDatabase database = SQLITE.createDatabase(
                "CREATE TABLE tasks (id INTEGER PRIMARY KEY, org INTEGER, price INTEGER); INSERT INTO tasks VALUES (1, 1, 9)");
        try (Editor editor =
                over(database, Policy.open().rows("tasks", "org = :tenant").hideColumns("tasks.org"))) {
            String pending = editor.idOf(update("tasks", "{`price`: 5}", "id = 1"));
            database.execute("UPDATE tasks SET org = 2");

            editor.cannotApply(CONFLICT, pending);
        }
    }

    @Test
    void noUpdateTriesAHiddenValueOnAnotherPartitionOrInAWholeRow() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE cases (id int, ward int, note text, secret text, PRIMARY KEY (id, ward)) PARTITION BY LIST (ward);
                CREATE TABLE cases_1 PARTITION OF cases FOR VALUES IN (1);
                CREATE TABLE cases_2 PARTITION OF cases (CHECK (secret <> 'x')) FOR VALUES IN (2);
                CREATE TABLE bids (id int PRIMARY KEY, bid int, "o'k" int, "n'o" int, secret int);
                CREATE FUNCTION is_low(bids) RETURNS bool IMMUTABLE LANGUAGE sql AS 'SELECT $1.bid < $1.secret';
                ALTER TABLE bids ADD CHECK ("o'k" > 0 AND is_low(bids) AND "n'o" > 0);
                INSERT INTO cases VALUES (1, 1, '', 'x'); INSERT INTO bids VALUES (1, 1, 1, 1, 9)
                """);
        try (Editor editor = over(database, Policy.open().hideColumns("*.secret"))) {
            editor.cannotPropose(FORBIDDEN, update("cases", "{`ward`: 2}", "id = 1"));
            editor.cannotPropose(FORBIDDEN, update("bids", "{`bid`: 5}", "id = 1"));
            editor.write(update("cases", "{`note`: `seen`}", "id = 1"));
        }
    }

    @Test
    void noWriteReachesAChildThatAFilterReadsThroughAnotherParent() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE notes (id int PRIMARY KEY, doc int); CREATE TABLE shares (doc int);
                CREATE TABLE shared_notes () INHERITS (notes, shares); INSERT INTO shared_notes VALUES (1, 1);
                CREATE TABLE docs (id int PRIMARY KEY); INSERT INTO docs VALUES (1), (2)
                """);
        try (Editor editor = over(database, Policy.open().rows("docs", "id IN (SELECT doc FROM shares)"))) {
            editor.cannotPropose(FORBIDDEN, update("notes", "{`doc`: 2}", "id = 1"));
            editor.cannotPropose(FORBIDDEN, insert("notes", "{`id`: 1, `doc`: 2}"));
        }
    }

    @Test
    void aKeyThatAChildRepeatsDoesNotCoverARowThatComesIntoView() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE docs (id int PRIMARY KEY, team int); CREATE TABLE old_docs (PRIMARY KEY (id)) INHERITS (docs);
                INSERT INTO docs VALUES (1, 9); INSERT INTO old_docs VALUES (1, 1);
                CREATE TABLE seats (id int PRIMARY KEY, team int); INSERT INTO seats VALUES (1, 1), (2, 1)
                """);
        try (Editor editor = over(database, Policy.open().rows("docs", "team IN (SELECT s.team FROM seats s)"))) {
            editor.cannotApply(FORBIDDEN, update("seats", "{`team`: 9}", "id = 2"));
            editor.cannotPropose(FORBIDDEN, insert("old_docs", "{`id`: 2, `team`: 1}"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id IN (SELECT shown FROM api.links)",
                "id IN (SELECT links(1))",
                "id IN (SELECT l.target FROM links l)",
                "id IN (SELECT j.target FROM (links JOIN (SELECT 1) one ON true) j (n, target) WHERE now() > 'epoch')"
            })
    void noNameHidesThatAFilterReadsWhatIsWritten(String filter) {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE links (id int PRIMARY KEY, doc int); INSERT INTO links VALUES (1, 1);
                CREATE TABLE docs (id int PRIMARY KEY); INSERT INTO docs VALUES (1), (9);
                CREATE FUNCTION target(anyelement) RETURNS int IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1.doc; END'
                """);
        if (!filter.contains("target")) {
            database.execute("""
                    CREATE SCHEMA api; CREATE VIEW api.links AS SELECT doc AS shown FROM public.links;
                    CREATE FUNCTION links(int) RETURNS SETOF int STABLE LANGUAGE sql AS 'SELECT doc FROM public.links'
                    """);
        }
        try (Editor editor = over(database, Policy.open().rows("docs", filter))) {
            editor.cannotApply(FORBIDDEN, update("links", "{`doc`: 9}", "id = 1"));
        }
    }

    @Test
    void aLongKeyThatStaysAsItIsCoversNoRowThatComesIntoView() {
        String key = "a".repeat(70_000);
        TestDatabase database = SQLITE.createDatabase("""
                CREATE TABLE notes (id TEXT COLLATE NOCASE PRIMARY KEY, team INTEGER, org INTEGER);
                INSERT INTO notes VALUES ('%s', 1, 1), ('other', 3, 2)
                """.formatted(key));
        String filter = "org = :tenant OR team IN (SELECT n.team FROM notes n WHERE n.org = :tenant)";
        try (Editor editor = over(database, Policy.open().rows("notes", filter))) {
            editor.cannotApply(FORBIDDEN, update("notes", "{`id`: `" + key + "`, `team`: 3}", "org = 1"));
            editor.write(update("notes", "{`id`: `short`}", "org = 1"));
            editor.write(update("notes", "{`id`: `SHORT`}", "org = 1"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT l.count FROM links l",
                "SELECT id FROM links WHERE since < timestamptz '9:00 am today'",
                "SELECT id FROM links WHERE since <@ '(,now]'::tstzrange"
            })
    void noSpellingHidesAnAggregateOrTheClock(String subquery) {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE links (id int PRIMARY KEY, since timestamptz); INSERT INTO links VALUES (1, '2020-01-01');
                CREATE TABLE docs (id int PRIMARY KEY); INSERT INTO docs VALUES (1), (2)
                """);
        try (Editor editor = over(database, Policy.open().rows("docs", "id IN (" + subquery + ")"))) {
            editor.cannotApply(FORBIDDEN, insert("links", "{`id`: 2, `since`: `2999-01-01T00:00:00Z`}"));
        }
    }

    @Test
    void aNullKeyCoversNoRowThatComesIntoView() {
        TestDatabase database = SQLITE.createDatabase("""
                CREATE TABLE seats (id INTEGER PRIMARY KEY, team INTEGER, label TEXT); INSERT INTO seats VALUES (1, 1, '');
                CREATE TABLE docs (code TEXT PRIMARY KEY, team INTEGER); INSERT INTO docs VALUES (NULL, 1), (NULL, 2)
                """);
        String filter = "team IN (SELECT s.team FROM seats s WHERE s.label <> 'Buy now')";
        try (Editor editor = over(database, Policy.open().rows("docs", filter))) {
            editor.cannotApply(FORBIDDEN, update("seats", "{`team`: 2}", "id = 1"));
            editor.write(insert("seats", "{`id`: 2, `team`: 1}"));
        }
    }

    @Test
    void rowsWithNoKeyAreComparedByWhatTheirFilterReads() {
        TestDatabase database = MARIADB.createDatabase("""
                CREATE TABLE clients (id INT PRIMARY KEY, org INT, name TEXT); INSERT INTO clients VALUES (1, 1, ''), (3, 1, '');
                CREATE TABLE visits (client INT INVISIBLE, paid INT); INSERT INTO visits (client, paid) VALUES (1, 0), (9, 0);
                CREATE VIEW named AS SELECT id AS client, name, id * 2 AS twice FROM clients
                """);
        String filter = "client IN (SELECT c.id FROM clients c WHERE c.org = :tenant)";
        try (Editor editor = over(database, Policy.open().rows("visits", filter));
                Editor viewing = over(database, Policy.open().rows("named", filter))) {
            editor.cannotApply(FORBIDDEN, update("clients", "{`id`: 9}", "id = 3"));
            viewing.write(update("clients", "{`name`: `Ada`}", "id = 1"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"docid", "body <> '' AND docid"})
    void aFilterOnAColumnThatNoDescriptionListsStillShowsNoNewRow(String column) {
        TestDatabase database = SQLITE.createDatabase("""
                CREATE VIRTUAL TABLE docs USING fts4(title, body); INSERT INTO docs VALUES ('mine', 'x'), ('other', 'x');
                CREATE TABLE links (id INTEGER PRIMARY KEY, doc INTEGER); INSERT INTO links VALUES (1, 1)
                """);
        try (Editor editor = over(database, Policy.open().rows("docs", column + " IN (SELECT doc FROM links)"))) {
            editor.cannotApply(FORBIDDEN, update("links", "{`doc`: 2}", "id = 1"));
        }
    }

    @Test
    void noOutcomeTellsWhetherAViewsHiddenColumnChanged() {
        TestDatabase database = SQLITE.createDatabase("""
                CREATE TABLE clients (id INTEGER PRIMARY KEY, cap INTEGER); INSERT INTO clients VALUES (1, 50);
                CREATE VIEW capped AS SELECT id AS client, min(cap, 37) AS pay FROM clients
                """);
        Policy policy = Policy.open()
                .hideColumns("capped.pay")
                .rows("capped", "EXISTS (SELECT 1 FROM clients c WHERE c.id = capped.client)");
        try (Editor editor = over(database, policy)) {
            editor.cannotApply(FORBIDDEN, update("clients", "{`cap`: 40}", "id = 1"));
            editor.cannotApply(FORBIDDEN, update("clients", "{`cap`: 30}", "id = 1"));
        }
    }

    @Test
    void aDeferredKeyComparesNoGuessWithTheHiddenRowThatHasIt() {
        TestDatabase database = POSTGRES.createDatabase("""
                CREATE TABLE cards (id int PRIMARY KEY DEFERRABLE INITIALLY DEFERRED, pin int, org int);
                INSERT INTO cards VALUES (5, 3, 2)
                """);
        try (Editor editor = over(database, Policy.open().rows("cards", "org = :tenant"))) {
            editor.cannotApply(CONSTRAINT_VIOLATION, insert("cards", "{`id`: 5, `pin`: 3, `org`: 1}"));
        }
    }

    private static Editor over(TestDatabase database, Policy policy) {
        return over(database, WriteFixture.free(policy));
    }

    private static Editor over(TestDatabase database, Grant grant) {
        return Editor.of(
                JdbcConnection.of(database.url()), grant, Limits.defaults(), StateStore.inMemory(), record -> {});
    }
}
