package dev.sluice.jdbc.internal.relation;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds an attribute that a rule compares with a column of another kind. An engine that converts one of them may take two
 * tenants for one: as numbers, {@code 01} equals {@code 1}.
 */
public final class UnlikeAttributes {
    private static final Set<String> COMPARING = Words.setOf("= == <> != <=> < <= > >= IN BETWEEN NOT (");

    private final List<Fragments.Parameter> parameters;
    private final List<Token> tokens;
    private final Function<String, Optional<Object>> attributes;

    public UnlikeAttributes(String rule, Syntax syntax, Function<String, Optional<Object>> attributes) {
        List<Fragments.Parameter> found = Fragments.parameters(rule, syntax);
        this.parameters = found;
        this.tokens = Lexer.tokens(rule, syntax).stream()
                .filter(token -> found.stream().noneMatch(each -> each.span().contains(token.span())))
                .toList();
        this.attributes = attributes;
    }

    public List<Fragments.Parameter> parameters() {
        return parameters;
    }

    /** Returns the rule's other tokens. */
    public List<Token> tokens() {
        return tokens;
    }

    /** Returns an attribute's value, or those of a list. */
    public List<?> valuesOf(Fragments.Parameter parameter) {
        return attributes.apply(parameter.name()).stream()
                .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.of(value))
                .toList();
    }

    /** Describes the first comparison of a text column with a number or a boolean, to which the column would be converted. */
    public Optional<String> besideText(List<Field> columns) {
        return find(columns, (value, family) -> family == Comparability.TEXT && !(value instanceof String))
                .map(fault -> fault + ". Write its value in quotes");
    }

    /** Describes the first comparison of one of these columns with a value that is unlike its family. */
    public Optional<String> find(List<Field> columns, BiPredicate<Object, Comparability> isUnlike) {
        for (Fragments.Parameter parameter : parameters) {
            for (String name : comparedWith(parameter)) {
                for (Field column : columns) {
                    if (column.name().equalsIgnoreCase(name)
                            && valuesOf(parameter).stream().anyMatch(value -> isUnlike.test(value, column.family()))) {
                        return Optional.of("compares the "
                                + Words.lower(column.family().name()) + " " + Texts.quote(name) + " with the attribute "
                                + Texts.quote(parameter.name()) + ", which is not one");
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** Returns the names that stand across a comparison from a parameter. */
    private List<String> comparedWith(Fragments.Parameter parameter) {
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
