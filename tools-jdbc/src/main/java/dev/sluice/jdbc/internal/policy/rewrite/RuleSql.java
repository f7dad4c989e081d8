package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.dialect.Dialect;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.relation.Family;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.QueryReader;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Turns an operator's condition or expression into SQL that means the same wherever it is put. Attributes become
 * literals, and each table gets its schema, so that no WITH entry of a caller's can stand in for it.
 */
final class RuleSql {
    private static final String OPENING = "SELECT (";
    private static final Set<String> COMPARING = Words.setOf("= <> != <=> < <= > >= IN NOT (");

    /**
     * A rule, ready for use.
     *
     * @param sql in parentheses
     */
    record Bound(String sql, boolean hasSubquery) {}

    private final Dialect dialect;
    private final Syntax syntax;
    private final Directory directory;
    private final Attributes attributes;

    RuleSql(Dialect dialect, Directory directory, Attributes attributes) {
        this.dialect = dialect;
        this.syntax = dialect.policy().syntax();
        this.directory = directory;
        this.attributes = attributes;
    }

    /**
     * Binds a rule on a table.
     *
     * @param subject what the log calls the rule
     * @throws ToolException {@code policy_error} if it cannot be read, or names a table or attribute that is missing
     */
    Bound bind(String text, Relation table, String subject) throws SQLException {
        Query query = read(text, subject);
        Splice splice = new Splice(query.sql());
        List<Relation> tables = new ArrayList<>(List.of(table));
        for (TableReference reference : query.storedTables()) {
            List<Relation> candidates = directory.candidates(
                    reference.name().parts().stream().map(Token::value).toList());
            if (candidates.isEmpty()) {
                throw RuleFault.closing(subject + " reads " + reference.name() + ", which is no table");
            }
            tables.add(candidates.get(0));
            splice.replace(
                    reference.name().span(), dialect.quote(candidates.get(0).name()));
        }
        for (Token token : query.tokens()) {
            // SQLite takes a misspelt name in double quotes for a string, and the condition might then always hold.
            if (token.kind() == Token.Kind.QUOTED_NAME && !splice.touches(token.span())) {
                splice.replace(token.span(), syntax.quoteName(token.value()));
            }
        }
        if (dialect.policy().has(Quirk.LOOSE_NUMBERS)) {
            requireNumbers(text, tables, subject);
        }
        boolean hasSubquery = query.blocks().size() > 1 || !query.tables().isEmpty();
        return new Bound(splice.apply().substring(OPENING.length() - 1), hasSubquery);
    }

    private Query read(String text, String subject) {
        try {
            String bound = Fragments.bind(
                    text,
                    syntax,
                    name -> attributes
                            .value(name)
                            .map(dialect.policy()::attribute)
                            .orElse("NULL"));
            return QueryReader.read(OPENING + Fragments.expression(bound, syntax) + ")", syntax);
        } catch (IllegalArgumentException e) {
            throw RuleFault.closing(subject + " cannot take an attribute: " + e.getMessage());
        } catch (ToolException e) {
            throw e.code() == ErrorCode.POLICY_ERROR
                    ? e
                    : RuleFault.closing(subject + " cannot be read: " + e.getMessage());
        }
    }

    /** The engine would take the text {@code 2nd} for tenant 2, and {@code none} for tenant 0. */
    private void requireNumbers(String text, List<Relation> tables, String subject) throws SQLException {
        for (Fragments.Parameter parameter : Fragments.parameters(text, syntax)) {
            if (attributes.value(parameter.name()).orElse(0) instanceof String value
                    && !value.matches("-?\\d+(\\.\\d+)?")) {
                for (String column : comparedWith(parameter, Lexer.tokens(text, syntax))) {
                    if (isNumber(column, tables)) {
                        throw RuleFault.closing(subject + " compares the number " + Texts.quote(column)
                                + " with the attribute " + Texts.quote(parameter.name()) + ", which is not one");
                    }
                }
            }
        }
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
        across(before).findFirst().ifPresent(token -> names.add(token.value()));
        across(after)
                .limit(3)
                .takeWhile(token -> token.isName() || token.is("."))
                .forEach(token -> names.add(token.value()));
        return names;
    }

    private static Stream<Token> across(List<Token> outward) {
        boolean compares =
                !outward.isEmpty() && COMPARING.contains(outward.get(0).key());
        return compares ? outward.stream().dropWhile(token -> COMPARING.contains(token.key())) : Stream.empty();
    }

    private boolean isNumber(String column, List<Relation> tables) throws SQLException {
        for (Relation table : tables) {
            if (directory.fields(table).stream()
                    .anyMatch(field ->
                            field.family() == Family.NUMBER && field.name().equalsIgnoreCase(column))) {
                return true;
            }
        }
        return false;
    }
}
