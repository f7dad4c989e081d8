package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.guard.Refusals;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.QueryReader;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Judges stored functions by what the catalog says of them at this moment. */
final class StoredFunctions {
    private static final String QUERY = """
            SELECT routine_name, sql_data_access, routine_definition FROM information_schema.routines
            WHERE routine_type = 'FUNCTION' AND routine_schema = ? AND routine_name IN
            """;

    private StoredFunctions() {}

    /** Refuses any function of these names that the account may not call, and tells whether there is one at all. */
    static boolean check(String database, Collection<String> names, Clearance clearance, Lookup lookup)
            throws SQLException {
        List<String> parameters = new ArrayList<>(List.of(database));
        parameters.addAll(names);
        List<List<String>> stored =
                lookup.rows(QUERY + "(?" + ", ?".repeat(names.size() - 1) + ")", parameters.toArray());
        for (List<String> row : stored) {
            if (clearance.restricted()) {
                throw Refusals.bypassesPolicy(row.get(0));
            }
            String access = row.get(1);
            boolean declared = access.equals("NO SQL") || access.equals("READS SQL DATA");
            if (!declared && !(access.equals("CONTAINS SQL") && onlyComputes(row.get(2)))) {
                throw Refusals.notKnownToRead(row.get(0));
            }
        }
        return !stored.isEmpty();
    }

    /** CONTAINS SQL is the default and promises nothing, but a body that only returns an expression speaks for itself. */
    private static boolean onlyComputes(String body) {
        try {
            List<Token> tokens = Lexer.tokens(body, MySqlSyntax.INSTANCE);
            int first = !tokens.isEmpty() && tokens.get(0).is("BEGIN") ? 1 : 0;
            int end = tokens.size() - 2 * first;
            if (end < first + 2
                    || !tokens.get(first).is("RETURN")
                    || (first > 0 && !tokens.get(end).is(";"))) {
                return false;
            }
            String expression =
                    body.substring(tokens.get(first).end(), tokens.get(end - 1).end());
            Query query = QueryReader.read("SELECT " + expression, MySqlSyntax.INSTANCE);
            return query.tables().isEmpty()
                    && query.tokens().stream().noneMatch(token -> token.is("NEXT"))
                    && query.calls().stream()
                            .allMatch(call -> MySqlBuiltIns.COMPUTING.contains(
                                    Words.lower(call.name().toString())));
        } catch (ToolException notAnExpression) {
            return false;
        }
    }
}
