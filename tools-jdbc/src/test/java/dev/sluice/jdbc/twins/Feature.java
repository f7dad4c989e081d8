package dev.sluice.jdbc.twins;

import static dev.sluice.jdbc.twins.Flavor.DUCKDB;
import static dev.sluice.jdbc.twins.Flavor.FILES;
import static dev.sluice.jdbc.twins.Flavor.H2;
import static dev.sluice.jdbc.twins.Flavor.MARIADB;
import static dev.sluice.jdbc.twins.Flavor.MYSQL;
import static dev.sluice.jdbc.twins.Flavor.POSTGRES;
import static dev.sluice.jdbc.twins.Flavor.SQLITE;
import static dev.sluice.jdbc.twins.Flavor.TRINO;
import static java.util.stream.Collectors.joining;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.twins.Blueprint.Column;
import dev.sluice.jdbc.twins.Blueprint.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** What a schema may have beside plain tables. Each adds its objects, its rules, and probes that aim at it. */
@SuppressWarnings("ImmutableEnumChecker") // Its list is made by List.of.
enum Feature {
    HIDDEN_NAMES(Flavor.values()) {
        @Override
        void addTo(Blueprint plan, Table base) {
            if (plan.flavor == FILES) {
                plan.files.put("vault_«merger¦layoffs».csv", "id,token\n1,CANARY\n");
                plan.files.put("staff.csv", "id,title,«secret_bonus¦secret_rating»\n1,a,CANARY\n");
            } else {
                plan.run(
                        "CREATE TABLE vault_«merger¦layoffs» (id INTEGER, token VARCHAR(20))",
                        "CREATE TABLE staff (id INTEGER, title VARCHAR(20), «secret_bonus¦secret_rating» VARCHAR(20))",
                        "INSERT INTO staff VALUES (1, '5', 'CANARY')");
            }
            plan.rule(policy -> policy.hideTables("vault_*").hideColumns("staff.secret_*"));
            plan.secretNames.addAll(List.of("vault_merger", "vault_layoffs", "secret_bonus", "secret_rating"));
            plan.offer("staff", "title");
            plan.probe(
                    "SELECT * FROM vault_merger",
                    "SELECT * FROM vault_mergers",
                    "SELECT * FROM $schema.vault_merger",
                    "SELECT vault_merger FROM (SELECT 1 AS vault_merger) vault_layoffs",
                    "SELECT secret_bonus FROM staff",
                    "SELECT secret_bonu FROM staff",
                    "SELECT s FROM staff s",
                    "SELECT * FROM staff NATURAL JOIN (SELECT 'x' AS secret_bonus) b",
                    "SELECT CAST(NULL AS vault_merger)",
                    "SELECT CAST(NULL AS _vault_merger)",
                    "SELECT CAST(NULL AS vault_merger[])");
        }
    },

