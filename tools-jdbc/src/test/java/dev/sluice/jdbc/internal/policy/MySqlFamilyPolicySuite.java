package dev.sluice.jdbc.internal.policy;

import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static dev.sluice.result.ErrorCode.POLICY_ERROR;
import static dev.sluice.result.ErrorCode.SQL_ERROR;
import static dev.sluice.result.ErrorCode.UNSUPPORTED_SQL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Policy on MySQL and MariaDB alike. */
abstract class MySqlFamilyPolicySuite extends PolicySuite {
    @Override
    String failsUnlessNumber(String text) {
        return "(9223372036854775807 + (" + text + " LIKE 'S%'))";
    }

    @Override
    String schema() {
        return shop.name();
    }

    @Override
    void analyze(TestDatabase database) {
        database.execute("ANALYZE TABLE people, sales");
    }

    @Test
    void answersItsOwnSyntax() {
        assertThat(support.rows(
                        "SELECT count(*) FROM sales s FORCE INDEX (by_person) IGNORE KEY FOR ORDER BY (PRIMARY)"))
                .isEqualTo("[[2]]");
        assertThat(support.rows("SELECT id FROM sales WHERE id = 1 AND abs(id) = 1 || id = 2 ORDER BY 1"))
                .isEqualTo("[[1],[2]]");
        refusal(support, SQL_ERROR, "SELECT id FROM people USE INDEX (by_document)");
    }

    @Test
    void keepsPartitionsInvisibleColumnsAndCollations() {
        TestDatabase database = engine().createDatabase("""
                CREATE TABLE logs (id INT, tenant_id INT, mail VARCHAR(40) CHARACTER SET latin1, extra INT INVISIBLE DEFAULT 7)
                PARTITION BY RANGE (id) (PARTITION low VALUES LESS THAN (3), PARTITION high VALUES LESS THAN MAXVALUE);
                INSERT INTO logs VALUES (1, 1, 'a@B.org'), (2, 2, 'a@b.org'), (3, 1, 'Zürich');
                """);
        Policy filter = Policy.open().rows("logs", "tenant_id = :tenant");
        try (Caller caller = Ruled.by(database, filter)) {
            assertThat(caller.rows("SELECT id, extra FROM logs l WHERE id < 3")).isEqualTo("[[1,7]]");
            refusal(caller, UNSUPPORTED_SQL, "SELECT * FROM logs PARTITION (low)");
            assertThat(caller.rows("SELECT *, extra FROM logs WHERE id = 1")).isEqualTo("[[1,1,\"a@B.org\",7]]");
            assertThat(labels(caller, "SELECT * FROM logs")).containsExactly("id", "tenant_id", "mail");
        }
        try (Caller caller =
                Ruled.by(database, filter.mask("logs.mail", Mask.EMAIL_DOMAIN).hideColumns("logs.id"))) {
            assertThat(caller.rows("SELECT mail FROM logs WHERE mail = '***@b.ORG'"))
                    .isEqualTo("[[\"***@B.org\"]]");
            refusal(caller, UNSUPPORTED_SQL, "SELECT * FROM logs PARTITION (low)");
        }
        try (Caller caller = Ruled.by(database, filter.mask("logs.mail", Mask.HASH))) {
            assertThat(caller.rows("SELECT mail FROM logs WHERE id = 3")).contains(Ruled.hash("Zürich"));
        }
    }

    @Test
    void aSyntaxErrorDoesNotConfirmAGuessAtARule() {
        String sql = "SELECT (WITH a AS (SELECT 1) SELECT 1) FROM sales WHERE 1 = %s";
        assertThat(refusal(support, SQL_ERROR, sql.formatted("AS `tenant_id`"))).contains("near 'AS `tenant_id`'");
    }

    @Test
    void noStringOfTheCallersUnquotesAPrintedExpression() {
        try (Caller caller = Ruled.by(shop, Policy.open().mask("people.email", Mask.HASH))) {
            for (String text : List.of("' a'", "'x '", "''''", "'`'", "'\"'")) {
                String sql = "SELECT 9223372036854775807 + (concat(%s, email) > '') FROM people".formatted(text);
                assertThat(refusal(caller, SQL_ERROR, sql))
                        .contains("A number is out of range")
                        .doesNotContain("sha2");
            }
        }
    }

    @Test
    void aKeyThatIsPinnedInsideTheBarrierStillFreesItsRow() {
        assertThat(support.rows("SELECT name, count(*) FROM people WHERE id = 1"))
                .isEqualTo("[[\"Ada\",1]]");
    }

