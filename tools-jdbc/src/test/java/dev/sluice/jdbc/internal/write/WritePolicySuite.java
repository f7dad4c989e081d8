package dev.sluice.jdbc.internal.write;

import static dev.sluice.jdbc.internal.write.Draft.delete;
import static dev.sluice.jdbc.internal.write.Draft.insert;
import static dev.sluice.jdbc.internal.write.Draft.json;
import static dev.sluice.jdbc.internal.write.Draft.update;
import static dev.sluice.result.ErrorCode.CONFLICT;
import static dev.sluice.result.ErrorCode.FORBIDDEN;
import static dev.sluice.result.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static dev.sluice.result.ErrorCode.SQL_ERROR;
import static dev.sluice.result.ErrorCode.TOO_LARGE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.access.Grant;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.WriteOperation;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A write sees no more than a read does, and reaches no further than its preview. */
abstract class WritePolicySuite extends ChangeSuite {
    /** Returns the statements that make a trigger which, after an event on a table, runs one statement. */
    abstract String trigger(String table, String event, String statement);

    @Test
    void theConditionSeesWhatAReadSees() {
        Editor editor = server(free(TENANT));

        for (String where : List.of(
                "id = 3",
                "email LIKE 'CANARY%'",
                "EXISTS (SELECT 1 FROM customers other WHERE other.tenant_id = 2)",
                "(SELECT count(*) FROM orders) = 3")) {
            assertThat(editor.cannotPropose(INVALID_ARGUMENT, update("customers", "{`name`: `x`}", where))
                            .toString())
                    .as(where)
                    .contains("No row");
        }
        assertNothingWritten();

        JsonNode applied = editor.write(update("customers", "{`name`: `x`}", "email = '***' OR id = 3"));

        assertThat(applied.at("/preview/before/rows")).hasToString(json("[[1,1,`Ada`,`***`,10]]"));
        assertThat(applied.toString()).doesNotContain("CANARY", "ssn");
        assertThat(rows("SELECT name, email, ssn FROM customers WHERE id <> 2 ORDER BY id"))
                .isEqualTo("[[x, CANARY-ada, CANARY-1], [CANARY, CANARY-cy, CANARY-3]]");
    }

    @Test
    void whatIsHiddenAnswersAsWhatIsMissing() {
        Editor editor = server(free(TENANT.hideTables("notes")));

        assertThat(editor.cannotPropose(INVALID_ARGUMENT, update("customers", "{`ssn`: `x`}", "id = 1")))
                .hasToString(editor.cannotPropose(INVALID_ARGUMENT, update("customers", "{`ssx`: `x`}", "id = 1"))
                        .toString()
                        .replace("ssx", "ssn"));
        assertThat(editor.cannotPropose(SQL_ERROR, delete("customers", "ssn = 'x'")))
                .hasToString(editor.cannotPropose(SQL_ERROR, delete("customers", "ssx = 'x'"))
                        .toString()
                        .replace("ssx", "ssn"));
        assertThat(editor.cannotPropose(NOT_FOUND, insert("notes", "{}")))
                .isEqualTo(editor.caller().refused(NOT_FOUND, "describe_table", "table", "notes"));
        editor.cannotPropose(INVALID_ARGUMENT, insert("customers", "{`id`: 9, `ssn`: `x`}"));
    }

    @Test
    void aMaskedColumnCanBeInsertedButNotUpdated() {
        Editor editor = server(free(TENANT));

        editor.cannotPropose(FORBIDDEN, update("customers", "{`email`: `x`}", "id = 1"));
        JsonNode applied = editor.write(insert("customers", "{`id`: 9, `tenant_id`: 1, `name`: `N`, `email`: `n@x`}"));

        assertThat(applied.at("/preview/after/rows")).hasToString(json("[[9,1,`N`,`***`]]"));
        assertThat(shop.value("SELECT email FROM customers WHERE id = 9")).isEqualTo("n@x");
    }

    @Test
    void guessesCannotBeInsertedBehindAHash() {
        Draft guess = insert("customers", "{`id`: 9, `tenant_id`: 1, `name`: `N`, `email`: `n@x`}");
        Grant ownMask = free(Policy.open().mask("customers.email", Mask.sql("upper(email)")));

        server(free(Policy.open().mask("customers.email", Mask.HASH))).cannotPropose(FORBIDDEN, guess);
        server(ownMask).cannotPropose(FORBIDDEN, guess);

        assertNothingWritten();
        server(ownMask.writeColumns("customers", WriteOperation.INSERT, "email"))
                .write(guess);
    }

