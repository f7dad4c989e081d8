package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.dialect.Dialect;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.QueryReader;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns an operator's condition or expression into SQL that means the same wherever it is put. Attributes become
 * literals, and each table gets its schema, so that no WITH entry of a caller's can stand in for it.
 */
final class RuleSql {
    private static final String OPENING = "SELECT (";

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
            new LooseComparisons(syntax, directory, attributes).refuse(text, tables, subject);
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
}
