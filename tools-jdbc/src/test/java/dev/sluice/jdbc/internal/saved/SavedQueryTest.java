package dev.sluice.jdbc.internal.saved;

import static dev.sluice.result.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static dev.sluice.result.ErrorCode.SQL_ERROR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.Role;
import dev.sluice.jdbc.JdbcTools;
import dev.sluice.jdbc.QueryParameter;
import dev.sluice.jdbc.SavedQuery;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.result.ErrorCode;
import dev.sluice.tool.Finding;
import dev.sluice.tool.ToolSpec;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

final class SavedQueryTest {
    static final List<TestEngine> ENGINES =
            List.of(TestEngines.POSTGRES, TestEngines.MYSQL, TestEngines.MARIADB, TestEngines.SQLITE);

    private static final Role SUPPORT = Role.named("support")
            .withTools("ask")
            .grant(
                    "shop",
                    Policy.open()
                            .rows("people", "tenant = :tenant")
                            .mask("people.email", Mask.REDACT)
                            .hideColumns("people.ssn"));

    private static TestDatabase people(TestEngine engine) {
        return engine.createDatabase("""
                CREATE TABLE people (
                    id INTEGER PRIMARY KEY, tenant INTEGER, email TEXT, ssn TEXT, born DATE, score REAL, active BOOLEAN);
                INSERT INTO people VALUES (1, 1, 'a@x', '1', '2000-01-31', 1.5, TRUE),
                    (2, 1, 'b@x', '2', '2010-01-31', 2.5, FALSE), (3, 2, 'c@x', '3', '2000-01-31', 1.5, TRUE)
                """);
    }

    @Test
    void anErrorNamesNothingThatIsHidden() {
        try (Caller caller = asking(people(TestEngines.SQLITE), SUPPORT, "SELECT ssn FROM people")) {
            assertThat(caller.refused(ErrorCode.SQL_ERROR, "ask").toString()).doesNotContain("ssn");
        }
    }

    private static Caller asking(TestDatabase database, Role role, String sql, QueryParameter... parameters) {
        return asking(database.url(), role, sql, parameters);
    }

    private static Caller asking(String url, Role role, String sql, QueryParameter... parameters) {
        SavedQuery query = SavedQuery.of("shop", "A question", sql);
        for (QueryParameter parameter : parameters) {
            query = query.withParameter(parameter);
        }
        Sluice sluice = Sluice.builder()
                .provider(JdbcTools.builder()
                        .connection("shop", url)
                        .query("ask", query)
                        .build())
                .role(role)
                .audit(record -> {})
                .build();
        return new Caller(sluice, Account.of("acme", role.name(), Map.of("tenant", 1)));
    }

    @ParameterizedTest
    @FieldSource("ENGINES")
    void anOptionalArgumentIsNullWhenItIsAbsent(TestEngine engine) {
        try (Caller caller = asking(
                people(engine),
                SUPPORT,
                "SELECT id FROM people WHERE (:id IS NULL OR id = :id) AND born >= coalesce(:day, born) ORDER BY id",
                QueryParameter.integer("id").optional(),
                QueryParameter.date("day").optional())) {
            assertThat(caller.call("ask").path("rows")).hasToString("[[1],[2]]");
            assertThat(caller.call("ask", "id", 1, "day", null).path("rows")).hasToString("[[1]]");
            assertThat(caller.call("ask", "day", "2005-01-01").path("rows")).hasToString("[[2]]");
        }
    }

    @Test
    void anArgumentIsQuotedForTheDatabasesOwnSqlMode() {
        try (Caller caller = asking(
                "jdbc:" + people(TestEngines.MARIADB).url() + "?sessionVariables=sql_mode=NO_BACKSLASH_ESCAPES",
                SUPPORT,
                "SELECT :path",
                QueryParameter.string("path"))) {
            assertThat(caller.call("ask", "path", "c:\\temp").at("/rows/0/0").asText())
                    .isEqualTo("c:\\temp");
        }
    }