    @Test
    void aTotalOfNoRowsShowsNoRow() {
        for (String items : List.of(
                "count(*), name, row_number() OVER ()", "group_concat(id), upper(name)", "count(*), (SELECT name)")) {
            assertThat(support.result("run_select", "sql", "SELECT " + items + " FROM people WHERE id = 3")
                            .json())
                    .doesNotContain("SECRET");
        }
    }

    @Test
    void anIntegerHashesAlikeWithOrWithoutPadding() {
        TestDatabase database =
                engine().createDatabase("CREATE TABLE cards (n INT(8) ZEROFILL); INSERT INTO cards VALUES (42)");
        try (Caller caller = Ruled.by(database, Policy.open().mask("cards.n", Mask.HASH))) {
            assertThat(caller.rows("SELECT n FROM cards")).contains(Ruled.hash("42"));
        }
    }

    @Test
    void aDefaultDoesNotNameAHiddenColumnInAnyAlphabet() {
        TestDatabase database =
                engine().createDatabase("CREATE TABLE homes (straße VARCHAR(9), a VARCHAR(9) DEFAULT (lower(straße)))");
        try (Caller caller = Ruled.by(database, Policy.open().hideColumns("homes.straße"))) {
            assertThat(caller.call("describe_table", "table", "homes").toString())
                    .doesNotContain("stra");
        }
    }

    @Test
    void anAttributeIsNotTakenForANumberThatItIsNot() {
        Policy policy = Policy.open()
                .rows("sal*", "person_id IN (7, :word)")
                .rows("peo*", "name = :flag")
                .rows("vau*", "id BETWEEN :low AND :word")
                .rows("goo*", "id BETWEEN 1 AND 2 AND :word <> title AND (id = 1) = :flag");
        Map<String, ?> attributes = Map.of("word", "3rd", "flag", false, "low", 0);
        try (Caller caller = Ruled.by(JdbcConnection.of(shop.url()), policy, attributes)) {
            for (String table : List.of("sales", "people", "vault")) {
                refusal(caller, POLICY_ERROR, "SELECT * FROM " + table);
            }
            assertThat(caller.rows("SELECT id FROM goods")).isEqualTo("[[2]]");
        }
    }

    @Test
    void searchesFullTextButRanksNothing() {
        TestDatabase database = engine().createDatabase(SHOP, "CREATE FULLTEXT INDEX words ON people (name)");
        try (Caller caller = Ruled.by(database, SUPPORT)) {
            assertThat(caller.rows("SELECT id FROM people WHERE MATCH (name) AGAINST ('Ada secret' IN BOOLEAN MODE)"))
                    .isEqualTo("[[1]]");
            refusal(caller, SQL_ERROR, "SELECT MATCH (name) AGAINST ('Ada') FROM people");
        }
    }

    @Test
    void reachesAnotherDatabaseOnlyIfTablesNamesIt() {
        String other = engine().createDatabase(SHOP).name();
        refusal(support, NOT_FOUND, "SELECT * FROM " + other + ".goods");
        try (Caller caller =
                Ruled.by(shop, Policy.open().tables("*", other + ".goods").hideTables("*.vault"))) {
            assertThat(caller.rows("SELECT count(*) FROM " + other + ".goods")).isEqualTo("[[2]]");
            refusal(caller, NOT_FOUND, "SELECT * FROM " + other + ".vault");
            refusal(caller, NOT_FOUND, "SELECT * FROM " + other + ".people");
        }
    }

    @Test
    void aViewOverAFunctionIsHidden() {
        TestDatabase database = engine().createDatabase(
                        SHOP,
                        "CREATE FUNCTION peek() RETURNS TEXT READS SQL DATA RETURN (SELECT min(combination) FROM vault)",
                        "CREATE VIEW by_function AS SELECT peek()");
        try (Caller caller = Ruled.by(database, SUPPORT)) {
            refusal(caller, NOT_FOUND, "SELECT * FROM by_function");
        }
    }

    @Test
    void aPlanIsTheSameWhetherOrNotAFilteredOutRowMatches() {
        Policy throughPeople = Policy.open().rows("sales", "code IN (SELECT name FROM people)");
        try (Caller caller = Ruled.by(shop, throughPeople)) {
            for (Caller each : List.of(caller, support)) {
                String sql = "SELECT id FROM sales WHERE id = %d AND person_id = %d";
                assertThat(each.call("explain_select", "sql", sql.formatted(3, 3)))
                        .isEqualTo(each.call("explain_select", "sql", sql.formatted(3, 2)))
                        .isEqualTo(each.call("explain_select", "sql", sql.formatted(9, 3)));
            }
        }
    }
}
