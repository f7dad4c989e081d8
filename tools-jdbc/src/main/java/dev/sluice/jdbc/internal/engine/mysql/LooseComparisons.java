package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.relation.AttributeUses;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds an attribute that MySQL would compare as a float. It would round a long number, and take the text {@code 2nd} for
 * tenant 2, {@code none} for tenant 0, and false for almost any text.
 */
final class LooseComparisons {
    private static final Set<String> BOUNDARIES = Words.setOf("AND OR WHERE ON JOIN UNION");
    private static final Map<String, Character> SIGNS =
            Map.of("(", '(', ")", ')', ".", '.', "=", '=', "<=>", '=', "<>", '=', "!=", '=');

    /** A whole condition on a column, in a rule spelled with one sign for each token and {@code @} for the attribute. */
    private static final Pattern DIRECT =
            Pattern.compile("(?:^|[|(])(?:(?:n\\.)*(n)(?:=@|I\\(@\\))|@=(?:n\\.)*(n))(?:$|[|)])");

    private LooseComparisons() {}

    /** Describes the first such comparison in a rule. */
    static Optional<String> find(AttributeUses read) {
        for (Fragments.Parameter parameter : read.parameters()) {
            List<?> values = read.valuesOf(parameter);
            if (values.stream().anyMatch(LooseComparisons::isLongNumber)
                    && !isComparedExactly(parameter, values.size(), read.tokens(), read.columns())) {
                return Optional.of(
                        "has the attribute " + Texts.quote(parameter.name()) + ", a number of over 15 digits,"
                                + " where it would be rounded. Compare it directly with a column of integers or text");
            }
        }
        return read.firstUnlike(LooseComparisons::isUnlike);
    }

    private static boolean isLongNumber(Object value) {
        String text = value instanceof Number ? new BigDecimal(value.toString()).toPlainString() : value.toString();
        return text.matches("-?[\\d.]{16,}");
    }

    /** An attribute is sent as text. Only beside a bare column is that given the column's type, and not a float's. */
    private static boolean isComparedExactly(
            Fragments.Parameter parameter, int values, List<Token> tokens, List<Field> columns) {
        List<Token> names = new ArrayList<>();
        StringBuilder shape = new StringBuilder();
        for (Token token : tokens) {
            if (token.start() >= parameter.span().end() && shape.indexOf("@") < 0) {
                shape.append('@');
                names.add(token);
            }
            shape.append(
                    BOUNDARIES.contains(token.key())
                            ? '|'
                            : token.is("IN") ? 'I' : token.isName() ? 'n' : SIGNS.getOrDefault(token.key(), '?'));
            names.add(token);
        }
        Matcher direct = DIRECT.matcher(shape.indexOf("@") < 0 ? shape + "@" : shape);
        if (!direct.find()) {
            return false;
        }
        String name = names.get(Math.max(direct.start(1), direct.start(2))).value();
        List<Field> meant = columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .toList();
        return !meant.isEmpty()
                && meant.stream()
                        .allMatch(column -> column.family() != Comparability.NUMBER
                                || (column.stored()
                                        && (column.isInteger()
                                                || (values == 1 && column.type().startsWith("decimal")))));
    }

    private static boolean isUnlike(Object value, Field column) {
        return column.family() == Comparability.NUMBER
                ? value instanceof String text && !text.matches("-?\\d+(\\.\\d+)?")
                : column.family() == Comparability.TEXT && value instanceof Boolean;
    }
}
