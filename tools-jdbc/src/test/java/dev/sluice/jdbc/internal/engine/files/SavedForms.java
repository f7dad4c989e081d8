package dev.sluice.jdbc.internal.engine.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.stream.Stream;

/** Files with one peculiarity each, and what must become of them. */
final class SavedForms {
    private static final String TWO = "name:VARCHAR n:BIGINT [[Ada, 1], [Bo, 2]]";

    /**
     * A file.
     *
     * @param table what it holds, or nothing if it must be refused
     * @param words what a note or the refusal must say
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Form(byte[] bytes, String table, String words) {}

    private SavedForms() {}

    static Stream<Form> csv() {
        return Stream.of(layouts(), values(), brokenCsv()).flatMap(forms -> forms);
    }

    private static Stream<Form> layouts() {
        return Stream.of(
                read("name\nAda\nBo, Jr.\n", "name:VARCHAR [[Ada], [Bo, Jr.]]"),
                read("price\n1,5\n2,25\n", "price:DECIMAL [[1.50], [2.25]]"),
                read("name,n\n", "name:VARCHAR n:VARCHAR []"),
                read("name,n,,\nAda,1,,\nBo,2,,\n,,,\n", TWO),
                read("name,n\nAda,1,\nBo,2,\n", TWO),
                read(",name\n0,Ada\n1,Bo\n", "column1:BIGINT name:VARCHAR [[0, Ada], [1, Bo]]"),
                read("name,2025,2026\nAda,1,2\n", "name:VARCHAR 2025:BIGINT 2026:BIGINT [[Ada, 1, 2]]"),
                read("name,tags\nAda,a;b;c\nBo,d;e;f\n", "name:VARCHAR tags:VARCHAR [[Ada, a;b;c], [Bo, d;e;f]]"),
                read(
                        "name;sum, net\nLee, Ada;1,5\nWu, Bo;2,5\n",
                        "name:VARCHAR sum, net:DECIMAL [[Lee, Ada, 1.5], [Wu, Bo, 2.5]]"),
                read(
                        "name,note\nAda,\"two\n\nlines\"\nBo,5\" disk\n",
                        "name:VARCHAR note:VARCHAR [[Ada, two\n\nlines], [Bo, 5\" disk]]"),
                read("name,path\nAda,\"C:\\\"\n#Bo,x\n", "name:VARCHAR path:VARCHAR [[Ada, C:\\], [#Bo, x]]"),
                noted("Ada,1\nBo,2\n", "column1:VARCHAR column2:BIGINT [[Ada, 1], [Bo, 2]]", "looks like data"),
                noted("n,N\n1,2\n", "n:BIGINT N_2:BIGINT [[1, 2]]", "empty or taken"),
                noted("name,n\nAda,1\nname,n\nBo,2\n", TWO, "repeated header"),
                noted("name,n\nAda,1\nBo,2\n(2 rows)\n", TWO, "remark"),
                noted("name,n\nAda,1\nBo,2\nTotal,3\n", TWO, "totals was left out"),
                noted("name,n\nAda,1\nTotal,9\n", "name:VARCHAR n:BIGINT [[Ada, 1], [Total, 9]]", "was kept"),
                noted("name,n\nAda\nBo,2\n", "name:VARCHAR n:BIGINT [[Ada, null], [Bo, 2]]", "too few values"));
    }

    private static Stream<Form> values() {
        return Stream.of(
                column("VARCHAR [[007], [12]]", "", "007", "12"),
                column("VARCHAR [[007], [012]]", "", "=\"007\"", "=\"012\""),
                column("VARCHAR [[+4712345678], [+4787654321]]", "", "+4712345678", "+4787654321"),
                column("VARCHAR [[1E5], [2E3]]", "", "1E5", "2E3"),
                column("VARCHAR [[NO], [NA]]", "", "NO", "NA"),
                column("HUGEINT [[12345678901234567890123], [1]]", "", "12345678901234567890123", "1"),
                column("DECIMAL [[-17.50], [-2.00], [3.00]]", "", "(17.50)", "2.00-", "3"),
                column("DECIMAL [[0.00015], [1200.00000]]", "", "1.5e-4", "1.2E+3"),
                column("BIGINT [[1], [null]]", "read as null", "1", "N/A"),
                column(
                        "TIMESTAMP [[2026-01-13T00:05:00], [2026-01-02T13:00:00]]",
                        "",
                        "1/13/2026 12:05 AM",
                        "1/2/2026 1:00 PM"),
                column("TIMESTAMP WITH TIME ZONE [[2026-03-08T01:30:00Z]]", "", "2026-03-08T02:30:00+01:00"),
                column("VARCHAR [[01/02/2026], [03/04/2026]]", "day or the month", "01/02/2026", "03/04/2026"),
                column("VARCHAR [[13/01/2026], [01/13/2026]]", "line 3", "13/01/2026", "01/13/2026"),
                column("VARCHAR [[13/01/26], [14/01/26]]", "line 2", "13/01/26", "14/01/26"),
                column("VARCHAR [[2026-02-28], [2026-02-30]]", "line 3", "2026-02-28", "2026-02-30"),
                column("VARCHAR [[1,234], [5,678]]", "thousands or decimals", "\"1,234\"", "\"5,678\""),
                column("VARCHAR [[$1.50], [5%]]", "line 2", "$1.50", "5%"),
                column("VARCHAR [[1], [#DIV/0!]]", "line 3", "1", "#DIV/0!"),
                noted("a;v\nx;1.234\n", "a:VARCHAR v:VARCHAR [[x, 1.234]]", "thousands or decimals"));
    }

    private static Stream<Form> brokenCsv() {
        return Stream.of(
                refused("", "empty"),
                refused("name,n\nAda,1\nLee, Bo,2\nCy,3\n", "3 values for 2 columns (line 3)"),
                refused("name,n\nAda,1\n\"Bo,2\nCy,3\n", "quote is not closed, or has text after it (line 3)"),
                refused("name,n\nAda,1\n\"B\\\"o\",2\n", "(line 3)"),
                refused("PK\3\4workbook", "UTF-8"),
                new Form("name,n\nZoë,1\n".getBytes(ISO_8859_1), "", "UTF-8"),
                new Form("name,n\nAda,1\n".getBytes(UTF_16LE), "", "UTF-8"));
    }

    static Stream<Form> jsonLines() {
        return Stream.of(
                read("{\"a\":1}\n{\"b\":\"x\",\"a\":null}\n", "a:BIGINT b:VARCHAR [[1, null], [null, x]]"),
                read("{\"a\":\"1\"}\n{\"a\":\"\"}\n", "a:VARCHAR [[1], []]"),
                read("{\"a\":0.1234567890123456789012}\n", "a:DECIMAL [[0.1234567890123456789012]]"),
                read("{\"a\":NaN}\n{\"a\":1e300}\n", "a:DOUBLE [[NaN], [1.0E+300]]"),
                read(
                        "{\"a\":{\"b\":[1,-2]}}\n{\"a\":{\"c\":true}}\n",
                        "a:STRUCT [[{b=[1, -2], c=null}], [{b=null, c=true}]]"),
                read("{\"a\":[18446744073709551616]}\n", "a:JSON [[[18446744073709551616]]]"),
                read("{\"a\":[1,\"x\",true]}\n", "a:JSON[] [[[1, x, true]]]"),
                read("[1,2]\n[3]\n", "value:BIGINT[] [[[1, 2]], [[3]]]"),
                noted("{\"a\":1}\n{\"a\":\"n/a\"}\n", "a:JSON [[1], [n/a]]", "several types"),
                noted("{\"a\":1,\"A\":2}\n", "a:BIGINT A_2:BIGINT [[1, 2]]", "empty or taken"),
                noted("{\"a\":\"01/02/2026\"}\n", "a:VARCHAR [[01/02/2026]]", "day or the month"),
                refused("", "empty"),
                refused("{\"a\":1}\n{\"a\":", "cut short (line 2)"),
                refused("{\"a\":1}\nWARN retrying\n{\"a\":2}\n", "(line 2)"),
                refused("{'a': True}\n", "not valid JSON"),
                refused("{\"a\":1,\"a\":2}\n", "same key twice (line 1)"),
                new Form("{\"a\":\"Zoë\"}\n".getBytes(ISO_8859_1), "", "UTF-8"));
    }

    /** Returns a column of a file whose only other one is empty, and so tells nothing of its habits. */
    private static Form column(String read, String words, String... cells) {
        return noted("v,\n" + String.join(",\n", cells) + ",\n", "v:" + read, words);
    }

    private static Form read(String text, String table) {
        return noted(text, table, "");
    }

    private static Form noted(String text, String table, String words) {
        return new Form(text.getBytes(UTF_8), table, words);
    }

    private static Form refused(String text, String cause) {
        return noted(text, "", cause);
    }
}