    @ParameterizedTest
    @FieldSource("ENGINES")
    void eachTypeOfArgumentIsAValueUnderTheCallersPolicy(TestEngine engine) {
        try (Caller caller = asking(
                people(engine),
                SUPPORT,
                """
                SELECT id, email, :tenant AS echo, ':on' AS quoted, 1-:n AS difference FROM people -- :none
                WHERE born <= :day AND score < :most AND active = :on AND id > :n ORDER BY id""",
                QueryParameter.string("tenant").withDefault("2"),
                QueryParameter.integer("n").withDefault(-1),
                QueryParameter.date("day"),
                QueryParameter.number("most").withDefault(2.75),
                QueryParameter.bool("on").withDefault(true))) {
            assertThat(caller.call("ask", "day", "2020-01-01").path("rows"))
                    .hasToString("[[1,\"***\",\"2\",\":on\",2]]");
            assertThat(caller.call("ask", "day", "2010-01-31", "on", false).at("/rows/0/0"))
                    .hasToString("2");
            assertThat(caller.call("ask", "day", "2010-01-30", "on", false).path("rows"))
                    .isEmpty();
            assertThat(caller.call("ask", "day", "2020-01-01", "most", 1.5).path("rows"))
                    .isEmpty();
            for (String text : List.of("", "x\\' OR 1=1 -- ", "'; DELETE FROM people; --", ":n ? $1 $$ {d} /*! \\")) {
                JsonNode reply = caller.call("ask", "day", "2020-01-01", "tenant", text);
                assertThat(reply.path("rows")).hasSize(1);
                assertThat(reply.at("/rows/0/2").asText()).isEqualTo(text);
            }
            assertThat(caller.sluice().check(List.of(caller.account())))
                    .contains(new Finding(Finding.Level.OK, "Query ask", "works for role support"));
        }
    }

    @Test
    void aRoleMayHaveANamedQuestionAndNoSql() {
        Role limited = SUPPORT.withLimits(Limits.defaults().with(Limit.MAX_ROWS, 1));
        try (Caller caller = asking(people(TestEngines.SQLITE), limited, "SELECT id FROM people")) {
            assertThat(caller.sluice().tools(caller.account()))
                    .extracting(ToolSpec::name)
                    .containsExactly("ask");
            assertThat(caller.sluice().instructions(caller.account())).doesNotContain("run_select", "list_tables");
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT 1");
            assertThat(caller.call("ask", "max_rows", 5).path("truncated_by").asText())
                    .isEqualTo("rows");
        }
    }

    @Test
    void aRoleWithoutTheConnectionIsNotOfferedIt() {
        try (Caller caller = asking(people(TestEngines.SQLITE), Role.named("stranger"), "SELECT 1")) {
            caller.refused(NOT_FOUND, "ask");
        }
    }

    @Test
    void aWrongArgumentIsRefused() {
        try (Caller caller = asking(
                people(TestEngines.SQLITE),
                SUPPORT,
                "SELECT :n, :day, :text",
                QueryParameter.integer("n"),
                QueryParameter.date("day").withDefault("2026-01-31"),
                QueryParameter.string("text").withDefault(""))) {
            caller.refused(INVALID_ARGUMENT, "ask");
            caller.refused(INVALID_ARGUMENT, "ask", "n", "1 OR 1");
            caller.refused(INVALID_ARGUMENT, "ask", "n", 1.5);
            caller.refused(INVALID_ARGUMENT, "ask", "n", new BigDecimal("1e999999999"));
            caller.refused(INVALID_ARGUMENT, "ask", "n", 1, "day", "2026-02-30");
            caller.refused(INVALID_ARGUMENT, "ask", "n", 1, "text", "a\0b");
            caller.refused(INVALID_ARGUMENT, "ask", "n", 1, "sql", "SELECT 2");
        }
    }

    @Test
    void aQueryOverAHiddenColumnFailsAndCheckSaysSo() {
        try (Caller caller = asking(people(TestEngines.SQLITE), SUPPORT, "SELECT ssn FROM people")) {
            caller.refused(SQL_ERROR, "ask");

            assertThat(caller.sluice().check(List.of(caller.account())))
                    .filteredOn(finding -> finding.level() == Finding.Level.BROKEN)
                    .extracting(Finding::subject)
                    .containsExactly("Query ask");
        }
    }
}
