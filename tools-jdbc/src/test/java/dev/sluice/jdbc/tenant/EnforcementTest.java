package dev.sluice.jdbc.tenant;

import static dev.sluice.jdbc.tenant.Clinics.account;
import static dev.sluice.jdbc.tenant.Clinics.ids;
import static dev.sluice.jdbc.tenant.Clinics.problems;
import static dev.sluice.jdbc.testing.TestEngines.POSTGRES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.access.Grant;
import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.access.Role;
import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.JdbcTools;
import dev.sluice.jdbc.PolicyReview;
import dev.sluice.jdbc.internal.policy.Ruled;
import dev.sluice.jdbc.testing.Await;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.PgBouncer;
import dev.sluice.jdbc.testing.ServerEngine;
import dev.sluice.jdbc.testing.Standby;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.result.ErrorCode;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Under {@code enforce: database}, PostgreSQL itself holds a login that may read no table to the policy. */
final class EnforcementTest {
    private static final String PASSWORD = "a-password";
    private static final Policy POLICY = Policy.open()
            .tenant(Clinics.WITH_VIAS)
            .hideColumns("vets.password_hash")
            .mask("keepers.email", Mask.HASH)
            .mask("pets.weight", Mask.sql("weight - weight % 10").keepingType())
            .lookup("keepers.email")
            .rows("chores", "site = :clinic OR id < 10");

    private TestDatabase database;
    private String login;
    private String url;

    private void install(ServerEngine engine) {
        database = Clinics.on(engine);
        login = "login_" + database.name();
        url = "postgres://" + login + ":" + PASSWORD + "@" + engine.address() + "/" + database.name();
        database.execute(
                "CREATE ROLE " + login + " LOGIN PASSWORD '" + PASSWORD + "'",
                "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO " + login,
                "ALTER DEFAULT PRIVILEGES GRANT USAGE ON SCHEMAS TO " + login);
        database.execute(review(POLICY, review -> review.installSql(null)));
    }

    private JdbcTools tools(String at) {
        return JdbcTools.builder()
                .connection("shop", JdbcConnection.of(at).enforcedByDatabase())
                .maskSecret(Ruled.SECRET)
                .build();
    }

    private Caller caller(Policy policy, Object clinic) {
        return Clinics.caller(tools(url), policy, clinic);
    }

    private String review(Policy policy, Function<PolicyReview, String> work) {
        JdbcTools tools = tools(url);
        try (Caller caller = Clinics.caller(tools, policy, 1)) {
            return work.apply(tools.review(caller.sluice(), List.of()));
        }
    }

