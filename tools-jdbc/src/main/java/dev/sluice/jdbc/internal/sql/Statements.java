package dev.sluice.jdbc.internal.sql;

import dev.sluice.internal.text.Texts;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.util.List;

/** Tells one plain read from every other statement. */
final class Statements {
    private Statements() {}

    /** Returns the tokens of the only statement, without the semicolons around it. */
    static List<Token> only(SqlText text, List<Token> tokens) {
        int end = tokens.size();
        while (end > 0 && tokens.get(end - 1).is(";")) {
            end--;
        }
        if (end == 0) {
            ErrorCode code = text.sql().isBlank() ? ErrorCode.INVALID_ARGUMENT : ErrorCode.NOT_READ_ONLY;
            throw new ToolException(code, "The SQL holds no statement. Send one SELECT.");
        }
        int start = 0;
        while (tokens.get(start).is(";")) {
            start++;
        }
        List<Token> statement = tokens.subList(start, end);
        Token first =
                statement.stream().filter(token -> !token.is("(")).findFirst().orElse(statement.get(0));
        if (!first.is("SELECT") && !first.is("WITH") && !(first.is("FROM") && text.has(Trait.FROM_FIRST))) {
            throw text.refusal(ErrorCode.NOT_READ_ONLY, first.start(), adviceFor(first));
        }
        for (Token token : statement) {
            if (token.is(";")) {
                throw text.refusal(
                        ErrorCode.NOT_READ_ONLY,
                        token.start(),
                        "A second statement follows this semicolon. Send one SELECT in each call.");
            }
        }
        return statement;
    }

    /** Returns what to tell someone whose statement begins with this token. */
    static String adviceFor(Token first) {
        return switch (first.key()) {
            case "EXPLAIN" -> "EXPLAIN cannot run here. Pass the SELECT alone to explain_select.";
            case "DESCRIBE", "DESC" -> "DESCRIBE cannot run here. Use describe_table.";
            case "SHOW", "PRAGMA" ->
                first.key() + " cannot run here. Use list_schemas, list_tables or describe_table, or a SELECT.";
            case "TABLE", "VALUES", "PIVOT", "UNPIVOT", "SUMMARIZE" ->
                "A read begins with SELECT or WITH. Write SELECT * FROM (" + first.key() + " ...) AS t.";
            default ->
                "Only a read can run here, and this statement begins with " + Texts.quote(first.text())
                        + ". Send one SELECT, or WITH ... SELECT.";
        };
    }

    /** Refuses the clauses and operators that make a SELECT write or lock, wherever they stand. */
    static void refuseEffects(Tokens tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            String advice = switch (tokens.get(i).key()) {
                case "INTO" -> namesUnpivoted(tokens, i) ? "" : "INTO would store the rows. Remove it.";
                case "FOR", "LOCK" -> locks(tokens, i) ? "This clause would lock rows. Remove it." : "";
                case ":=" ->
                    tokens.has(Trait.USER_VARIABLES)
                            ? ":= would set a variable. Use a window function or a WITH list instead."
                            : "";
                default -> "";
            };
            if (!advice.isEmpty()) {
                throw tokens.refusal(ErrorCode.NOT_READ_ONLY, i, advice);
            }
        }
    }

    private static boolean namesUnpivoted(Tokens tokens, int into) {
        return tokens.has(Trait.FROM_FIRST)
                && tokens.is(into + 1, "NAME")
                && (tokens.is(into + 3, "VALUE") || tokens.is(into + 3, "VALUES"));
    }

    private static boolean locks(Tokens tokens, int at) {
        if (tokens.is(at, "LOCK")) {
            return tokens.is(at + 1, "IN", "SHARE");
        }
        return tokens.is(at + 1, "UPDATE")
                || (tokens.is(at + 1, "SHARE") && mayEndQuery(tokens, at))
                || tokens.is(at + 1, "KEY", "SHARE")
                || tokens.is(at + 1, "NO", "KEY");
    }

    /** Tells a clause from the FOR before a column, as in {@code substring(a FROM 1 FOR share)} or in a PIVOT. */
    private static boolean mayEndQuery(Tokens tokens, int at) {
        int first = tokens.firstOfGroup(at);
        return !tokens.is(at + 2, "IN")
                && (first == 0 || tokens.is(first, "(") || new Keywords(tokens).beginsQuery(first));
    }
}
