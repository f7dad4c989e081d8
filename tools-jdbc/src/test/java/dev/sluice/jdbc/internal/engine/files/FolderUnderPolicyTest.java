package dev.sluice.jdbc.internal.engine.files;

import static dev.sluice.jdbc.testing.TestEngines.DUCKDB;
import static dev.sluice.result.ErrorCode.NOT_FOUND;
import static dev.sluice.result.ErrorCode.POLICY_ERROR;
import static dev.sluice.result.ErrorCode.UNSUPPORTED_SQL;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.access.Mask;
import dev.sluice.access.Policy;
import dev.sluice.jdbc.JdbcConnection;
import dev.sluice.jdbc.internal.policy.Ruled;
import dev.sluice.jdbc.testing.Caller;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
    void aRepeatedColumnIsHiddenWhateverNumberItIsGiven() throws IOException {
        Path file = folder.resolve("staff.parquet");
        DUCKDB.createDatabase("COPY (SELECT 1 AS id, 2 AS ssn, 3 AS qqq, 4 AS ssn_1) TO '" + file + "'");
        // DuckDB would not write two columns of one name.
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("qqq", "ssn"), ISO_8859_1);

        try (Caller caller = under(Policy.open().hideColumns("staff.ssn"))) {
            assertThat(caller.rows("SELECT * FROM staff")).isEqualTo("[[1]]");
        }
    }

    @Test
    void partsAreComparedWhateverTheCaseOfTheirNames() throws IOException {
        for (String part :
                List.of("1/DATE '2025-01-01' AS day, 1.5::DECIMAL(38, 10)", "2/1 AS \"Day\", 1::DECIMAL(38, 0)")) {
            Path file = Files.createDirectories(folder.resolve("events/tenant=" + part.charAt(0)));
            DUCKDB.createDatabase("COPY (SELECT %s AS n) TO '%s/part.parquet'".formatted(part.substring(2), file));
        }

        try (Caller caller = under(Policy.open().rows("events", "tenant = 1").columns("events.day"));
                Caller open = Caller.of("files:" + folder)) {
            caller.refused(UNSUPPORTED_SQL, "run_select", "sql", "SELECT day FROM events");
            assertThat(open.result("run_select", "sql", "SELECT n FROM events").json())
                    .contains("would round");
        }
    }

    @Test
    void aNameMergedOverSeveralColumnsHidesThemAll() throws IOException {
        try (OutputStream file = Files.newOutputStream(folder.resolve("staff.xlsx"));
                Workbook book = new Workbook(file, "test", "1.0")) {
            Worksheet sheet = book.newWorksheet("staff");
            sheet.value(0, 0, "ssn");
            sheet.range(0, 0, 0, 1).merge();
            for (int column = 0; column < 3; column++) {
                sheet.value(1, column, List.of("old", "new", "id").get(column));
            }
            sheet.value(2, 0, "x");
            sheet.value(2, 1, "x");
            sheet.value(2, 2, 1);
        }

        try (Caller caller = under(Policy.open().hideColumns("*.ssn?"))) {
            assertThat(caller.rows("SELECT * FROM staff")).isEqualTo("[[1]]");
        }
    }

    @Test
    void noFilterReadsOnlyHalfOfAColumn() throws IOException {
        write("cases/p=1/a.csv", "id,Private\n1,false\n");
        write("cases/p=2/a.csv", "id,private\n2,true\n");
        write("records.jsonl", "{\"id\": 1, \"Private\": false}\n{\"id\": 2, \"private\": true}\n");
        write("keys/private=false/a.csv", "id,private\n1,false\n");
        write("keys/private=true/a.csv", "id\n2\n");
        write("spaces.jsonl", "{\"id\": 1, \"private\": false}\n{\"id\": 2, \"private \": true}\n");
        for (String table : List.of("cases", "records", "keys", "spaces")) {
            try (Caller caller = under(Policy.open().rows(table, "private IS NOT TRUE"))) {
                caller.refused(POLICY_ERROR, "run_select", "sql", "SELECT id FROM " + table);
            }
        }
    }

    @Test
    void noValueSlipsUnderItsNeighboursName() throws IOException {
        write("large.csv", "id,name,ssn\n" + "1,ada,x\n".repeat(40_000) + "id,ssn,name\n2,SECRET,bo\n");
        write("stray.tsv", "name\tcity\tssn\tage\nada\tOslo\tSECRET\t31\t\nbo\tRome\tSECRET\t44\tleft\n");
        try (Caller caller = under(Policy.open().hideColumns("*.ssn?"))) {
            assertThat(caller.result("run_select", "sql", "SELECT max(name) FROM large")
                            .json())
                    .contains("in another order");
            assertThat(caller.rows("SELECT * FROM stray")).contains("Oslo").doesNotContain("SECRET");
        }
        try (Caller listing = under(Policy.open().columns("stray.name", "stray.city"));
                Caller filtering = under(Policy.open().rows("stray", "city <> ''"))) {
            assertThat(listing.rows("SELECT * FROM stray")).doesNotContain("SECRET");
            filtering.refused(POLICY_ERROR, "run_select", "sql", "SELECT 1 FROM stray");
        }
    }

    @Test
    void aFilterSurvivesANewColumnAndTakesNoLongKeyForItsNeighbour() throws IOException {
        write("sales/y=1/a.csv", "id,org\n1,1\n");
        write("sales/y=2/a.csv", "id,region,org\n2,N,1\n");
        write("keys.csv", "org,n\n76561198000000000,1\n76561198000000001,2\nNaN,3\n");
        try (Caller caller = under(Policy.open().rows("sales", "org = 1"))) {
            assertThat(caller.rows("SELECT count(*) FROM sales")).isEqualTo("[[2]]");
            assertThat(caller.rows("SELECT count(DISTINCT org) FROM keys")).isEqualTo("[[3]]");
        }
    }

    @Test
    void aMergedHeaderShowsOnlyListedColumnsUnderARuleOnNames() throws IOException {
        try (OutputStream file = Files.newOutputStream(folder.resolve("staff.xlsx"));
                Workbook book = new Workbook(file, "test", "1.0")) {
            Worksheet sheet = book.newWorksheet("staff");
            List<String> lines = List.of("id,dept,Person,,", ",,name,Private,", ",,,ssn,born", "1,IT,ada,SECRET,x");
            for (int row = 0; row < lines.size(); row++) {
                String[] cells = lines.get(row).split(",", -1);
                for (int column = 0; column < cells.length; column++) {
                    sheet.value(row, column, cells[column]);
                }
            }
            sheet.range(0, 2, 0, 4).merge();
            sheet.range(1, 3, 1, 4).merge();
        }

        Policy policy = Policy.open().hideColumns("*.ssn?");
        try (Caller caller = under(policy);
                Caller listing = under(policy.columns("staff.dept"))) {
            caller.refused(POLICY_ERROR, "run_select", "sql", "SELECT * FROM staff");
            assertThat(listing.rows("SELECT * FROM staff")).isEqualTo("[[null],[null],[\"IT\"]]");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "name,Person,Job,person\nkey,city,title,ssn\nada,Oslo,lead,SECRET\n",
                "name,Person,,Bonus\n,city,ssn,2025\nada,Oslo,SECRET,5\n",
                "name,Person,\n,ssn,city\nada,SECRET,Oslo\n",
                "name,P,P\u00a0\nkey,ssn,city\nada,SECRET,Oslo\n",
                "name,ssn,\n,old,new\nada,SECRET,SECRET\n",
                "name,P,P\nkey,city,ssn\nada,Oslo,SECRET\nname,P,P\nkey,ssn,city\nbob,SECRET,Rome\n"
            })
    void aColumnWithNoNameOfItsOwnIsHiddenUnderARuleOnNames(String text) throws IOException {
        Files.writeString(folder.resolve("staff.csv"), text);

        try (Caller caller = under(Policy.open().hideColumns("staff.ssn?"))) {
            assertThat(caller.rows("SELECT * FROM staff")).contains("ada").doesNotContain("SECRET");
        }
    }

    @Test
    void theSecondColumnOfOneNameKeepsItsLabel() throws IOException {
        Files.writeString(folder.resolve("staff.csv"), "id,phone,phone\n1,a,b\n");

        try (Caller caller = under(Policy.open().rows("staff", "id = 1"))) {
            assertThat(caller.call("run_select", "sql", "SELECT * FROM staff")
                            .get("columns")
                            .findValuesAsText("name"))
                    .containsExactly("id", "phone", "phone_2");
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
    void noConditionChoosesTheRowsOnWhichAColumnOfAFileFails() throws IOException {
        write("orgs.csv", "id,mine\n1,1\n2,0\n3,1\n");
        write("staff.csv", "org,pay,hired\n1,1,01/02/2026\n2,900,03/04/2026\n3,1,05/06/2026\n");
        Path part = Files.createDirectories(folder.resolve("events/day=0000-00-00"));
        DUCKDB.createDatabase(
                "COPY (FROM (VALUES (1, 1), (2, 900), (3, 1)) t (org, pay)) TO '" + part + "/part.parquet'");
        String filter = "org IN (SELECT id FROM orgs WHERE mine = 1)";

        try (Caller caller = under(Policy.open().rows("staff", filter).rows("events", filter))) {
            caller.refused(UNSUPPORTED_SQL, "run_select", "sql", "SELECT hired FROM staff WHERE pay > 500");
            assertThat(caller.rows("SELECT org FROM staff WHERE pay > 500")).isEqualTo("[]");
            assertThat(caller.call("preview_rows", "table", "staff", "columns", List.of("org"))
                            .path("rows"))
                    .hasSize(2);
            assertThat(caller.rows("SELECT day FROM events WHERE pay > 500")).isEqualTo("[]");
        }
    }

    @Test
    void aColumnThatPartsGiveUnlikeTypesIsHiddenUnderAFilter() throws IOException {
        for (String part : List.of("1/1::INTEGER AS n, DATE '2025-01-01'", "2/1::BIGINT AS n, 20260101")) {
            Path file = Files.createDirectories(folder.resolve("events/tenant=" + part.charAt(0)));
            DUCKDB.createDatabase("COPY (SELECT %s AS day) TO '%s/part.parquet'".formatted(part.substring(2), file));
        }

        try (Caller caller = under(Policy.open().rows("events", "tenant = 1"))) {
            assertThat(caller.rows("SELECT * FROM events")).isEqualTo("[[1,1]]");
        }
        try (Caller caller = under(Policy.open().rows("events", "tenant = 1").columns("events.day"))) {
            caller.refused(UNSUPPORTED_SQL, "run_select", "sql", "SELECT day FROM events");
        }
        try (Caller caller = under(Policy.open().rows("events", "tenant = 1").mask("events.n", Mask.sql("day")))) {
            assertThat(caller.sluice().check(List.of(caller.account())).toString())
                    .contains("may fail");
        }
    }

    @Test
    void aKeyWithSpacesAroundItDoesNotEscapeItsRule() throws IOException {
        write("staff.json", "[{\"name\": \"ada\", \"ssn\": \"x\"}, {\"name\": \"cy\", \"ssn \": \"SECRET\"}]");

        try (Caller caller = under(Policy.open().hideColumns("staff.ssn"))) {
            assertThat(caller.rows("SELECT * FROM staff")).isEqualTo("[[\"ada\"],[\"cy\"]]");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"id,ssn,name,\n2,SECRET,cy,", "ID,SSN,Name,\n2,SECRET,cy,", "id,,name,ssn\n2,,cy,SECRET"})
    void filesJoinedWithTheirColumnsInOtherPlacesAreRefused(String second) throws IOException {
        write("staff.csv", "id,name,ssn,\n1,ada,x,\n" + second);

        try (Caller caller = under(Policy.open().hideColumns("staff.ssn?"))) {
            assertThat(caller.result("run_select", "sql", "SELECT * FROM staff").json())
                    .contains("error")
                    .doesNotContain("SECRET");
        }
    }

    @Test
    void noFolderOverwritesAStoredColumn() throws IOException {
        folder = folder.resolve("tenant=1");
        for (String part : List.of("year=2025", "year=__HIVE_DEFAULT_PARTITION__")) {
            Path file = Files.createDirectories(folder.resolve("events/" + part + "/town=New%20York"));
            DUCKDB.createDatabase("COPY (FROM (VALUES (1), (2)) t (tenant)) TO '" + file + "/part.parquet'");
        }

        try (Caller caller = under(Policy.open().rows("events", "tenant = 1"))) {
            assertThat(caller.rows("SELECT * FROM events ORDER BY year"))
                    .isEqualTo("[[1,2025,\"New York\"],[1,null,\"New York\"]]");
        }
    }

    @Test
    void aMergedHeadingAndAMergedNumberTellNothingOfAHiddenColumn() throws IOException {
        try (OutputStream file = Files.newOutputStream(folder.resolve("staff.xlsx"));
                Workbook workbook = new Workbook(file, "test", null)) {
            Worksheet sheet = workbook.newWorksheet("staff");
            List<List<String>> lines = List.of(
                    List.of("Private", "", "Public", ""),
                    List.of("ssn", "pay", "name", "town"),
                    List.of("", "", "ada", "a"),
                    List.of("SECRET", "", "cy", "b"));
            for (int row = 0; row < lines.size(); row++) {
                for (int column = 0; column < 4; column++) {
                    sheet.value(row, column, lines.get(row).get(column));
                }
            }
            sheet.value(2, 1, 5);
            sheet.range(0, 0, 0, 1).merge();
            sheet.range(0, 2, 0, 3).merge();
            sheet.range(2, 1, 3, 1).merge();
        }

        try (Caller caller = under(Policy.open().hideColumns("*.ssn?"))) {
            assertThat(caller.rows("SELECT * FROM staff")).isEqualTo("[[5,\"ada\",\"a\"],[null,\"cy\",\"b\"]]");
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
