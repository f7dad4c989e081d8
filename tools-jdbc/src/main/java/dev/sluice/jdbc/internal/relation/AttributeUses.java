package dev.sluice.jdbc.internal.relation;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The attributes of one rule, and the columns that it compares them with. An engine that converts one to the other's type
 * may take two tenants for one: as numbers, {@code 01} equals {@code 1}.
 */
public final class AttributeUses {
    private static final Set<String> COMPARING = Words.setOf("= == <> != <=> < <= > >= IN BETWEEN NOT (");
    private static final Set<String> NULL_SAFE = Words.setOf("IS DISTINCT FROM");
    private static final Pattern TEXT_TYPE = Pattern.compile("(?is)((var)?char|enum|json|variant).*");

    private final List<Fragments.Parameter> parameters;
    private final List<Token> tokens;
    private final Function<String, Optional<Object>> attributes;
    private final List<Field> own;
    private final Map<String, List<Field>> others;

    /**
     * Reads a rule.
     *
     * @param own the columns of its table
     * @param others those of the tables in its subqueries, under the folded names by which it knows them
     */
    public AttributeUses(
            String rule,
            Syntax syntax,
            Function<String, Optional<Object>> attributes,
            List<Field> own,
            Map<String, List<Field>> others) {
        List<Fragments.Parameter> found = Fragments.parameters(rule, syntax);
        this.parameters = found;
        this.tokens = Lexer.tokens(rule, syntax).stream()
                .filter(token -> found.stream().noneMatch(each -> each.span().contains(token.span())))
                .toList();
        this.attributes = attributes;
        this.own = own;
        this.others = others;
    }

    public List<Fragments.Parameter> parameters() {
        return parameters;
    }

    /** Returns the rule's other tokens. */
    public List<Token> tokens() {
        return tokens;
    }

    /** Returns the columns of every table that the rule reads. */
    public List<Field> columns() {
        return Stream.concat(own.stream(), others.values().stream().flatMap(List::stream))
                .toList();
    }

    /** Returns an attribute's value, or those of a list. */
    public List<?> valuesOf(Fragments.Parameter parameter) {
        return attributes.apply(parameter.name()).stream()
                .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.of(value))
                .toList();
    }

    /** Describes the first comparison of a text with a number, unless the text is the attribute and spells one exactly. */
    public Optional<String> textBesideNumber() {
        return firstUnlike((value, column) -> value instanceof String text
                ? column.family() == Comparability.NUMBER
                        && !text.matches(
                                column.isInteger() || column.type().endsWith(",0)")
                                        ? "0|-?[1-9]\\d*"
                                        : "-?(0|[1-9]\\d*)(\\.\\d+)?")
                : TEXT_TYPE.matcher(column.type()).matches());
    }

    /** Describes the first comparison of a float with a number so long that its neighbours are the same float. */
    public Optional<String> longNumberBesideFloat() {
        return firstUnlike((value, column) -> column.type().matches("(?i)float|real|double.*")
                        && value.toString().matches("-?\\d+")
                        && new BigInteger(value.toString()).abs().bitLength()
                                > (Words.lower(column.type()).startsWith("double") ? 53 : 24))
                .map(fault -> fault + " that a float can hold. Store the column as integers or text");
    }

    /** Describes the first comparison of a column with a value that is unlike it. */
    public Optional<String> firstUnlike(BiPredicate<Object, Field> isUnlike) {
        for (Fragments.Parameter parameter : parameters) {
            for (Field column : comparedWith(parameter)) {
                if (valuesOf(parameter).stream().anyMatch(value -> isUnlike.test(value, column))) {
                    return Optional.of("compares the " + (column.family() == Comparability.NUMBER ? "number " : "text ")
                            + Texts.quote(column.name()) + " with the attribute " + Texts.quote(parameter.name())
                            + ", which is not one");
                }
            }
        }
        return Optional.empty();
    }

    /** Returns the columns that may stand across a comparison from a parameter. */
    private List<Field> comparedWith(Fragments.Parameter parameter) {
        List<Token> before = new ArrayList<>(tokens.stream()
                .filter(token -> token.end() <= parameter.span().start())
                .toList());
        boolean inSubquery = endsInSubquery(before);
        Collections.reverse(before);
        List<Token> after = tokens.stream()
                .filter(token -> token.start() >= parameter.span().end())
                .toList();
        List<String> left = nameAt(across(pastEarlierValues(before)).toList());
        Collections.reverse(left);
        List<Token> right = across(after).toList();
        boolean selects = !right.isEmpty() && right.get(0).is("SELECT");
        List<List<String>> names = new ArrayList<>(List.of(left));
        List<Token> rest = right.stream()
                .dropWhile(token -> token.is("SELECT") || token.is("DISTINCT"))
                .toList();
        boolean isList = after.stream().limit(2).anyMatch(token -> token.is("IN")) && !selects;
        for (int i = 0; i < rest.size() && !rest.get(i).is(")"); i++) {
            if (i == 0 || (isList && rest.get(i - 1).is(","))) {
                names.add(nameAt(rest.subList(i, rest.size())));
            }
        }
        return names.stream()
                .filter(name -> !name.isEmpty())
                .flatMap(name -> meantBy(name, inSubquery || selects))
                .toList();
    }

    /** A bare name in a subquery cannot be the ruled table's, since such a rule is refused. */
    private Stream<Field> meantBy(List<String> name, boolean inSubquery) {
        List<Field> candidates = name.size() > 1
                ? others.getOrDefault(name.get(name.size() - 2), columns())
                : inSubquery ? others.values().stream().flatMap(List::stream).toList() : own;
        return candidates.stream().filter(column -> Words.fold(column.name()).equals(name.get(name.size() - 1)));
    }

    private static boolean endsInSubquery(List<Token> start) {
        Deque<Token> open = new ArrayDeque<>();
        for (Token token : start) {
            if (token.is("(") || token.is("SELECT")) {
                open.push(token);
            } else if (token.is(")")) {
                while (!open.isEmpty() && open.pop().is("SELECT")) {}
            }
        }
        return open.stream().anyMatch(token -> token.is("SELECT"));
    }

    /** Returns the folded parts of the name with which some tokens begin. */
    private static List<String> nameAt(List<Token> tokens) {
        List<String> parts = new ArrayList<>();
        for (int i = 0;
                i < tokens.size()
                        && tokens.get(i).isName()
                        && (i == 0 || tokens.get(i - 1).is("."));
                i += 2) {
            parts.add(Words.fold(tokens.get(i).value()));
        }
        return parts;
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
        List<Token> operator = outward.stream()
                .takeWhile(token -> COMPARING.contains(token.key()) || NULL_SAFE.contains(token.key()))
                .toList();
        boolean compares = operator.stream().anyMatch(token -> COMPARING.contains(token.key()) || token.is("IS"));
        return compares ? outward.stream().skip(operator.size()) : Stream.empty();
    }
}