    @Test
    void rowsAreNotChosenByAKeyThatTheAccountCannotSee() {
        server(free(Policy.open().mask("orders.id", Mask.HASH))).cannotPropose(FORBIDDEN, delete("orders", "1 = 1"));
        server(free(Policy.open().hideColumns("orders.id"))).cannotPropose(FORBIDDEN, delete("orders", "1 = 1"));
    }

    @Test
    void noRowEntersOrLeavesTheFilter() {
        Editor editor = server(free(TENANT));

        editor.cannotPropose(FORBIDDEN, update("customers", "{`tenant_id`: 2}", "id = 2"));
        editor.cannotPropose(FORBIDDEN, insert("notes", "{`tenant_id`: 1}", "{`tenant_id`: null}"));
        editor.cannotApply(
                FORBIDDEN, server(free(Policy.open())).idOf(update("customers", "{`tenant_id`: 2}", "id = 2")));
        editor.cannotApply(
                FORBIDDEN,
                server(free(Policy.open())).idOf(update("customers", "{`id`: 9, `tenant_id`: 2}", "id = 2")));
        editor.cannotPropose(FORBIDDEN, update("orders", "{`customer_id`: 3}", "id = 1"));
        editor.cannotApply(FORBIDDEN, update("orders", "{`customer_id`: null}", "id = 1"));
        editor.cannotPropose(FORBIDDEN, insert("orders", "{`id`: 9, `customer_id`: 3}"));
        editor.cannotApply(FORBIDDEN, insert("notes", "{`tenant_id`: 1}", "{`body`: `the default tenant is 2`}"));
        assertNothingWritten();

        editor.write(update("customers", "{`id`: 9}", "id = 2"));
        editor.write(insert("notes", "{`tenant_id`: 1}"));
        assertThat(rows("SELECT c.name FROM customers c, notes WHERE c.id = 9")).isEqualTo("[[Bo]]");
    }

    @Test
    void aRowThatAnotherTableTookOutOfTheFilterIsLeftAlone() {
        Editor editor = server(free(TENANT));
        String id = editor.idOf(delete("orders", "id = 1"));
        shop.execute("UPDATE customers SET tenant_id = 2 WHERE id = 1");

        editor.cannotApply(CONFLICT, id);

        assertThat(shop.value("SELECT count(*) FROM orders")).isEqualTo("3");
    }

    @Test
    void aChangeIsAppliedUnderTheRulesOfThatMoment() {
        String id = server(free(Policy.open())).idOf(update("customers", "{`name`: `x`}", "id IN (1, 3)"));

        String other = server(free(Policy.open())).idOf(update("customers", "{`name`: `x`}", "id IN (1, 3)"));
        server(free(TENANT)).cannotApply(CONFLICT, other);
        server(free(Policy.open().hideTables("customers"))).cannotApply(NOT_FOUND, id);
        server(free(Policy.open().hideColumns("customers.name"))).cannotApply(INVALID_ARGUMENT, id);
        server(free(Policy.open().mask("customers.name", Mask.REDACT))).cannotApply(FORBIDDEN, id);
        server(free(Policy.open()), Limits.defaults().with(Limit.MAX_WRITE_ROWS, 1))
                .cannotApply(TOO_LARGE, id);
        server(Grant.of(Policy.open()).write("customers", WriteOperation.DELETE).withoutApproval())
                .cannotApply(FORBIDDEN, id);
        assertNothingWritten();

        JsonNode applied = server(free(Policy.open()
                        .hideColumns("customers.ssn")
                        .mask("customers.email", Mask.LAST4)
                        .mask("customers.credit", Mask.REDACT)))
                .apply(id);
        assertThat(applied.at("/preview/after/rows"))
                .hasToString(json("[[1,1,`x`,`***`,`***`],[3,2,`x`,`***`,`***`]]"));
    }

