package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.guard.Recall;
import dev.sluice.jdbc.internal.guard.Refusals;
import dev.sluice.jdbc.internal.sql.FunctionCall;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.QueryReader;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Judges a query's calls. A built-in name is looked up too, since a stored function may bear it and be reached with
 * quotes, with a space, or on the server that lacks the built-in. A loadable function is never let through unlisted.
 */
final class MySqlFunctions {
    private static final Set<String> HARMLESS_VARIABLES = Words.setOf("""
            version version_comment time_zone sql_mode character_set_connection collation_connection
            group_concat_max_len
            """);

    private final Recall<Boolean> onlyBuiltIn = new Recall<>();

    void check(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        refuseSequences(query.tokens(), clearance);
        if (clearance.restricted()) {
            refuseVariables(query);
        }
        Map<String, Boolean> remembered = onlyBuiltIn.entries();
        Set<String> seen = new HashSet<>();
        for (FunctionCall call : query.calls()) {
            String database = MySqlRules.databaseOf(call.name(), clearance);
            String name = Words.lower(call.name().simple());
            if (clearance.allows(database, name)) {
                continue;
            }
            boolean builtIn = !call.name().isQualified() && checkBuiltIn(name, call.arguments(), clearance);
            String key = database + "." + name;
            if (seen.add(call.name().toString()) && !(builtIn && remembered.containsKey(key))) {
                if (checkStored(database, call.name(), clearance, lookup)) {
                    continue;
                }
                if (!builtIn) {
                    throw unknown(call.name(), lookup);
                }
                remembered.put(key, true);
            }
        }
    }

    /** Refuses a built-in function that the account may not call, and tells whether the name is one at all. */
    private static boolean checkBuiltIn(String name, int arguments, Clearance clearance) {
        if (MySqlBuiltIns.WITH_EFFECTS.contains(name) || (name.equals("last_insert_id") && arguments > 0)) {
            throw Refusals.hasEffects(name);
        }
        if (clearance.restricted() && MySqlBuiltIns.DESCRIBING.contains(name)) {
            throw Refusals.describesSystem(name);
        }
        return MySqlBuiltIns.COMPUTING.contains(name) || MySqlBuiltIns.DESCRIBING.contains(name);
    }

    /** Refuses a stored function that the account may not call, and tells whether there is one. */
    private static boolean checkStored(String database, Name function, Clearance clearance, Lookup lookup)
            throws SQLException {
        List<List<String>> stored = lookup.rows("""
                SELECT sql_data_access, routine_definition FROM information_schema.routines
                WHERE routine_schema = ? AND routine_name = ? AND routine_type = 'FUNCTION'
                """, database, function.simple());
        for (List<String> row : stored) {
            if (clearance.restricted()) {
                throw Refusals.bypassesPolicy(function.toString());
            }
            String access = row.get(0);
            boolean declared = access.equals("NO SQL") || access.equals("READS SQL DATA");
            if (!declared && !(access.equals("CONTAINS SQL") && onlyComputes(row.get(1)))) {
                throw Refusals.notKnownToRead(function.toString());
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

    private static ToolException unknown(Name function, Lookup lookup) {
        try {
            if (!lookup.rows("SELECT 1 FROM mysql.func WHERE name = ?", function.toString())
                    .isEmpty()) {
                return Refusals.notKnownToRead(function.toString());
            }
        } catch (SQLException unreadable) {
            // Few logins may read that table. The call is refused either way, and only the wording is at stake.
        }
        return Refusals.unknown("function", function.toString(), MySqlBuiltIns.COMPUTING.nearest(function.simple()));
    }

    private static void refuseSequences(List<Token> tokens, Clearance clearance) {
        for (int i = 2; i < tokens.size(); i++) {
            if (tokens.get(i).is("FOR") && tokens.get(i - 1).is("VALUE")) {
                if (tokens.get(i - 2).is("NEXT") && !clearance.allows("", "nextval")) {
                    throw Refusals.hasEffects("nextval");
                }
                if (tokens.get(i - 2).is("PREVIOUS") && clearance.restricted()) {
                    throw Refusals.describesSystem("lastval");
                }
            }
        }
    }

    private static void refuseVariables(Query query) {
        int gap = 0;
        for (Token token : query.tokens()) {
            // Such a hint could change the clock or the mode under which a row filter is judged.
            String comments = query.sql().substring(gap, token.start());
            if (comments.contains("/*+") && Words.lower(comments).contains("set_var")) {
                throw Refusals.closedCatalog("SET_VAR");
            }
            if (token.kind() == Token.Kind.VARIABLE && !isHarmless(Words.lower(token.text()))) {
                throw Refusals.closedCatalog(token.text());
            }
            gap = token.end();
        }
    }

    private static boolean isHarmless(String variable) {
        return variable.startsWith("@@")
                && HARMLESS_VARIABLES.contains(variable.substring(Math.max(2, variable.indexOf('.') + 1)));
    }
}
