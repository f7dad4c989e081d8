package dev.sluice.jdbc.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.jdbc.internal.engine.sqlite.SqliteRules;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sqlite.Function;

class SqliteGuardTest extends GuardContract {
    @Override
    TestEngine engine() {
        return TestEngines.SQLITE;
    }

    @Override
    SqlRules rules() {
        return new SqliteRules();
    }

    @Override
    void prepare(Connection connection) throws SQLException {
        database.execute("CREATE VIRTUAL TABLE docs USING fts5(body)");
        // The second is a keyword as well.
        for (String name : List.of("hosts_own", "left")) {
            Function.create(connection, name, new Function() {
                @Override
                protected void xFunc() throws SQLException {
                    result(1);
                }
            });
        }
    }

    @Test
    void runsWhatComputesForEveryAccount() throws SQLException {
        runs(restricted, """
                SELECT random(), date('now'), sqrt(4), stdev(orders.id), iif(1, 2, 3), value FROM orders, json_each('[1]')
                SELECT bm25(docs), highlight(docs, 0, '[', ']') FROM docs WHERE docs MATCH ('a')
                """);
    }

    @Test
    void refusesOnlyTheFunctionsThatDoMoreThanCompute() throws SQLException {
        List<String> refused = new ArrayList<>();
        for (List<String> row : lookUp("SELECT DISTINCT name FROM pragma_function_list")) {
            try {
                check("SELECT `" + row.get(0) + "`()", open);
            } catch (ToolException refusal) {
                refused.add(row.get(0));
            }
        }
        assertThat(refused)
                .containsExactlyInAnyOrder(
                        "load_extension", "fts3_tokenizer", "fts5", "optimize", "sqlite_log", "hosts_own", "left");
        refuses(open, ErrorCode.FUNCTION_NOT_ALLOWED, "SELECT left()");
        refuses(open, ErrorCode.FUNCTION_NOT_ALLOWED, "SELECT * FROM pragma_optimize\nSELECT 1 IN PRAGMA_OPTIMIZE(2)");
        refuses(restricted, ErrorCode.FUNCTION_NOT_ALLOWED, "SELECT SLUICE_HMAC(1, 2)");
        runs(clearance(true, true, "hosts_own"), "SELECT hosts_own()");
    }

    @Test
    void closesTheCatalogUnderAPolicy() throws SQLException {
        String catalog = """
                SELECT * FROM main.SQLITE_MASTER
                SELECT * FROM 'pragma_table_info'('orders')
                SELECT 'a' IN pragma_module_list
                SELECT * FROM dbstat
                """;

        runs(shared, catalog + "SELECT * FROM docs('a')");
        refuses(restricted, ErrorCode.FORBIDDEN, catalog);
        refuses(restricted, ErrorCode.UNSUPPORTED_SQL, "SELECT * FROM docs('a')");
    }
}