    @Test
    void aCascadeNeedsSideEffectsEvenIntoAHiddenTable() {
        shop.execute("""
                CREATE TABLE boxes (id INTEGER PRIMARY KEY, label VARCHAR(9));
                CREATE TABLE canaries (id INTEGER PRIMARY KEY, box INTEGER,
                    FOREIGN KEY (box) REFERENCES boxes (id) ON DELETE CASCADE ON UPDATE SET NULL);
                INSERT INTO boxes VALUES (1, 'a'); INSERT INTO canaries VALUES (1, 1)
                """);
        Grant grant = free(Policy.open().hideTables("canaries"));
        Editor editor = server(grant);

        assertThat(editor.cannotPropose(FORBIDDEN, delete("boxes", "id = 1")).toString())
                .contains("side_effects")
                .doesNotContain("canaries");
        editor.cannotPropose(FORBIDDEN, update("boxes", "{`ID`: 2}", "id = 1"));
        editor.write(update("boxes", "{`label`: `b`}", "id = 1"));
        editor.write(insert("boxes", "{`id`: 2}"));
        assertThat(rows("SELECT * FROM canaries")).isEqualTo("[[1, 1]]");

        server(grant.withSideEffects()).write(delete("boxes", "id = 1"));
        assertThat(rows("SELECT * FROM canaries")).isEqualTo("[]");
    }

    @Test
    void aTriggerNeedsSideEffectsEvenIfItIsNewerThanThePreview() {
        shop.execute("CREATE TABLE doors (id INTEGER PRIMARY KEY, state INTEGER); INSERT INTO doors VALUES (1, 0)");
        Editor editor = server(free(Policy.open()));
        Draft opening = update("doors", "{`state`: 1}", "id = 1");
        String id = editor.idOf(opening);
        shop.execute(trigger("doors", "UPDATE", "INSERT INTO notes (body) VALUES ('opened')"));

        editor.cannotApply(FORBIDDEN, id);
        editor.cannotPropose(FORBIDDEN, opening);
        editor.write(insert("doors", "{`id`: 2}"));
        assertNothingWritten();

        server(free(Policy.open()).withSideEffects()).apply(id);
        assertThat(rows("SELECT body FROM notes")).isEqualTo("[[opened]]");
    }

    @Test
    void aTriggerCanBeAllowedByItsName() {
        shop.execute(
                "CREATE TABLE gates (id INTEGER PRIMARY KEY, state INTEGER); INSERT INTO gates VALUES (1, 0)",
                trigger("gates", "UPDATE", "INSERT INTO notes (body) VALUES ('opened')"));
        Draft opening = update("gates", "{`state`: 1}", "id = 1");

        assertThat(server(free(Policy.open()).withSideEffectsOf("on_doors"))
                        .cannotPropose(FORBIDDEN, opening)
                        .toString())
                .contains("side_effects: [on_gates]");
        assertThat(server(free(TENANT)).cannotPropose(FORBIDDEN, opening).toString())
                .doesNotContain("on_gates");
        server(free(Policy.open()).withSideEffectsOf("on_gates")).write(opening);

        assertThat(rows("SELECT body FROM notes")).isEqualTo("[[opened]]");
    }

    @Test
    void aColumnThatTheDatabaseCombinesWithASecretOneCannotBeUpdated() {
        shop.execute("""
                CREATE TABLE staff (id INTEGER PRIMARY KEY, salary INTEGER, bonus INTEGER, hours INTEGER, desk INTEGER,
                  rate INTEGER GENERATED ALWAYS AS (salary * hours) STORED, CHECK (bonus <= salary), CHECK (desk > 0));
                INSERT INTO staff (id, salary, bonus, hours, desk) VALUES (1, 500, 1, 1, 1)
                """);
        for (Policy policy :
                List.of(Policy.open().hideColumns("staff.salary"), Policy.open().mask("staff.salary", Mask.REDACT))) {
            Editor editor = server(free(policy));

            assertThat(editor.cannotPropose(FORBIDDEN, update("staff", "{`bonus`: 499}", "id = 1")))
                    .isEqualTo(editor.cannotPropose(FORBIDDEN, update("staff", "{`bonus`: 501}", "id = 1")));
            editor.cannotPropose(FORBIDDEN, update("staff", "{`hours`: 5000000}", "id = 1"));
            editor.cannotApply(FORBIDDEN, server(free(Policy.open())).idOf(update("staff", "{`bonus`: 2}", "id = 1")));
            editor.write(update("staff", "{`desk`: 2}", "id = 1"));
        }
    }