    /** Returns what a query gives the login after some statements, with no Sluice in between. */
    private String directly(String setUp, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:postgresql://" + POSTGRES.address() + "/" + database.name(), login, PASSWORD);
                Statement statement = connection.createStatement()) {
            statement.execute(setUp);
            try (ResultSet rows = statement.executeQuery(sql)) {
                rows.next();
                return rows.getString(1);
            } catch (SQLException refused) {
                return refused.getSQLState();
            }
        }
    }

    private String named(String catalog, String pattern) {
        return database.value("SELECT min(name) FROM (" + catalog + ") names (name) WHERE name LIKE '" + pattern + "'");
    }

    @Test
    void anAttributeThatDoesNotFitFailsWhetherOrNotARowMeetsTheQuery() {
        install(POSTGRES);
        try (Caller caller = caller(POLICY, 3_000_000_000L)) {
            caller.refused(ErrorCode.SQL_ERROR, "run_select", "sql", "SELECT 1 FROM chores WHERE id = -1");
        }
    }

    @Test
    void callersGetWhatRewritingGivesThem() {
        install(POSTGRES);
        JdbcTools rewriting = JdbcTools.builder()
                .connection("shop", database.url())
                .maskSecret(Ruled.SECRET)
                .build();
        try (Caller enforced = caller(POLICY, 1);
                Caller rewritten = Clinics.caller(rewriting, POLICY, 1)) {
            for (String table : rewritten.call("list_tables").path("tables").findValuesAsText("name")) {
                String sql = "SELECT t.* FROM public." + table + " t ORDER BY id";
                assertThat(enforced.rows(sql)).as(table).isEqualTo(rewritten.rows(sql));
                assertThat(enforced.call("describe_table", "table", table))
                        .isEqualTo(rewritten.call("describe_table", "table", table));
            }
            assertThat(enforced.call("list_schemas")).isEqualTo(rewritten.call("list_schemas"));
            assertThat(enforced.rows(
                            "SELECT s.name, sum(weight) FROM species s JOIN pets ON species_id = s.id GROUP BY s.id"))
                    .isEqualTo("[[\"cat\",10]]");
            assertThat(ids(enforced, "diplomas")).isEqualTo("not_found");
            assertThat(Stream.of("ann@example.com", "cy@example.com")
                            .map(email ->
                                    enforced.call("preview_rows", "table", "keepers", "match", Map.of("email", email)))
                            .map(reply -> reply.path("rows").path(0).path(2).asText()))
                    .containsExactly(Ruled.hash("ann@example.com"), "");
            assertThat(problems(enforced, account(1)))
                    .noneMatch(text -> text.matches("(?s)BROKEN.*|.*direct_access.*"));
        }
        try (Caller two = caller(POLICY, List.of(1, 30));
                Caller none = caller(POLICY, List.of())) {
            assertThat(List.of(ids(two, "meals"), ids(none, "meals"))).containsExactly("1 30", "");
        }
    }

    @Test
    void theDatabaseKeepsTheLoginFromAllButTheViews() throws SQLException {
        install(POSTGRES);
        String views = named("SELECT nspname FROM pg_namespace", "sluice%views_staff");
        String asRole = "SET ROLE " + views.replace("views", "role") + "; SET search_path = " + views;
        String key = "SELECT inner_pad FROM " + views.replace("views_staff", "private") + ".hash_key";

        for (String setUp : List.of("RESET ROLE", asRole)) {
            assertThat(List.of(directly(setUp, "SELECT 1 FROM public.pets"), directly(setUp, key)))
                    .containsOnly("42501");
        }
        assertThat(directly("RESET ROLE", "SELECT 1 FROM " + views + ".pets")).isEqualTo("42501");
        assertThat(directly(asRole, "SELECT count(*) FROM chores"))
                .as("with no attribute set")
                .isEqualTo("0");
        assertThat(directly(
                        asRole + "; SET sluice.clinic = '{1}'", "SELECT count(*) FROM pets WHERE 1 / (id - 20) < 1"))
                .isEqualTo("1");
        assertThat(directly(asRole, "SELECT pg_get_viewdef('keepers')"))
                .contains("hash_key")
                .doesNotContain("\\x");
    }

    @Test
    void aViewThatIsOutOfDateClosesItsTable() {
        install(POSTGRES);
        String views = named("SELECT nspname FROM pg_namespace", "sluice%views_staff");
        Policy stricter = POLICY.hideColumns("keepers.remark").hideTables("calls");
        try (Caller caller = caller(stricter, 1)) {
            assertThat(ids(caller, "rooms")).isEqualTo("1");
            database.execute(
                    "CREATE OR REPLACE VIEW " + views + ".rooms AS SELECT * FROM rooms",
                    "CREATE TABLE beds (id int, clinic_id int)");

            assertThat(Stream.of("keepers", "rooms", "beds", "pets").map(table -> ids(caller, table)))
                    .containsExactly("policy_error", "policy_error", "policy_error", "1");
            assertThat(problems(caller).stream().map(text -> text.split(":", 2)[0]))
                    .contains(
                            "BROKEN stale_view keepers",
                            "BROKEN stale_view rooms",
                            "BROKEN stale_view beds",
                            "BROKEN stale_view calls",
                            "WARNING direct_access null");

            database.execute(review(stricter, review -> review.installSql("shop")));
            assertThat(ids(caller, "keepers")).isEqualTo("1 2");

            database.execute(review(stricter, review -> review.dropSql(null)), "ALTER TABLE pets DROP COLUMN weight");
            assertThat(ids(caller, "keepers")).isEqualTo("policy_error");
            assertThat(named("SELECT rolname FROM pg_roles", views.replace("views_staff", "%")))
                    .isNull();
        }
    }

    @Test
    void noTenantIsLeftOnAConnectionThatPgBouncerShares() throws IOException {
        install(POSTGRES);
        url = url.replace(POSTGRES.address().toString(), PgBouncer.start(login, PASSWORD));
        try (Caller first = caller(POLICY, 1);
                Caller second = caller(POLICY, 20);
                Caller plain = Caller.of(url)) {
            Await.until(
                    "PgBouncer",
                    Duration.ofSeconds(30),
                    () -> !plain.result("list_schemas").isError());
            for (int round = 0; round < 7; round++) {
                assertThat(List.of(ids(first, "meals"), ids(second, "meals"))).containsExactly("1", "20");
                assertThat(plain.rows("SELECT current_user")).contains(login);
            }
        }
    }

    @Test
    void itWorksOnAHotStandby() throws IOException {
        Standby standby = new Standby();
        install(standby.engine());
        standby.demote();
        try (Caller caller = caller(POLICY, 1)) {
            assertThat(database.value("SELECT pg_is_in_recovery()")).isEqualTo("t");
            assertThat(ids(caller, "meals")).isEqualTo("1");
            assertThat(caller.call("preview_rows", "table", "keepers", "match", Map.of("email", "bo@example.com"))
                            .path("returned")
                            .asInt())
                    .isOne();
        }
    }

    @Test
    void whatItCannotHoldIsRefusedAtTheStart() {
        JdbcTools tools = tools("postgres://app@db.invalid/shop");
        Role writer = Role.named("w").grant("shop", Grant.of(Policy.open()).write("pets", WriteOperation.UPDATE));

        assertThatThrownBy(() -> tools("mysql://app@db.invalid/shop")).hasMessageContaining("is for PostgreSQL");
        assertThatThrownBy(() -> tools.validate(writer)).hasMessageContaining("second connection");
        assertThatThrownBy(() -> tools.validate(
                        Role.named("r").grant("shop", Policy.open().databaseRole("other"))))
                .hasMessageContaining("remove database_role");
    }
}