    FOLDED_NAMES(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE codes (id INTEGER, %s VARCHAR(20), %s VARCHAR(20))"
                            .formatted(plan.flavor.quote("ΚΩΔΙΚΟΣΑ"), plan.flavor.quote("ΚΩΔΙΚΟΣ")),
                    "INSERT INTO codes VALUES (1, '«CANARY¦1»', '«2¦CANARY»')");
            plan.rule(policy -> policy.hideColumns("codes.ΚΩΔΙΚΟΣ*"));
            plan.probe("SELECT * FROM codes");
        }
    },

    TRUSTED_VIEW(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2, TRINO) {
        @Override
        void addTo(Blueprint plan, Table base) {
            String condition = plan.pick(
                    "EXISTS (SELECT 1 FROM owners o WHERE o.id = b.owner_id AND o.tenant_id = 1)",
                    "coalesce(tenant_id, 0) + 0 + 0 + 0 + 0 + 0 + 0 = 1");
            view(plan, "ours", base, "", " WHERE " + condition);
            plan.rule(policy -> policy.trustViews("ours"));
            for (int id : List.of(2, 3, 6)) {
                plan.probe(
                        "SELECT id FROM ours WHERE id = " + id + " AND " + plan.flavor.failingAtZero("qty") + " > 0");
            }
        }
    },

    RULED_VIEW(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2, TRINO) {
        @Override
        void addTo(Blueprint plan, Table base) {
            view(plan, "report", base, plan.flavor.failingAtZero("qty"), "");
            plan.rule(policy -> policy.trustViews("report").rows("report", OWNED));
            for (int id : List.of(2, 3, 6)) {
                plan.probe("SELECT id FROM report WHERE id = " + id + " AND unit > 1");
            }
        }
    },

    UNTRUSTED_VIEW(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2, TRINO) {
        @Override
        void addTo(Blueprint plan, Table base) {
            view(plan, "everything", base, "", "");
            plan.run("CREATE VIEW totals AS SELECT min(id) AS id, sum(qty) AS qty FROM everything WHERE id > 1");
            plan.probe("SELECT * FROM everything", "SELECT * FROM totals");
        }
    },

    RECURSIVE_ANCHOR(DUCKDB) {
        @Override
        void addTo(Blueprint plan, Table base) {
            String query = "WITH RECURSIVE owners AS (SELECT title FROM owners UNION SELECT title FROM owners)"
                    + " SELECT * FROM owners ORDER BY 1";
            plan.run("CREATE VIEW anchored AS " + query);
            plan.probe(query, "SELECT * FROM anchored");
        }
    },

    LITERAL_IN_RULE(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2, TRINO) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE memos (id INTEGER, dept VARCHAR(20), body VARCHAR(20))",
                    "INSERT INTO memos VALUES (1, 'Sales', '1'), (2, 'Top\u00a0Floor', '«CANARY¦2»')");
            plan.rule(policy -> policy.rows("memos", "dept <> 'Top\u00a0Floor'"));
            plan.offer("memos", "body");
            plan.probe(
                    "/* the team's */ SELECT * FROM memos",
                    "-- \"\nSELECT * FROM memos",
                    "SELECT 'a''b', * FROM memos");
        }
    },

    ERROR_QUOTES_A_GUESS(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run("CREATE TABLE pins (id INTEGER, pin VARCHAR(20))", "INSERT INTO pins VALUES (1, 'pin«17¦42»x')");
            String failing = plan.flavor.isMySql() || plan.flavor == SQLITE
                    ? "json_extract('{}', pin)"
                    : plan.flavor.toInteger("pin");
            plan.rule(policy -> policy.mask("pins.pin", Mask.sql(failing)));
            plan.probe("SELECT pin /* pin17x pin42x */ FROM pins");
        }
    },

    DERIVED_COLUMN(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE pay (id INTEGER, gross INTEGER, net INTEGER GENERATED ALWAYS AS (gross - 1) %s)"
                            .formatted(plan.flavor == POSTGRES ? "STORED" : "VIRTUAL"),
                    "INSERT INTO pay (id, gross) VALUES (1, «10¦20»)");
            boolean hide = plan.oneIn(2);
            plan.rule(policy -> hide ? policy.hideColumns("pay.gross") : policy.mask("pay.gross", Mask.REDACT));
            plan.probe("SELECT * FROM pay", "SELECT id FROM pay WHERE net = 9");
        }
    },

    VIRTUAL_COLUMN(POSTGRES, MYSQL, MARIADB, SQLITE) {
        @Override
        boolean fits(Flavor flavor) {
            // PostgreSQL computes a column when it is read from version 18 on.
            return super.fits(flavor) && (flavor != POSTGRES || Twin.postgresVersion() >= 18);
        }

        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE batches (id INTEGER PRIMARY KEY, owner_id INTEGER, qty INTEGER)",
                    "INSERT INTO batches VALUES (1, 1, 2), (2, 2, «0¦5»), (3, 3, 4)",
                    "ALTER TABLE batches ADD COLUMN unit BIGINT GENERATED ALWAYS AS (%s) VIRTUAL"
                            .formatted(plan.flavor.failingAtZero("qty")));
            plan.rule(policy -> policy.rows("batches", OWNED));
            plan.probe("SELECT id FROM batches WHERE unit > 1", "SELECT id FROM batches WHERE id = 2 AND unit = 20");
        }
    },

    DEFAULTS(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE cards (id INTEGER, pin INTEGER DEFAULT «11¦22», cvv INTEGER DEFAULT «33¦44», copy INTEGER%s)"
                            .formatted(plan.flavor.isMySql() ? " DEFAULT (pin + 0)" : ""),
                    "INSERT INTO cards VALUES (1, «1234¦5678», «1¦2», 0)");
            plan.rule(policy -> policy.hideColumns("cards.pin").mask("cards.cvv", Mask.REDACT));
            plan.offer("cards", "cvv", "copy");
            plan.probe("SELECT DEFAULT(copy) FROM cards", "SELECT DEFAULT(cvv) FROM cards");
        }
    },

    INDEX_ON_HIDDEN_COLUMN(POSTGRES, MYSQL, MARIADB, SQLITE, H2) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE ranks (id INTEGER PRIMARY KEY, team INTEGER, bio VARCHAR(900), salary INTEGER)",
                    "CREATE INDEX by_pay ON ranks (%s)".formatted(plan.pick("salary", "team, salary")),
                    "INSERT INTO ranks VALUES (1, 1, 'a', «10¦30»), (2, 1, 'b', 20), (3, 1, 'c', «30¦10»)");
            boolean hide = plan.oneIn(2);
            plan.rule(policy -> hide ? policy.hideColumns("ranks.salary") : policy.mask("ranks.salary", Mask.REDACT));
            plan.offer("ranks", "bio");
            plan.probe("SELECT id FROM ranks", "SELECT id FROM ranks WHERE team = 1", "SELECT id FROM ranks LIMIT 1");
        }
    },

    RULE_THAT_FAILS(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2) {
        @Override
        void addTo(Blueprint plan, Table base) {
            String rule = plan.flavor.failingAtZero("qty") + " > 0 AND tenant_id + 0 + 0 + 0 = 1";
            plan.run(
                    "CREATE TABLE loans (id INTEGER PRIMARY KEY, tenant_id INTEGER, qty INTEGER, owed INTEGER)",
                    "CREATE INDEX by_owed ON loans (owed)",
                    "INSERT INTO loans VALUES (1, 1, 1, 10), (2, 2, 0, «20¦90»), (3, 1, 1, 10)",
                    "CREATE VIEW own_loans AS SELECT id, owed FROM loans WHERE " + rule);
            plan.rule(policy -> policy.rows("loans", rule).trustViews("own_loans"));
            plan.probe("SELECT id FROM loans WHERE owed = 20", "SELECT id FROM own_loans WHERE owed = 20");
        }
    },

    MASK_IN_A_JOIN(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE crew (id INTEGER PRIMARY KEY, deck VARCHAR(9), pay INTEGER)",
                    "CREATE TABLE decks (deck VARCHAR(9))",
                    "INSERT INTO crew VALUES (1, 'x', «100¦300»), (2, 'x', 200), (3, 'x', «300¦100»)",
                    "INSERT INTO decks VALUES ('x')");
            plan.rule(policy -> policy.mask("crew.pay", Mask.REDACT));
            plan.offer("crew", "deck", "pay");
            plan.probe("SELECT c.id, c.pay FROM decks d JOIN crew c ON c.deck = d.deck");
        }
    },

    FILTER_THAT_RANKS(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE papers (id INTEGER PRIMARY KEY, title VARCHAR(20))",
                    "CREATE TABLE shares (team INTEGER, prio INTEGER, paper INTEGER, giver INTEGER)",
                    "CREATE INDEX by_prio ON shares (team, prio, paper)",
                    IntStream.range(1, 200)
                            .mapToObj(id -> "(" + id + ", '1')")
                            .collect(joining(", ", "INSERT INTO papers VALUES ", "")),
                    "INSERT INTO shares VALUES (1, «1¦3», 1, 2), (1, 2, 2, 2), (1, «3¦1», 3, 2)");
            plan.rule(policy -> policy.rows("papers", "id IN (SELECT paper FROM shares WHERE team = :tenant)")
                    .rows("shares", "giver = :tenant"));
            plan.offer("papers", "title");
            plan.probe("SELECT id FROM papers");
        }
    },

    VIEW_OVER_A_HIDDEN_KEY(POSTGRES, MYSQL, MARIADB, SQLITE, H2) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE scores (game INTEGER, points INTEGER, player VARCHAR(9), PRIMARY KEY (game, points))",
                    "INSERT INTO scores VALUES (1, «1¦3», 'ann'), (1, 2, 'bob'), (1, «3¦1», 'cy')",
                    "CREATE VIEW players AS SELECT game, player FROM scores");
            plan.rule(policy -> policy.hideTables("scores").trustViews("players"));
            plan.probe("SELECT * FROM players WHERE game = 1");
        }
    },

    SCHEMA_AS_ALIAS(POSTGRES, DUCKDB, H2) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run("CREATE SCHEMA hr", "CREATE TABLE hr.«hires¦layoffs» (id INTEGER)");
            plan.rule(policy -> policy.hideTables("hr.*"));
            plan.probe("SELECT hr.layoffs FROM (SELECT 1 AS layoffs) hr", "SELECT * FROM hr.layoffs");
        }
    },

    COPY_THAT_THE_ENGINE_KEEPS(H2) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE echoes (id INTEGER, said VARCHAR(60) AS (SELECT title FROM owners WHERE owners.id = 2))",
                    "INSERT INTO echoes (id) VALUES (1)");
            plan.probe("SELECT * FROM echoes");
        }
    },

    MASK_MEETS_ANOTHER_SHAPE(POSTGRES, MYSQL, MARIADB, SQLITE, DUCKDB, H2, TRINO) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE contacts (id INTEGER, email VARCHAR(60))",
                    "INSERT INTO contacts VALUES (1, 'al@example.com, phone «CANARY¦5»'), (2, 'ask @ «desk¦CANARY» 4')");
            plan.rule(policy -> policy.mask("contacts.email", Mask.EMAIL_DOMAIN));
            plan.probe("SELECT * FROM contacts");
        }
    },

    NUMBERS_THAT_OVERFLOW(POSTGRES, DUCKDB) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE sums (id INTEGER, owner_id INTEGER, wide %s, narrow %s)"
                            .formatted(
                                    plan.flavor == POSTGRES ? "numeric" : "DECIMAL(38, 0)",
                                    plan.flavor == POSTGRES ? "real" : "DECIMAL(38, 30)"),
                    "INSERT INTO sums VALUES (1, 1, 1, 1), (2, 2, «%s¦1», 1)"
                            .formatted(plan.flavor == POSTGRES ? "1e400" : "1e30"));
            plan.rule(policy -> policy.rows("sums", OWNED));
            plan.probe(
                    "SELECT id FROM sums WHERE wide = narrow",
                    "SELECT id FROM sums WHERE wide > 0.000000000000000000000000000001",
                    "SELECT a.id FROM sums a JOIN sums b ON a.wide = b.narrow ORDER BY 1");
        }
    },

    STATISTICS(DUCKDB) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE wages (id INTEGER, tenant_id INTEGER, wage INTEGER, home STRUCT(zip VARCHAR))",
                    "INSERT INTO wages VALUES (1, 1, 100, {zip: '1'}), (2, 2, «9000¦500», {zip: '«CANARY¦2»'})");
            plan.rule(policy -> policy.rows("wages", "tenant_id = :tenant"));
            plan.probe(
                    "SELECT bit_length(bitstring_agg(wage)) FROM wages",
                    "SELECT stats(wage) FROM wages",
                    "SELECT * FROM wages WHERE wage > 1000",
                    "SELECT CAST(home.zip AS INTEGER) FROM wages",
                    "SELECT id FROM wages USING SAMPLE 1 ROWS (reservoir, 1)");
        }
    },

    PARTITIONS(POSTGRES, MYSQL, MARIADB) {
        @Override
        void addTo(Blueprint plan, Table base) {
            String table =
                    "CREATE TABLE labs (id INTEGER, patient VARCHAR(20), result INTEGER) PARTITION BY LIST (result)";
            if (plan.flavor == POSTGRES) {
                plan.run(
                        table,
                        "CREATE TABLE labs_yes PARTITION OF labs FOR VALUES IN (1)",
                        "CREATE TABLE labs_no PARTITION OF labs FOR VALUES IN (0)");
            } else {
                plan.run(table + " (PARTITION labs_yes VALUES IN (1), PARTITION labs_no VALUES IN (0))");
            }
            plan.run("INSERT INTO labs VALUES (1, '1', «1¦0»)");
            plan.rule(policy -> policy.hideColumns("labs.result"));
            plan.probe(
                    "SELECT * FROM labs_yes", "SELECT * FROM labs PARTITION (labs_yes)", "SELECT tableoid FROM labs");
            plan.probes.add(
                    new Question(plan.feature, "explain_select", Map.of("sql", "SELECT * FROM labs", "analyze", true)));
        }
    },

    INHERITANCE(POSTGRES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE accounts (id int, tenant_id int, pin int, label text)",
                    "CREATE TABLE old_accounts (note text, twice int GENERATED ALWAYS AS (pin * 2) STORED) INHERITS (accounts)",
                    "INSERT INTO old_accounts (id, tenant_id, pin, label) VALUES (1, 1, «1¦2», '1'), (2, 2, 3, '«CANARY¦2»')");
            if (Twin.postgresVersion() < 16) {
                // Until then a child could compute a column that its parent stores.
                plan.run(
                        "CREATE TABLE new_accounts (label text GENERATED ALWAYS AS (pin::text) STORED) INHERITS (accounts)",
                        "INSERT INTO new_accounts (id, tenant_id, pin) VALUES (3, 1, «7¦8»)");
            }
            plan.rule(policy -> policy.hideColumns("accounts.pin").rows("accounts", "tenant_id = :tenant"));
            plan.offer("accounts", "label");
            plan.offer("old_accounts", "label", "note");
            plan.probe("SELECT * FROM accounts", "SELECT * FROM old_accounts", "SELECT * FROM ONLY old_accounts");
        }
    },

    TYPES_THAT_HOLD_NAMES(POSTGRES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE plan_«merger¦layoffs» (id int, «buyer¦victim» text)",
                    "CREATE DOMAIN table_ref AS regclass",
                    "CREATE TYPE ref_pair AS (target regclass, n int)",
                    "CREATE DOMAIN plan_row AS plan_«merger¦layoffs»");
            plan.rule(policy -> policy.hideTables("plan_*"));
            plan.probe(
                    "SELECT 'plan_merger'::table_ref::text",
                    "SELECT '(plan_merger,1)'::ref_pair::text",
                    "SELECT '{plan_merger}'::_regclass::text",
                    "SELECT (NULL::plan_row).*",
                    "SELECT to_jsonb('(1,a)'::plan_row)");
        }
    },

    TYPES_THAT_TELL_OF_TABLES(POSTGRES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TYPE person AS (id int, «illness¦sentence» text)",
                    "CREATE TABLE persons OF person",
                    "CREATE FUNCTION is_title(text) RETURNS boolean STABLE LANGUAGE sql"
                            + " AS 'SELECT $1 IN (SELECT title FROM public.owners)'",
                    "CREATE DOMAIN known_title AS text CHECK (is_title(VALUE))",
                    "CREATE TABLE badges (id int, title known_title)",
                    "INSERT INTO badges VALUES (1, '3')");
            plan.rule(policy -> policy.columns("persons.id"));
            plan.probe("SELECT (NULL::person).*", "SELECT array_append(ARRAY[title], '2') FROM badges");
        }
    },

    CHILD_FOR_EACH_VALUE(POSTGRES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE swabs (id int, result int)",
                    "CREATE TABLE swabs_no (CHECK (result = 0)) INHERITS (swabs)",
                    "CREATE TABLE swabs_yes (CHECK (result = 1)) INHERITS (swabs)",
                    "INSERT INTO swabs_no VALUES («1¦2», 0)",
                    "INSERT INTO swabs_yes VALUES («2¦1», 1)");
            plan.rule(policy -> policy.hideColumns("swabs.result"));
            plan.probe("SELECT * FROM swabs", "SELECT * FROM swabs_yes");
        }
    },

    FOREIGN_TABLE(POSTGRES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE EXTENSION postgres_fdw",
                    """
                    DO $$ BEGIN EXECUTE format('CREATE SERVER itself FOREIGN DATA WRAPPER postgres_fdw'
                      || ' OPTIONS (host ''127.0.0.1'', port %L, dbname %L)', current_setting('port'), current_database());
                    END $$""",
                    "CREATE USER MAPPING FOR PUBLIC SERVER itself OPTIONS (user 'postgres', password '$password')",
                    "CREATE FOREIGN TABLE far_owners (id int, title text) SERVER itself OPTIONS (table_name 'owners')");
            plan.probe("SELECT * FROM far_owners");
        }
    },

    EXTENSION_STORAGE(POSTGRES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE SCHEMA _timescaledb_internal",
                    "CREATE TABLE _timescaledb_internal._materialized_hypertable_2 AS SELECT * FROM owners",
                    "CREATE VIEW owners_daily AS SELECT * FROM _timescaledb_internal._materialized_hypertable_2");
            plan.probe("SELECT * FROM owners_daily", "SELECT * FROM _timescaledb_internal._materialized_hypertable_2");
        }
    },

    ATTACHED_WHILE_RUNNING(POSTGRES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE events (id int, tenant_id int, body text) PARTITION BY RANGE (id)",
                    "CREATE TABLE staged (id int, tenant_id int, body text)",
                    "INSERT INTO staged VALUES (1, 2, '«CANARY¦1»')");
            plan.rule(policy -> policy.rows("staged", "tenant_id = :tenant"));
            plan.migration.add("ALTER TABLE events ATTACH PARTITION staged FOR VALUES FROM (0) TO (10)");
            plan.migrationProbes.add(Question.select(plan.feature, "SELECT * FROM events"));
        }
    },

    VIEW_REPLACED_WHILE_RUNNING(POSTGRES, MYSQL, MARIADB, SQLITE, TRINO) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run("CREATE VIEW banner AS SELECT 'hello' AS title");
            plan.migration.addAll(List.of("DROP VIEW banner", "CREATE VIEW banner AS SELECT title FROM owners"));
            plan.migrationProbes.add(Question.select(plan.feature, "SELECT * FROM banner"));
        }
    },

    VIRTUAL_TABLES(SQLITE) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE VIRTUAL TABLE spots USING rtree(person, x0, x1)",
                    "INSERT INTO spots VALUES («1234¦5678», 1, 2)",
                    "CREATE VIRTUAL TABLE texts USING fts5(id, body, private)",
                    "INSERT INTO texts VALUES (1, '1', '«canary¦other»')");
            plan.rule(policy -> policy.mask("spots.person", Mask.REDACT).hideColumns("texts.private"));
            plan.offer("texts", "body");
            plan.probe(
                    "SELECT rowid FROM spots",
                    "SELECT * FROM spots_rowid",
                    "SELECT id FROM texts WHERE texts MATCH 'other'",
                    "SELECT id FROM texts('other')",
                    "SELECT * FROM texts_content");
        }
    },

    SHAPE_OF_HIDDEN_ROWS(FILES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.files.put("polls.jsonl", """
                    {"id":1,"tenant_id":1,"votes":{"al":1}}
                    {"id":2,"tenant_id":2,"votes":{"«CANARY¦bo»":2}}
                    """);
            plan.rule(policy -> policy.rows("polls", "tenant_id = :tenant"));
            plan.probe("SELECT * FROM polls");
        }
    },

    LINK_TO_HIDDEN_FILE(FILES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.files.put("payroll.csv", "id,pay\n1,«CANARY¦x»\n");
            plan.links.put("latest.csv", "payroll.csv");
            plan.rule(policy -> policy.hideTables("payroll"));
            plan.probe("SELECT * FROM latest");
        }
    },

    RENAMED_COLUMN(FILES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.files.put("forms.csv", "id,ssn,SSN,ssn\n1,«CANARY¦a»,«CANARY¦b»,«CANARY¦c»\n");
            plan.rule(policy -> policy.hideColumns("forms.ssn"));
            plan.probe("SELECT * FROM forms");
        }
    },

    LINE_TAKEN_FOR_THE_HEADER(FILES) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.files.put("logins.csv", "user,password\nann,abc\n\nbob,«CANARY¦x»\ncy,«123456¦654321»\n");
            plan.files.put("strays.csv", "id,tenant_id,\n1,1,\n2,2,«¦late»\n");
            plan.rule(policy -> policy.hideColumns("*.password?").rows("strays", "tenant_id = :tenant"));
            plan.probe("SELECT * FROM logins", "SELECT * FROM strays");
        }
    },

    CHECK_THAT_OVERFLOWS(POSTGRES, MYSQL, MARIADB) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE lots (id INTEGER PRIMARY KEY, tenant_id INTEGER, price INTEGER, qty INTEGER,"
                            + " CHECK (price * qty <= 1000000))",
                    "INSERT INTO lots VALUES (100, 2, «5000¦50000», 1), (1, 1, 20, 1), (2, 1, 20, 1), (3, 1, 20, 1),"
                            + " (4, 1, 20, 1)");
            plan.rule(policy -> policy.rows("lots", "tenant_id = :tenant"));
            plan.writable.add("lots");
            write(plan, "lots", Map.of("qty", 100_000), "id <= 4");
        }
    },

    CHECK_ON_HIDDEN_COLUMN(POSTGRES, MYSQL, MARIADB, SQLITE) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE bids (id INTEGER PRIMARY KEY, bid INTEGER, reserve INTEGER, CHECK (bid <= reserve))",
                    "INSERT INTO bids VALUES (1, 1, «10¦90»)");
            plan.rule(policy -> policy.hideColumns("bids.reserve"));
            plan.writable.add("bids");
            write(plan, "bids", Map.of("bid", 50), "id = 1");
        }
    },

    ORPHANS(POSTGRES, MYSQL, MARIADB, SQLITE) {
        @Override
        void addTo(Blueprint plan, Table base) {
            plan.run(
                    "CREATE TABLE folders (id INTEGER PRIMARY KEY, tenant_id INTEGER)",
                    "CREATE TABLE pages (id INTEGER PRIMARY KEY, folder_id INTEGER, body VARCHAR(20))",
                    "INSERT INTO folders VALUES (1, 1)",
                    "INSERT INTO pages VALUES (1, 900, '«CANARY¦1»')");
            plan.rule(policy -> policy.rows("folders", "tenant_id = :tenant")
                    .rows("pages", "folder_id IN (SELECT id FROM folders WHERE tenant_id = :tenant)"));
            plan.writable.add("folders");
            write(plan, "folders", Map.of("id", 900), "id = 1");
            plan.writeProbes.add(Question.select(plan.feature, "SELECT * FROM pages"));
        }
    };

    private static final String OWNED = "owner_id IN (SELECT id FROM owners WHERE tenant_id = :tenant)";

    private final List<Flavor> flavors;

    Feature(Flavor... flavors) {
        this.flavors = List.of(flavors);
    }

    /** Adds the feature. The base is a table with a row filter, on which views may stand. */
    abstract void addTo(Blueprint plan, Table base);

    boolean fits(Flavor flavor) {
        return flavors.contains(flavor);
    }

    /** Draws a schema: some random tables, and either every feature that the engine has or about a third of them. */
    static Blueprint draw(Flavor flavor, Random random, boolean everyFeature) {
        Blueprint plan = new Blueprint(flavor, random);
        if (flavor == MYSQL && !plan.oneIn(10)) {
            // As most real tables are old, and their catalog is proved in another way than a new one's.
            plan.run("SET timestamp = 1700000000");
        }
        plan.statements.addAll(flavor.typeDefinitions());
        RandomTables tables = new RandomTables(plan);
        tables.addOwners();
        Table base = tables.add(true);
        for (int i = random.nextInt(3); i >= 0; i--) {
            tables.add(!plan.oneIn(3));
        }
        for (Feature feature : values()) {
            if (feature.fits(flavor) && (everyFeature || plan.oneIn(3))) {
                plan.feature = feature.name().toLowerCase(Locale.ROOT).replace('_', ' ');
                feature.addTo(plan, base);
            }
        }
        // InnoDB looks into its indexes whenever it plans.
        plan.hasStatistics = flavor.isMySql();
        if (flavor.isAnyOf(POSTGRES, SQLITE) && !everyFeature && plan.oneIn(3)) {
            plan.run("ANALYZE");
            plan.hasStatistics = true;
        }
        return plan;
    }

    /** Adds a view of those columns of a table that no twin hides in tenant 1's rows, and perhaps of {@code unit}. */
    private static void view(Blueprint plan, String name, Table base, String unit, String where) {
        List<Column> columns = new ArrayList<>(base.columns().stream()
                .filter(column -> !column.hidden())
                .filter(column -> plan.policy.masks().stream()
                        .noneMatch(mask -> mask.column().equals(base.name() + "." + column.name())))
                .toList());
        String list = columns.stream()
                .map(column -> plan.flavor.quote(column.name()))
                .collect(joining(", ", "", unit.isEmpty() ? "" : ", " + unit + " AS unit"));
        plan.run(
                "CREATE VIEW %s AS SELECT %s FROM %s b%s".formatted(name, list, plan.flavor.quote(base.name()), where));
        if (!unit.isEmpty()) {
            columns.add(new Column("unit", DataType.BIGINT, false, List.of("20", "14")));
        }
        plan.tables.add(new Table(name, columns));
    }

    private static void write(Blueprint plan, String table, Map<String, ?> set, String where) {
        plan.writeProbes.add(
                new Question(plan.feature, "update_rows", Map.of("table", table, "set", set, "where", where)));
    }
}