    @Test
    void aKeyCannotBePointedAtARowThatTheAccountCannotSee() {
        shop.execute("""
                CREATE TABLE links (id INTEGER PRIMARY KEY, tenant_id INTEGER, customer_id INTEGER, parent INTEGER,
                  FOREIGN KEY (customer_id) REFERENCES customers (id), FOREIGN KEY (parent) REFERENCES links (id));
                INSERT INTO links VALUES (1, 1, 3, NULL), (2, 2, 3, NULL)
                """);
        try {
            Policy policy = TENANT.rows("links", "tenant_id = :tenant");
            Editor editor = server(free(policy));
            String row = "{`id`: %d, `tenant_id`: 1, `customer_id`: %d, `parent`: %s}";

            assertThat(editor.cannotPropose(FORBIDDEN, insert("links", row.formatted(5, 3, null))))
                    .isEqualTo(editor.cannotPropose(FORBIDDEN, insert("links", row.formatted(5, 99, null))));
            editor.cannotPropose(FORBIDDEN, update("links", "{`parent`: 2}", "id = 1"));
            editor.cannotApply(FORBIDDEN, insert("links", row.formatted(5, 1, null), row.formatted(6, 1, 2)));
            editor.cannotApply(FORBIDDEN, server(free(Policy.open())).idOf(update("links", "{`parent`: 2}", "id = 1")));
            server(free(Policy.open().hideTables("customers")))
                    .cannotPropose(FORBIDDEN, insert("links", row.formatted(5, 1, null)));

            editor.write(insert("links", row.formatted(5, 1, 5), row.formatted(6, 2, 5)));
            editor.write(update("links", "{`customer_id`: 3, `parent`: 6}", "id = 1"));
            assertThat(shop.value("SELECT count(*) FROM links")).isEqualTo("4");
        } finally {
            shop.execute("DROP TABLE links");
        }
    }

    @Test
    void aProposalDoesNotTellWhetherAMaskedKeyExists() {
        shop.execute("""
                CREATE TABLE invites (id INTEGER PRIMARY KEY, email VARCHAR(40), FOREIGN KEY (email) REFERENCES customers (email))""");
        try {
            Editor editor = server(approved(TENANT.rows("invites", "1 = 1")));

            editor.propose(insert("invites", "{`id`: 1, `email`: `CANARY-ada`}"));
            editor.propose(insert("invites", "{`id`: 1, `email`: `nobody`}"));
        } finally {
            shop.execute("DROP TABLE invites");
        }
    }

    @Test
    void aWriteCannotBringOtherRowsIntoView() {
        shop.execute("""
                CREATE TABLE teams (id INTEGER PRIMARY KEY, tenant_id INTEGER, label VARCHAR(9));
                CREATE TABLE files (id INTEGER PRIMARY KEY, team INTEGER);
                CREATE TABLE bans (id INTEGER PRIMARY KEY);
                INSERT INTO teams VALUES (1, 1, 'a'); INSERT INTO bans VALUES (3);
                INSERT INTO files VALUES (1, 1), (2, 77), (3, 1)
                """);
        Editor editor = server(
                free(
                        Policy.open()
                                .rows("teams", "tenant_id = :tenant")
                                .rows(
                                        "files",
                                        "team IN (SELECT id FROM teams WHERE tenant_id = :tenant) AND id NOT IN (SELECT id FROM bans)")));

        // The first loses one file as it gains one.
        editor.cannotApply(FORBIDDEN, update("teams", "{`id`: 77}", "id = 1"));
        editor.cannotApply(FORBIDDEN, insert("teams", "{`id`: 77, `tenant_id`: 1}"));
        editor.cannotApply(FORBIDDEN, delete("bans", "id = 3"));
        assertThat(editor.caller().rows("SELECT id FROM files")).isEqualTo("[[1]]");

        shop.execute(
                "CREATE VIEW crews AS SELECT id AS code, tenant_id FROM teams",
                "CREATE VIEW own_crews AS SELECT * FROM crews");
        Editor throughViews = server(free(Policy.open()
                .rows("teams", "tenant_id = :tenant")
                .rows("files", "team IN (SELECT code FROM own_crews WHERE tenant_id = :tenant)")));
        throughViews.cannotApply(FORBIDDEN, update("teams", "{`id`: 77}", "id = 1"));
        throughViews.write(update("teams", "{`label`: `c`}", "id = 1"));

        editor.write(insert("teams", "{`id`: 2, `tenant_id`: 1}"));
        editor.write(update("teams", "{`id`: 3, `label`: `b`}", "id = 2"));
        editor.write(insert("files", "{`id`: 4, `team`: 3}"));
    }
}
