package dev.sluice.jdbc.internal.engine.files;

import static dev.sluice.jdbc.testing.TestEngines.DUCKDB;
import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.internal.policy.Ruled;
import dev.sluice.jdbc.testing.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Sluice makes of a folder's layout and of its cells must not tell what a rule keeps back. */
final class FolderUnderPolicyTest {
    @TempDir
    Path folder;

    @Test
    void noNoteSaysWhatAMaskedColumnHolds() throws IOException {
        write("staff.csv", "name,pay\nada,10\nbo,20\ncy,unpaid\n");
        try (Caller caller = under(Policy.open().mask("staff.pay", Mask.REDACT))) {
            assertThat(caller.call("describe_table", "table", "staff").findValues("comment"))
                    .isEmpty();
            assertThat(caller.call("run_select", "sql", "SELECT name FROM staff ORDER BY pay")
                            .path("notes"))
                    .isEmpty();
        }
    }

    @Test
    void rowsDoNotComeInTheOrderOfAHiddenPartitionKey() throws IOException {
        write("staff/band=1/part.csv", "name\nbo\n");
        write("staff/band=2/part.csv", "name\nada\n");
        try (Caller caller = under(Policy.open().hideColumns("staff.band"))) {
            assertThat(caller.rows("SELECT name FROM staff")).isEqualTo("[[\"ada\"],[\"bo\"]]");
        }
    }

    @Test
    void aPartWithoutItsHeaderDoesNotEscapeTheRulesOnColumns() throws IOException {
        write("staff/tenant=1/part.csv", "name,ssn\nada,x\n");
        write("staff/tenant=2/part.csv", "bo,SECRET\ncy,SECRET\n");
        try (Caller caller = under(Policy.open().hideColumns("*.ssn?"))) {
            assertThat(caller.result("describe_table", "table", "staff").json())
                    .contains("no column in common")
                    .doesNotContain("SECRET");
        }
    }

    @Test
    void aLinkToAHiddenFileStaysHiddenWhenAnotherFileHasThatName() throws IOException {
        for (String extension : List.of("csv", "tsv")) {
            write("vault." + extension, "name\nSECRET\n");
            Files.createSymbolicLink(folder.resolve(extension + "_link.csv"), Path.of("vault." + extension));
        }
        try (Caller caller = under(Policy.open().hideTables("vault"))) {
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM csv_link");
            caller.refused(NOT_FOUND, "run_select", "sql", "SELECT * FROM tsv_link");
        }
    }

    @Test
    void aPartWhoseFirstRowLooksLikeAHeaderDoesNotEscapeThemEither() throws IOException {
        write("staff/tenant=1/part.csv", "name,ssn\nada,x\n");
        write("staff/tenant=2/part.csv", "name,SECRET\ncy,SECRET\n");

        try (Caller caller = under(Policy.open().hideColumns("staff.ssn"))) {
            assertThat(caller.call("run_select", "sql", "SELECT * FROM staff").toString())
                    .contains("ada", "cy")
                    .doesNotContain("SECRET");
        }
    }

    @Test
    void aFilteredOutPartLendsNoFieldToAStruct() throws IOException {
        for (String part : List.of("1/{a: 1}", "2/{SECRET: 1}")) {
            Path file = Files.createDirectories(folder.resolve("events/tenant=" + part.charAt(0)));
            DUCKDB.createDatabase(
                    "COPY (SELECT 7 AS id, %s AS more) TO '%s/part.parquet'".formatted(part.substring(2), file));
        }

        try (Caller caller = under(Policy.open().rows("events", "tenant = 1"))) {
            assertThat(caller.rows("SELECT * FROM events")).isEqualTo("[[7,1]]");
        }
    }

    @Test
    void aKeyWithSpacesAroundItDoesNotEscapeItsRule() throws IOException {
        write("staff.json", "[{\"name\": \"ada\", \"ssn\": \"x\"}, {\"name\": \"cy\", \"ssn \": \"SECRET\"}]");

        try (Caller caller = under(Policy.open().hideColumns("staff.ssn"))) {
            assertThat(caller.rows("SELECT * FROM staff")).isEqualTo("[[\"ada\"],[\"cy\"]]");
        }
    }

    @Test
    void filesJoinedWithTheirColumnsInAnotherOrderAreRefused() throws IOException {
        write("staff.csv", "id,name,ssn\n1,ada,x\nid,ssn,name\n2,SECRET,cy\n");

        try (Caller caller = under(Policy.open().hideColumns("staff.ssn?"))) {
            assertThat(caller.result("run_select", "sql", "SELECT * FROM staff").json())
                    .contains("error")
                    .doesNotContain("SECRET");
        }
    }

    private void write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.writeString(file, text);
    }

    private Caller under(Policy policy) {
        return Ruled.by(JdbcConnection.of("files:" + folder), policy, Map.of());
    }
}
