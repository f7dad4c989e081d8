package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.policy.resolve.OuterColumns;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.relation.AttributeUses;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Turns an operator's condition or expression into SQL that means the same wherever it is put. Attributes become
 * literals, and each table gets its schema, so that no CTE of a caller's can stand in for it.
 */
final class RuleSql {
    private static final String OPENING = "SELECT (";

    private final Dialect dialect;
    private final Syntax syntax;
    private final Snapshot snapshot;
    private final Directory directory;
    private final Attributes attributes;

    RuleSql(Dialect dialect, Snapshot snapshot, Directory directory, Attributes attributes) {
        this.snapshot = snapshot;
        this.dialect = dialect;
        this.syntax = dialect.policy().syntax();
        this.directory = directory;
        this.attributes = attributes;
    }

    /**
     * Binds a rule on a table, and returns it in parentheses.
     *
     * @param subject what the log calls the rule
     * @throws ToolException {@code policy_error} if it cannot be read, or names a table or attribute that is missing
     */
    String bind(String text, Relation table, String subject) throws SQLException {
        record Bound(String text, Relation table, Object attributes) {}
        return snapshot.keepApart(new Bound(text, table, attributes.cacheKey()), () -> bindAnew(text, table, subject));
    }

    private String bindAnew(String text, Relation table, String subject) throws SQLException {
        Query query = read(text, subject);
        if (query.blocks().size() > 1) {
            OuterColumns.refuse(text, table, subject, directory, syntax);
        }
        if (hasOwnWindow(query)) {
            throw RuleFault.closing(
                    subject + " has a window, whose rows a caller could choose. Write it as a subquery");
        }
        Splice splice = new Splice(query.withBlankComments());
        Map<String, List<Field>> others = new HashMap<>();
        for (TableReference reference : query.storedTables()) {
            Relation read = directory.candidates(reference.name().values()).stream()
                    .findFirst()
                    .orElseThrow(
                            () -> RuleFault.closing(subject + " reads " + reference.name() + ", which is no table"));
            others.computeIfAbsent(Words.fold(reference.knownAs().value()), name -> new ArrayList<>())
                    .addAll(directory.fields(read));
            splice.replace(reference.name().span(), dialect.quote(read.name()));
        }
        for (Token token : query.tokens()) {
            // SQLite takes a misspelt name in double quotes for a string, and the condition might then always hold.
            if (token.kind() == Token.Kind.QUOTED_NAME && !splice.touches(token.span())) {
                splice.replace(token.span(), syntax.quoteName(token.value()));
            }
        }
        Optional<String> fault = dialect.policy()
                .faultIn(new AttributeUses(text, syntax, attributes::value, directory.fields(table), others));
        if (fault.isPresent()) {
            throw RuleFault.closing(subject + " " + fault.get());
        }
        return splice.apply().substring(OPENING.length() - 1);
    }

    /** H2 would take one even in WHERE. One in a subquery goes over that subquery's own rows. */
    private static boolean hasOwnWindow(Query rule) {
        return rule.tokens().stream()
                .filter(token -> token.is("OVER") && rule.from(token.end()).is("("))
                .anyMatch(token -> rule.blocks().stream()
                        .noneMatch(block ->
                                block.span().start() > 0 && block.span().contains(token.span())));
    }

    private Query read(String text, String subject) {
        try {
            requireListsAfterIn(text);
            String bound = Fragments.bind(text, syntax, name -> attributes.sql(name, dialect.policy()::attribute));
            return QueryReader.read(OPENING + Fragments.expression(bound, syntax) + ")", syntax);
        } catch (IllegalArgumentException e) {
            throw RuleFault.closing(subject + " cannot take an attribute: " + e.getMessage());
        } catch (ToolException e) {
            throw e.code() == ErrorCode.POLICY_ERROR
                    ? e
                    : RuleFault.closing(subject + " cannot be read: " + e.getMessage());
        }
    }

    /** Anywhere else, the values of a list could become a function's arguments. */
    private void requireListsAfterIn(String text) {
        for (Fragments.Parameter parameter : Fragments.parameters(text, syntax)) {
            if (attributes
                    .value(parameter.name())
                    .filter(List.class::isInstance)
                    .isPresent()) {
                String before = Lexer.tokens(text.substring(0, parameter.span().start()), syntax).stream()
                        .map(Token::key)
                        .collect(Collectors.joining(" ", " ", ""));
                if (!before.endsWith(" IN (")
                        || !text.substring(parameter.span().end()).strip().startsWith(")")) {
                    throw new IllegalArgumentException(
                            Texts.quote(parameter.name()) + " is a list; write IN (:" + parameter.name() + ")");
                }
            }
        }
    }
}
