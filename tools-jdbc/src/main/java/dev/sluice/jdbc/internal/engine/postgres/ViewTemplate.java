package dev.sluice.jdbc.internal.engine.postgres;

import static dev.sluice.jdbc.internal.engine.postgres.PostgresViews.literal;

import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A SELECT with attributes, on its way to being a view. A setting is text, and must be cast to the type that its place
 * in the rule asks for. Only PostgreSQL knows that type, so the script prepares the probe, reads its parameters' types,
 * and fills them into the template.
 *
 * @param probe has {@code $1} for the first attribute in the text, and so on
 * @param template is for {@code format}, with {@code %1$s} for the type of the first, and so on
 */
record ViewTemplate(String probe, String template) {
    static ViewTemplate of(String select, Syntax syntax) {
        List<Token> tokens = Lexer.tokens(select, syntax);
        Map<Integer, Integer> indexByStart = new HashMap<>();
        IntStream.range(0, tokens.size())
                .forEach(i -> indexByStart.put(tokens.get(i).start(), i));
        StringBuilder probe = new StringBuilder();
        StringBuilder template = new StringBuilder();
        Set<String> required = new TreeSet<>();
        int copied = 0;
        int number = 0;
        for (Fragments.Parameter parameter : Fragments.parameters(select, syntax)) {
            int colon = indexByStart.getOrDefault(parameter.span().start(), 0);
            String type = "%" + ++number + "$s";
            String values = values(parameter.name());
            boolean isList = tokens.get(colon - 1).is("(")
                    && tokens.get(colon - 2).is("IN")
                    && tokens.get(colon + 2).is(")");
            boolean negated = isList && tokens.get(colon - 3).is("NOT");
            int start = isList
                    ? tokens.get(colon - (negated ? 3 : 2)).start()
                    : parameter.span().start();
            probe.append(select, copied, parameter.span().start()).append(" $").append(number);
            template.append(select.substring(copied, start).replace("%", "%%"));
            // As a subquery it is computed once, and can still be sought in an index.
            String value = isList
                    ? "(SELECT CAST(" + values + " AS " + type + "[]))"
                    : "(SELECT CAST(v[1] AS " + type + ") FROM " + values + " v WHERE pg_catalog.cardinality(v) = 1)";
            template.append(
                    isList
                            ? (negated ? " <> ALL" : " = ANY") + " (CAST(" + value + " AS " + type + "[])"
                            : " " + value);
            required.add(" AND (SELECT " + values + ") IS NOT NULL");
            // This names no column, so a value that does not fit fails before any row is read.
            required.add(" AND pg_catalog.num_nulls(" + value + ") >= 0");
            copied = parameter.span().end();
        }
        String rest = select.substring(copied);
        return new ViewTemplate(probe + rest, template + rest.replace("%", "%%") + String.join("", required));
    }

    /** A setting that has once been used in a session is empty afterwards, and not null. */
    private static String values(String attribute) {
        return "CAST(NULLIF(pg_catalog.current_setting(" + literal(PostgresViews.setting(attribute))
                + ", true), '') AS pg_catalog.text[])";
    }
}
