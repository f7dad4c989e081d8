package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.relation.ColumnComparison;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.sql.Syntax;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Spells the conditions that enter a barrier, for a planner that reads hidden rows. It counts an index's entries in a
 * range, and tries every other condition on a row that a unique key singles out. What it finds shapes the plan of the
 * caller's query, and so the order of its rows and which of its errors are reached.
 *
 * <p>So a condition is opaque to it, with two exceptions on a column that an index holds: an equality, for which it
 * counts one row whether it finds one or none, and a range of times or of an integer key. Neither is spelled so that it
 * could single out a row.
 */
final class BarrierConditions {
    private final Syntax syntax;

    BarrierConditions(Syntax syntax) {
        this.syntax = syntax;
    }

    /** A null matches no row, and keeps a list from being an equality. Beside it, a number in quotes would be rounded. */
    String spell(ColumnComparison comparison) {
        if (!mayUseIndex(comparison)) {
            return opaque(comparison.sql());
        }
        boolean isNumber = comparison.column().family() == Comparability.NUMBER;
        List<String> values = comparison.values().stream()
                .map(value -> isNumber ? value.sql().replace("'", "") : value.sql())
                .toList();
        String column = comparison.operand();
        return switch (comparison.operator()) {
            case "=", "IN" -> column + " IN (" + String.join(", ", values) + ", NULL)";
            case "BETWEEN" -> "(%1$s >= %2$s AND %1$s <= %3$s)".formatted(column, values.get(0), values.get(1));
            default -> comparison.sql();
        };
    }

    /** Were the SELECT known to have one row, this too would be an equality. */
    String among(Field column, String select) {
        String name = syntax.quoteName(column.name());
        String condition = name + " IN (SELECT * FROM (" + select + " UNION ALL SELECT NULL) AS linked)";
        return isSeekable(column) ? condition : opaque(condition);
    }

    boolean mayUseIndex(ColumnComparison comparison) {
        Field column = comparison.column();
        return isSeekable(column)
                && comparison.operand().equals(syntax.quoteName(column.name()))
                && switch (comparison.operator()) {
                    case "=", "IN", "IS NULL", "IS NOT NULL" -> true;
                    case "<", "<=", ">", ">=", "BETWEEN" ->
                        column.family() == Comparability.TIME
                                || (column.key() && column.isInteger() && !leavesOneInteger(comparison));
                    default -> false;
                };
    }

    /** MySQL makes an equality of a range that reaches just the least or greatest value of some type. In doubt it may. */
    private static boolean leavesOneInteger(ColumnComparison range) {
        List<Double> bounds = range.values().stream()
                .map(value -> value.sql().replaceAll("[()']", ""))
                .filter(digits -> digits.matches("-?\\d+"))
                .map(Double::valueOf)
                .toList();
        if (bounds.size() < range.values().size()) {
            return true;
        }
        double lower = range.operator().startsWith("<") ? Double.NEGATIVE_INFINITY : bounds.get(0);
        double upper = range.operator().startsWith(">") ? Double.POSITIVE_INFINITY : bounds.get(bounds.size() - 1);
        return upper <= 1
                || IntStream.of(7, 8, 15, 16, 23, 24, 31, 32, 63, 64)
                        .anyMatch(bits -> Math.abs(Math.pow(2, bits) - 1 - lower) <= 1);
    }

    /** In a list with a null, the year 20 would not be 2020, and a float would not be compared to its declared decimals. */
    private static boolean isSeekable(Field column) {
        return column.wholeInIndex() && !column.type().matches("year|bit|float|double");
    }

    /** The second argument is never reached. Since it is no constant, the planner leaves the whole until rows are read. */
    private static String opaque(String condition) {
        return "COALESCE((" + condition + ") IS TRUE, SYSDATE() > NOW())";
    }
}
