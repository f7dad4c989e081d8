package dev.sluice.jdbc.internal.policy.reply;

import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.engine.EngineError;
import dev.sluice.jdbc.internal.policy.rewrite.Rewritten;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Decides what a restricted account is told when its query fails. The engine's own words may quote a row, a rule or a
 * key, and no cleaning of them can be complete, so they are never shown. Instead the engine is asked to plan the same
 * query over tables with no rows and no rules. If that fails too, the fault is in the caller's text, and what the engine
 * says of it holds no secret. If not, a value made the query fail, and the error has a fixed text.
 */
public final class ErrorFilter {
    /** The engine words these by itself, about the call and not about its SQL. */
    private static final Set<ErrorCode> LIMITS = EnumSet.of(
            ErrorCode.TIMEOUT,
            ErrorCode.UNAVAILABLE,
            ErrorCode.TOO_LARGE,
            ErrorCode.TOO_EXPENSIVE,
            ErrorCode.RATE_LIMITED);

    /** The classes of SQLSTATE that a routine raises, which only a rule or a view can call. */
    private static final Pattern RAISED_BY_ROUTINE = Pattern.compile("(2F|38|39|45|P0)...");

    private static final Pattern NEAR = Pattern.compile("(?s)(?<=near ')(.*?)(\\.\\.\\.)?(?=' at line \\d+\\z)");

    private ErrorFilter() {}

    /**
     * Returns the error for the caller.
     *
     * @param overNoRows gives the query as {@code Rewriter.overNoRows} does
     */
    public static ToolException explain(
            SQLException failure, Dialect dialect, Session session, Snapshot.Loader<Rewritten> overNoRows)
            throws SQLException {
        EngineError error = dialect.explain(failure);
        if (LIMITS.contains(error.code())) {
            return error.toException();
        }
        Rewritten empty = overNoRows.load();
        try {
            dialect.planner().explain(session, empty.sql(), false);
        } catch (SQLException ofText) {
            EngineError told = dialect.explain(ofText);
            return tellsOfSchema(told, dialect, empty) ? missingName() : inCallersWords(told, empty);
        }
        if (tellsOfSchema(error, dialect, empty)) {
            return missingName();
        }
        String state = Objects.requireNonNullElse(error.sqlState(), "");
        if (error.code() == ErrorCode.NOT_FOUND
                || error.code() == ErrorCode.FORBIDDEN
                || RAISED_BY_ROUTINE.matcher(state).matches()) {
            // The message may quote data, which the log must not hold either.
            return RuleFault.closing("a rule or a view failed while a query ran, with SQLSTATE " + state);
        }
        return new EngineError(ErrorCode.SQL_ERROR, fixedText(state), null, error.sqlState(), null, null).toException();
    }

    /**
     * Returns only if the failure of a statement of Sluice's own is about the call, so that its words hold no secret.
     *
     * @throws ToolException with a fixed text otherwise
     */
    public static void withhold(SQLException failure, Dialect dialect) {
        EngineError error = dialect.explain(failure);
        if (!LIMITS.contains(error.code())) {
            String text = "The database refused or failed a statement that this call needs. Under this account's"
                    + " policy its words are not shown; ask the operator to run 'sluice check'.";
            throw new EngineError(error.code(), text, null, error.sqlState(), null, null).toException();
        }
    }

    private static boolean tellsOfSchema(EngineError error, Dialect dialect, Rewritten query) {
        String state = error.sqlState();
        return state != null
                && dialect.policy().tellsOfSchema(state, query.resolved().query());
    }

    private static ToolException missingName() {
        return new ToolException(
                ErrorCode.SQL_ERROR,
                "A collation, an operator, a type or the like that the query names does not exist. Check its spelling and"
                        + " its schema.");
    }

    private static String fixedText(String state) {
        String cause = switch (state) {
            case "21000" -> "A subquery gave more than one row where one value was wanted. Narrow it, or aggregate";
            case "22003" -> "A number is out of range for its type. Cast to a wider type first";
            case "22007", "22008" ->
                "A date or time is not valid, or is out of range. Check the values that are converted";
            case "22012" -> "A value was divided by zero. Divide by NULLIF(value, 0)";
            case "22018", "22P02" ->
                "A text is not valid for the type that it is cast to. Test its form in a CASE first";
            case "2201B", "22025" -> "A pattern is not valid. Check its brackets and escapes";
            case "22032" -> "A text is not valid JSON. Test it in a CASE first";
            default -> "A cast, an operator or a function failed on a value that the query read. Guard it with a CASE";
        };
        return cause + ". Under this account's policy, an error does not quote the value.";
    }

    private static ToolException inCallersWords(EngineError error, Rewritten query) {
        Integer position = error.position();
        String hint = error.hint();
        return new EngineError(
                        error.code(),
                        restore(error.message(), query),
                        hint == null ? null : restore(hint, query),
                        error.sqlState(),
                        position == null ? null : query.position(position).orElse(null),
                        null)
                .toException();
    }

    /** MySQL quotes the text that follows a syntax error, in which tables have been replaced. */
    private static String restore(String text, Rewritten query) {
        Matcher near = NEAR.matcher(text);
        if (!near.find()) {
            return query.restore(text);
        }
        String own = query.find(near.group(1))
                .map(ends -> query.resolved()
                        .query()
                        .text(new Span(ends.first().start(), ends.last().end())))
                .orElse("…");
        return text.substring(0, near.start()) + own + "'";
    }
}
