package dev.sluice.jdbc.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.jdbc.internal.engine.postgres.PostgresSyntax;
import java.util.Random;
import net.sf.jsqlparser.JSQLParserException;
import net.sf.jsqlparser.util.TablesNamesFinder;
import org.junit.jupiter.api.Test;

/** Holds the reader against a full parser, on generated queries in the SQL that both understand. */
class SecondOpinionTest {
    private final Random random = new Random(2);
    private int names;

    @Test
    void findsTheTablesThatJSqlParserFinds() throws JSQLParserException {
        for (int i = 0; i < 150; i++) {
            String sql = query(2);

            assertThat(QueryReader.read(sql, PostgresSyntax.INSTANCE).storedTables())
                    .as(sql)
                    .map(table -> table.name().toString())
                    .containsExactlyInAnyOrderElementsOf(TablesNamesFinder.findTables(sql));
        }
    }

    private String query(int depth) {
        String entry = name("w");
        return switch (depth == 0 ? 2 : random.nextInt(4)) {
            case 0 ->
                "WITH " + entry + " AS (" + query(depth - 1) + ") SELECT * FROM " + entry + ", " + item(depth - 1);
            case 1 -> block(depth - 1) + " UNION ALL " + block(depth - 1);
            default -> block(depth);
        };
    }

    private String block(int depth) {
        String join = switch (random.nextInt(4)) {
            case 0 -> ", " + item(depth);
            case 1 -> " LEFT JOIN " + item(depth) + " ON " + value(depth) + " = 1";
            case 2 -> " JOIN " + item(depth) + " USING (a, b)";
            default -> "";
        };
        return "SELECT " + value(depth) + " FROM " + item(depth) + join + " WHERE " + value(depth)
                + " > 0 GROUP BY a, b";
    }

    private String item(int depth) {
        return switch (random.nextInt(depth == 0 ? 2 : 3)) {
            case 0 -> name("t");
            case 1 -> name("s.t") + " " + name("x");
            default -> "(" + query(depth - 1) + ") AS " + name("x");
        };
    }

    private String value(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0 -> "length('FROM nothing')";
            case 1 -> "extract(year FROM a)";
            case 2 -> "a /* FROM nothing */";
            case 3 -> "(" + query(depth - 1) + ")";
            default -> "CASE WHEN EXISTS (" + query(depth - 1) + ") THEN 1 END";
        };
    }

    private String name(String prefix) {
        return prefix + ++names;
    }
}
