package dev.sluice.jdbc.internal.engine.h2;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.guard.Refusals;
import dev.sluice.jdbc.internal.guard.SqlRules;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * The standard's rules, and the types that a restricted account cannot cast to: {@code regclass}, which looks a name up,
 * and a domain whose checks could try a value on a hidden table.
 */
record H2Rules(SqlRules standard) implements SqlRules {
    /** A query names a type only with one of these. */
    private static final Set<String> CASTING = Words.setOf("cast :: convert table returning of");

    /** H2 quotes the name of every table and user's function in a check. A domain with a parent may inherit one. */
    private static final String READING_DOMAINS = """
            SELECT d.DOMAIN_NAME FROM INFORMATION_SCHEMA.DOMAINS d
            JOIN INFORMATION_SCHEMA.DOMAIN_CONSTRAINTS k ON k.DOMAIN_NAME = d.DOMAIN_NAME OR d.PARENT_DOMAIN_NAME IS NOT NULL
            JOIN INFORMATION_SCHEMA.CHECK_CONSTRAINTS c ON c.CONSTRAINT_NAME = k.CONSTRAINT_NAME
            WHERE c.CHECK_CLAUSE LIKE '%"%'""";

    @Override
    public Syntax syntax() {
        return standard.syntax();
    }

    @Override
    public void checkTables(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        standard.checkTables(query, clearance, lookup);
    }

    @Override
    public void checkFunctions(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        standard.checkFunctions(query, clearance, lookup);
        if (!clearance.restricted()
                || query.tokens().stream().noneMatch(token -> CASTING.contains(Words.fold(token.value())))) {
            return;
        }
        List<String> closed = lookup.rows(READING_DOMAINS).stream()
                .map(row -> Words.fold(row.get(0)))
                .toList();
        for (Token token : query.tokens()) {
            if (token.isName() && Words.fold(token.value()).equals("regclass")) {
                throw Refusals.closedCatalog(token.value());
            }
            if (token.isName() && closed.contains(Words.fold(token.value()))) {
                throw new ToolException(
                        ErrorCode.FORBIDDEN,
                        "The domain " + Texts.quote(token.value())
                                + " has a check that may read tables, so this account"
                                + " cannot name it in a query that casts. Use the type beneath it.");
            }
        }
    }
}
