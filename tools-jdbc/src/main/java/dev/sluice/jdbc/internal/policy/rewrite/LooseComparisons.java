package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.relation.Family;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds an attribute that a rule compares with a column of another kind, on an engine that would make numbers of
 * both. It would take the text {@code 2nd} for tenant 2, {@code none} for tenant 0, and false for almost any text.
 */
final class LooseComparisons {
    private static final Set<String> COMPARING = Words.setOf("= <> != <=> < <= > >= IN BETWEEN NOT (");

    private final Syntax syntax;
    private final Directory directory;
    private final Attributes attributes;

    LooseComparisons(Syntax syntax, Directory directory, Attributes attributes) {
        this.syntax = syntax;
        this.directory = directory;
        this.attributes = attributes;
    }

    /**
     * Returns only if a rule over these tables has no such comparison.
     *
     * @throws ToolException {@code policy_error} otherwise
     */
    void refuse(String rule, List<Relation> tables, String subject) throws SQLException {
        List<Fragments.Parameter> parameters = Fragments.parameters(rule, syntax);
        for (Fragments.Parameter parameter : parameters) {
            Optional<Family> unlike = attributes.value(parameter.name()).flatMap(LooseComparisons::unlike);
            if (unlike.isEmpty()) {
                continue;
            }
            List<Token> tokens = Lexer.tokens(rule, syntax).stream()
                    .filter(token ->
                            parameters.stream().noneMatch(each -> each.span().contains(token.span())))
                    .toList();
            for (String column : comparedWith(parameter, tokens)) {
                if (isOf(unlike.get(), column, tables)) {
                    throw RuleFault.closing(subject + " compares the "
                            + Words.lower(unlike.get().name()) + " "
                            + Texts.quote(column) + " with the attribute " + Texts.quote(parameter.name())
                            + ", which is not one");
                }
            }
        }
    }

    /** Returns the family of columns that a value must not be compared with. */
    private static Optional<Family> unlike(Object value) {
        if (value instanceof String text && !text.matches("-?\\d+(\\.\\d+)?")) {
            return Optional.of(Family.NUMBER);
        }
        return value instanceof Boolean ? Optional.of(Family.TEXT) : Optional.empty();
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

    private boolean isOf(Family family, String column, List<Relation> tables) throws SQLException {
        for (Relation table : tables) {
            if (directory.fields(table).stream()
                    .anyMatch(field -> field.family() == family && field.name().equalsIgnoreCase(column))) {
                return true;
            }
        }
        return false;
    }
}
