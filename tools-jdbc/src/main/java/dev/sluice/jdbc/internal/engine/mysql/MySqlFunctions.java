package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.guard.Refusals;
import dev.sluice.jdbc.internal.sql.FunctionCall;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.HashMap;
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

    void check(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        refuseSequences(query.tokens(), clearance);
        if (clearance.restricted()) {
            refuseVariables(query);
        }
        Set<String> builtIns = new HashSet<>();
        Set<String> others = new HashSet<>();
        for (FunctionCall call : query.calls()) {
            String database = MySqlRules.databaseOf(call.name(), clearance);
            String name = Words.lower(call.name().simple());
            if (clearance.allows(database, name)) {
                continue;
            }
            if (!call.name().isQualified() && checkBuiltIn(name, call.arguments(), clearance)) {
                builtIns.add(name);
            } else if (others.add(database + "." + name)
                    && !StoredFunctions.check(database, List.of(call.name().simple()), clearance, lookup)) {
                throw unknown(call.name(), lookup);
            }
        }
        Map<String, Boolean> remembered =
                builtIns.isEmpty() ? new HashMap<>() : lookup.remembered(MySqlFunctions.class);
        builtIns.removeIf(remembered::containsKey);
        if (!builtIns.isEmpty()
                && !StoredFunctions.check(clearance.database().orElse(""), builtIns, clearance, lookup)) {
            builtIns.forEach(name -> remembered.put(name, true));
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
            // As MariaDB spells them in its mode for Oracle.
            if (clearance.restricted()
                    && tokens.get(i - 1).is(".")
                    && tokens.get(i).value().matches("(?i)currval|nextval")) {
                throw Refusals.describesSystem(Words.lower(tokens.get(i).value()));
            }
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
        // Such a hint could change the clock or the mode under which a row filter is judged.
        if (query.hints().stream()
                .anyMatch(hint -> Words.lower(query.text(hint)).contains("set_var"))) {
            throw Refusals.closedCatalog("SET_VAR");
        }
        for (Token token : query.tokens()) {
            if (token.kind() == Token.Kind.VARIABLE && !isHarmless(Words.lower(token.text()))) {
                throw Refusals.closedCatalog(token.text());
            }
        }
    }

    private static boolean isHarmless(String variable) {
        return variable.startsWith("@@")
                && HARMLESS_VARIABLES.contains(variable.substring(Math.max(2, variable.indexOf('.') + 1)));
    }
}
