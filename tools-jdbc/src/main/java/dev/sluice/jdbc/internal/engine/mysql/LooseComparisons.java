package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds an attribute that a rule compares with a column of another kind. MySQL would make numbers of
 * both. It would take the text {@code 2nd} for tenant 2, {@code none} for tenant 0, and false for almost any text.
 */
final class LooseComparisons {
    private static final Set<String> COMPARING = Words.setOf("= <> != <=> < <= > >= IN BETWEEN NOT (");

    private static final Set<String> BOUNDARIES = Words.setOf("AND OR WHERE ON JOIN UNION");
    private static final Map<String, Character> SIGNS =
            Map.of("(", '(', ")", ')', ".", '.', "=", '=', "<=>", '=', "<>", '=', "!=", '=');

    /** A whole condition on a column, in a rule spelled with one sign for each token and {@code @} for the attribute. */
    private static final Pattern DIRECT =
            Pattern.compile("(?:^|[|(])(?:(?:n\\.)*(n)(?:=@|I\\(@\\))|@=(?:n\\.)*(n))(?:$|[|)])");

    private LooseComparisons() {}

    /** Describes the first such comparison in a rule over these columns. */
    static Optional<String> find(
            String rule, Syntax syntax, Function<String, Optional<Object>> attributes, List<Field> columns) {
        List<Fragments.Parameter> parameters = Fragments.parameters(rule, syntax);
        List<Token> tokens = Lexer.tokens(rule, syntax).stream()
                .filter(token ->
                        parameters.stream().noneMatch(each -> each.span().contains(token.span())))
                .toList();
        for (Fragments.Parameter parameter : parameters) {
            List<?> values = attributes.apply(parameter.name()).stream()
                    .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.of(value))
                    .toList();
            if (values.stream().anyMatch(LooseComparisons::isLongNumber)
                    && !isComparedExactly(parameter, values.size(), tokens, columns)) {
                return Optional.of(
                        "has the attribute " + Texts.quote(parameter.name()) + ", a number of over 15 digits,"
                                + " where it would be rounded. Compare it directly with a column of integers or text");
            }
            Set<Comparability> unlike =
                    values.stream().flatMap(value -> unlike(value).stream()).collect(Collectors.toSet());
            for (String name : comparedWith(parameter, tokens)) {
                for (Field column : columns) {
                    if (unlike.contains(column.family()) && column.name().equalsIgnoreCase(name)) {
                        return Optional.of("compares the "
                                + Words.lower(column.family().name()) + " " + Texts.quote(name) + " with the attribute "
                                + Texts.quote(parameter.name()) + ", which is not one");
                    }
                }
            }
        }
        return Optional.empty();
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

    /** Returns the family of columns that a value must not be compared with. */
    private static Optional<Comparability> unlike(Object value) {
        if (value instanceof String text && !text.matches("-?\\d+(\\.\\d+)?")) {
            return Optional.of(Comparability.NUMBER);
        }
        return value instanceof Boolean ? Optional.of(Comparability.TEXT) : Optional.empty();
    }

    /** Returns the names that stand across a comparison from a parameter. */
    private static List<String> comparedWith(Fragments.Parameter parameter, List<Token> tokens) {
        List<Token> before = new ArrayList<>(tokens.stream()
                .filter(token -> token.end() <= parameter.span().start())
                .toList());
        Collections.reverse(before);
        List<Token> after = tokens.stream()
                .filter(token -> token.start() >= parameter.span().end())
                .toList();
        List<String> names = new ArrayList<>();
        across(pastEarlierValues(before)).findFirst().ifPresent(token -> names.add(token.value()));
        across(after)
                .limit(3)
                .takeWhile(token -> token.isName() || token.is("."))
                .forEach(token -> names.add(token.value()));
        return names;
    }

    /** Moves back from a later value of a list, or from the upper end of a range, to where that begins. */
    private static List<Token> pastEarlierValues(List<Token> outward) {
        List<Token> values = outward.stream()
                .takeWhile(token -> token.is("AND") || token.is("NULL") || !(token.isName() || token.is("(")))
                .toList();
        List<Token> rest = outward.subList(values.size(), outward.size());
        boolean inList = rest.size() > 1 && rest.get(0).is("(") && rest.get(1).is("IN");
        boolean inRange = !rest.isEmpty()
                && rest.get(0).is("BETWEEN")
                && values.stream().filter(token -> token.is("AND")).count() < 2;
        return inList || inRange ? rest : outward;
    }

    private static Stream<Token> across(List<Token> outward) {
        boolean compares =
                !outward.isEmpty() && COMPARING.contains(outward.get(0).key());
        return compares ? outward.stream().dropWhile(token -> COMPARING.contains(token.key())) : Stream.empty();
    }
}
