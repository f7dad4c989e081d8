package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.guard.Refusals;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.QueryReader;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Judges stored functions by what the catalog says of them at this moment. */
final class StoredFunctions {
    private static final Syntax SYNTAX = MySqlSyntax.INSTANCE;
    private static final Pattern OTHER_QUOTING = Pattern.compile("ANSI_QUOTES|NO_BACKSLASH_ESCAPES");
    private static final String QUERY = """
            SELECT routine_schema, routine_name, sql_data_access, routine_body, sql_mode
            FROM information_schema.routines WHERE routine_type = 'FUNCTION' AND routine_schema = ? AND routine_name IN
            """;

    /** The mode is the one that the function was created under, and by which its body is read. */
    private record Stored(String database, String name, String access, String language, String mode) {}

    private StoredFunctions() {}

    /** Refuses any function of these names that the account may not call, and tells whether there is one at all. */
    static boolean check(String database, Collection<String> names, Clearance clearance, Lookup lookup)
            throws SQLException {
        List<Stored> found = find(database, names, lookup);
        for (Stored function : found) {
            if (clearance.restricted()) {
                throw Refusals.bypassesPolicy(function.name());
            }
            String access = function.access();
            boolean declared = access.equals("NO SQL") || access.equals("READS SQL DATA");
            if (!declared && !(access.equals("CONTAINS SQL") && onlyComputes(function, lookup))) {
                throw Refusals.notKnownToRead(function.name());
            }
        }
        return !found.isEmpty();
    }

    private static List<Stored> find(String database, Collection<String> names, Lookup lookup) throws SQLException {
        if (names.isEmpty()) {
            return List.of();
        }
        List<String> parameters = new ArrayList<>(List.of(database));
        parameters.addAll(names);
        return lookup.rows(QUERY + "(?" + ", ?".repeat(names.size() - 1) + ")", parameters.toArray()).stream()
                .map(row -> new Stored(row.get(0), row.get(1), row.get(2), row.get(3), row.get(4)))
                .toList();
    }

    /** CONTAINS SQL is the default and promises nothing, but a body that only returns an expression speaks for itself. */
    private static boolean onlyComputes(Stored function, Lookup lookup) throws SQLException {
        if (!function.language().equals("SQL")
                || OTHER_QUOTING.matcher(function.mode()).find()) {
            return false;
        }
        Optional<Query> returned = returnedExpression(function, lookup);
        if (returned.isEmpty()
                || !returned.get().tables().isEmpty()
                || returned.get().tokens().stream().anyMatch(token -> token.is("NEXT"))) {
            return false;
        }
        Set<String> called = returned.get().calls().stream()
                .map(call -> Words.lower(call.name().toString()))
                .collect(Collectors.toSet());
        return called.stream().allMatch(MySqlBuiltIns.COMPUTING::contains)
                && find(function.database(), called, lookup).isEmpty();
    }

    /** Returns what a function returns, as a SELECT, if that is its only statement. */
    private static Optional<Query> returnedExpression(Stored function, Lookup lookup) throws SQLException {
        // MySQL's routine_definition drops the escapes from strings, after which a call can look like part of one.
        String name = SYNTAX.quoteName(function.database()) + "." + SYNTAX.quoteName(function.name());
        String source = lookup.rows("SHOW CREATE FUNCTION " + name).get(0).get(2);
        try {
            List<Token> tokens = Lexer.tokens(source, SYNTAX);
            List<Token> statement =
                    tokens.stream().takeWhile(token -> !token.is(";")).toList();
            // Any statement but the last of a BEGIN block is followed by more than "; END".
            if (tokens.size() > statement.size() + 2) {
                return Optional.empty();
            }
            return statement.stream()
                    .filter(token -> token.is("RETURN"))
                    .findFirst()
                    .map(keyword -> source.substring(
                            keyword.end(), statement.get(statement.size() - 1).end()))
                    .map(expression -> QueryReader.read("SELECT " + expression, SYNTAX));
        } catch (ToolException notAnExpression) {
            return Optional.empty();
        }
    }
}
