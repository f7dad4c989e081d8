package dev.sluice.jdbc.internal.relation;

import java.util.List;

/**
 * A column, or an expression of it alone, compared with literals.
 *
 * @param operand the SQL that stands before the operator
 * @param operator empty for an operand that stands alone
 */
public record ColumnComparison(Field column, String operand, String operator, List<Literal> values) {
    public String sql() {
        List<String> literals = values.stream().map(Literal::sql).toList();
        String right =
                operator.endsWith("IN") ? "(" + String.join(", ", literals) + ")" : String.join(" AND ", literals);
        return (operand + " " + operator + " " + right).strip();
    }
}
