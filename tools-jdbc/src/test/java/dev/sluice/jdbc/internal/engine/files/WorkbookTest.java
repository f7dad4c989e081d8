package dev.sluice.jdbc.internal.engine.files;

import static dev.sluice.result.ErrorCode.SQL_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.jdbc.testing.Caller;
import dev.sluice.jdbc.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Workbooks are written here as XML, so that each holds exactly what some spreadsheet program saves. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class WorkbookTest {
    private static final String MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
    private static final String LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final List<String> FORMATS = List.of(
            "General", "dd/mm/yyyy", "yyyy-mm-dd hh:mm", "hh:mm", "00000", "[$$-409]#,##0.00;[Red]\\-0.00 \"days\"");

    private final Path folder = Programs.scratchFolder("workbooks");
    private final Caller caller = Caller.of("files:" + folder);

    @AfterAll
    void close() {
        caller.close();
    }

    /** A cell that is not plain text or a plain number. */
    private record Xml(String attributes, String content) {}

    private static Xml formatted(String format, Object number) {
        return new Xml(" s='" + FORMATS.indexOf(format) + "'", "<v>" + number + "</v>");
    }

    private static Xml day(int serial) {
        return formatted("dd/mm/yyyy", serial);
    }

    /** Returns a row whose first cell has this address. */
    private static String row(String start, Object... cells) {
        String number = start.substring(1);
        StringBuilder xml = new StringBuilder("<row r='" + number + "'>");
        for (int i = 0; i < cells.length; i++) {
            if (cells[i] != null) {
                Xml cell = cells[i] instanceof Xml given
                        ? given
                        : cells[i] instanceof Number
                                ? new Xml("", "<v>" + cells[i] + "</v>")
                                : new Xml(" t='inlineStr'", "<is><t>" + cells[i] + "</t></is>");
                xml.append("<c r='%c%s'%s>%s</c>"
                        .formatted((char) (start.charAt(0) + i), number, cell.attributes(), cell.content()));
            }
        }
        return xml + "</row>";
    }

    private static String sheet(String... rows) {
        return "<sheetData>" + String.join("", rows) + "</sheetData>";
    }

    private static String merged(String... ranges) {
        return Stream.of(ranges)
                .map(range -> "<mergeCell ref='" + range + "'/>")
                .collect(joining("", "<mergeCells>", "</mergeCells>"));
    }

    /** Writes a workbook of sheets, each given as the attributes of its entry and then its content. */
    private Path save(String name, String properties, String... sheets) throws IOException {
        Map<String, String> parts = new LinkedHashMap<>();
        StringBuilder entries = new StringBuilder();
        StringBuilder links = new StringBuilder();
        for (int i = 0; i < sheets.length; i += 2) {
            entries.append("<sheet %s sheetId='%s' r:id='r%2$s'/>".formatted(sheets[i], i + 1));
            links.append("<Relationship Id='r%s' Target='worksheets/s%1$s.xml'/>".formatted(i + 1));
            parts.put(
                    "xl/worksheets/s" + (i + 1) + ".xml",
                    "<worksheet xmlns='" + MAIN + "'>" + sheets[i + 1] + "</worksheet>");
        }
        parts.put(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/styles.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml'/></Types>");
        parts.put(
                "xl/workbook.xml",
                "<workbook xmlns='%s' xmlns:r='%s'><workbookPr %s/><sheets>%s</sheets></workbook>"
                        .formatted(MAIN, LINKS, properties, entries));
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
        parts.put(
                "xl/styles.xml",
                "<styleSheet><numFmts>"
                        + FORMATS.stream()
                                .map(format -> "<numFmt numFmtId='" + (164 + FORMATS.indexOf(format)) + "' formatCode='"
                                        + format + "'/>")
                                .collect(joining())
                        + "</numFmts><cellXfs>"
                        + FORMATS.stream()
                                .map(format -> "<xf numFmtId='" + (164 + FORMATS.indexOf(format)) + "'/>")
                                .collect(joining())
                        + "</cellXfs></styleSheet>");
        Path file = folder.resolve(name + ".xlsx");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        return file;
    }

    private String read(String name, String content) throws IOException {
        save(name, "", "name='Sheet1'", content);
        JsonNode result = caller.call("run_select", "sql", "FROM " + name);
        return result.path("columns").findValuesAsText("name") + " "
                + result.path("rows").toString().replace('"', '\'');
    }

    private String refusal(String table) {
        return caller.refused(SQL_ERROR, "run_select", "sql", "FROM " + table).toString();
    }

    @Test
    void oneShownSheetIsATableAndSeveralAreASchema() throws IOException {
        String one = sheet(row("A1", "n"), row("A2", 1));
        save("single", "", "name='Data'", one, "name='Blank'", sheet(), "name='Pay' state='hidden'", one);
        save("several", "", "name='North'", one, "name='South 2'", one, "name='Pay' state='veryHidden'", one);

        assertThat(caller.rows("SELECT * FROM single, several.North, several.\"South 2\""))
                .isEqualTo("[[1,1,1]]");
        assertThat(caller.call("list_tables").toString()).doesNotContain("Pay", "Blank");
    }

    @Test
    void aTableMayStartAnywhereBelowTitlesAndAboveTotalsAndRemarks() throws IOException {
        assertThat(read(
                        "placed",
                        sheet(
                                        row("A1", "Sales by city"),
                                        row("A2", "Printed", day(46023)),
                                        row("C5", "city", "total"),
                                        row("C6", "Oslo", 1.5),
                                        row("C8", "Bergen", 2.25),
                                        row("C9", "Total", new Xml("", "<f>SUM(D6:D8)</f><v>3.75</v>")),
                                        row("A11", "Source: the shop"))
                                + merged("A1:D1")))
                .isEqualTo("[city, total] [['Oslo','1.50'],['Bergen','2.25']]");
    }

    @Test
    void cellsGiveWhatTheyHoldAndNotHowItIsStored() throws IOException {
        assertThat(read(
                        "values",
                        sheet(
                                row("A1", "day", "at", "time", "zip", "code", "amount", "typed", "ok", "error", "text"),
                                row(
                                        "A2",
                                        day(46023),
                                        formatted(FORMATS.get(2), 46023.5),
                                        formatted("hh:mm", 0.75),
                                        formatted("00000", 501),
                                        "12345",
                                        formatted(FORMATS.get(5), "1.1000000000000001"),
                                        "9.5",
                                        new Xml(" t='b'", "<v>1</v>"),
                                        new Xml(" t='e'", "<v>#DIV/0!</v>"),
                                        "a_x000D_b"),
                                row(
                                        "A3",
                                        "2026-02-01",
                                        day(46024),
                                        null,
                                        99501,
                                        "67890",
                                        1.234,
                                        100,
                                        new Xml(" t='b'", "<v>0</v>"),
                                        7,
                                        "007"))))
                .endsWith(
                        "[['2026-01-01','2026-01-01T12:00:00','18:00:00','00501','12345','1.100','9.5',true,null,'a\\rb'],"
                                + "['2026-02-01','2026-01-02T00:00:00',null,'99501','67890','1.234','100.0',false,7,'007']]");
    }

    @Test
    void datesMayCountFrom1904() throws IOException {
        save("mac", "date1904='1'", "name='Sheet1'", sheet(row("A1", "day"), row("A2", day(46023 - 1462))));

        assertThat(caller.rows("FROM mac")).isEqualTo("[[\"2026-01-01\"]]");
    }

    @Test
    void aMergedNameIsRepeatedAndAMergedAmountIsNot() throws IOException {
        assertThat(read(
                        "merges",
                        sheet(
                                        row("A1", "year", "region", "Q1", null, "budget"),
                                        row("A2", null, null, "units", "sales"),
                                        row("A3", 2026, "North", 1, 10, 100),
                                        row("A4", null, null, 2, 20))
                                + merged("A1:A2", "B1:B2", "C1:D1", "E1:E2", "A3:A4", "B3:B4", "E3:E4")))
                .isEqualTo(
                        "[year, region, Q1 units, Q1 sales, budget] [[2026,'North',1,10,100],[2026,'North',2,20,null]]");
        assertThat(read("pair", sheet(row("A1", "id", "ssn", null, "age"), row("A2", 1, 2, 3, 4)) + merged("B1:C1")))
                .isEqualTo("[id, ssn, ssn_2, age] [[1,2,3,4]]");
        String pages = sheet(
                row("A1", "id", "ssn", null, "age"),
                row("A2", 1, 2, 3, 4),
                row("A3", "id", "ssn", null, "age"),
                row("A4", 5, 6, 7, 8));
        assertThat(read("pages", pages + merged("B1:C1", "B3:C3")))
                .isEqualTo("[id, ssn, ssn_2, age] [[1,2,3,4],[5,6,7,8]]");
    }

    @Test
    void aGroupsNameComesAgainWithItsHeader() throws IOException {
        String pages = sheet(
                row("A1", null, "Q1"),
                row("A2", "id", "units", "sales"),
                row("A3", 1, 2, 3),
                row("A4", null, "Q1"),
                row("A5", "id", "units", "sales"),
                row("A6", 4, 5, 6));

        assertThat(read("pages", pages + merged("B1:C1", "B4:C4")))
                .isEqualTo("[id, Q1 units, Q1 sales] [[1,2,3],[4,5,6]]");
    }

    @Test
    void whatCannotBeReadIsRefusedByName() throws IOException {
        save("unsaved", "", "name='Sheet1'", sheet(row("A1", "n"), row("A2", new Xml("", "<f>1+1</f><v></v>"))));
        Path cut = save("cut", "", "name='Sheet1'", sheet(row("A1", "n")));
        Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 300));
        Files.write(folder.resolve("locked.xlsx"), HexFormat.of().parseHex("d0cf11e0a1b11ae1"));
        save("bomb", "", "name='Sheet1'", sheet(row("A1", "n"), row("A2", "x".repeat(40 << 20))));
        save("torn", "", "name='Sheet1'", sheet(row("A1", "n"), row("A2", new Xml("", "<v>x</v>"))));

        assertThat(refusal("unsaved")).contains("formula has no saved value (line 2)");
        assertThat(refusal("cut")).contains("damaged");
        assertThat(refusal("torn")).contains("damaged");
        assertThat(refusal("locked")).contains("encrypted");
        assertThat(refusal("bomb")).contains("times its size");
    }
}
