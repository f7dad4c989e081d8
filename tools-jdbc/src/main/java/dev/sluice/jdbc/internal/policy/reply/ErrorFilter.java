package dev.sluice.jdbc.internal.policy.reply;

import dev.sluice.jdbc.internal.dialect.EngineError;
import dev.sluice.jdbc.internal.policy.rewrite.Rewritten;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.result.ToolException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewords an engine's error about a rewritten query. Engines put expressions and values between quotes, so a
 * quotation stays only if it is the caller's own words. Any other may be a rule, a key, or a value that a rule read.
 */
public final class ErrorFilter {
    private static final String LEFT_OUT = "…";
    private static final Pattern QUOTATION = Pattern.compile("(?s)(?<!\\w)(['\"`])(.*?)(\\1(?!\\w)|\\z)");
    private static final Pattern QUOTE = Pattern.compile("(?<!\\w)['\"`]");

    /** Any but one that is quoted by itself, as in a syntax error. */
    private static final Pattern PARENTHESIS = Pattern.compile("(?<!['\"`])\\(|\\((?!['\"`])");

    private static final Pattern NEAR = Pattern.compile("(?s)(?<=near ')(.*?)(\\.\\.\\.)?(?=' at line \\d+\\z)");
    private static final Pattern NUMBER = Pattern.compile("(?<![\\w#])\\d+");
    private static final Pattern CLAUSE =
            Pattern.compile("field list|\\w+ clause|group statement|SELECT|WHERE|ON|HAVING|ORDER BY|GROUP BY");
    private static final String DATA_EXCEPTION = "22";

    /** The classes of SQLSTATE in which a routine, which only a rule or a view can call, words the message itself. */
    private static final Set<String> RAISED_BY_ROUTINES = Set.of("2F", "38", "39", "45", "P0");

    private final Rewritten query;
    private final OwnWords own;

    public ErrorFilter(Rewritten query) {
        this.query = query;
        this.own = new OwnWords(query.sources());
    }

    public ToolException filter(EngineError error) {
        Integer reported = error.position();
        Optional<Integer> position = reported == null ? Optional.empty() : query.position(reported);
        String state = Objects.requireNonNullElse(error.sqlState(), "");
        boolean inRule = (reported != null && query.isInRule(reported) && state.startsWith("42"))
                || RAISED_BY_ROUTINES.stream().anyMatch(state::startsWith);
        // SQLite takes the x of a mistyped x.* for a missing table.
        String missing = error.missingTable();
        if ((missing != null && !own.include(query.restore(missing))) || (inRule && query.holdsRules())) {
            // The message may quote data, which the log must not hold either.
            return RuleFault.closing("a rule or a view failed while a query ran, with SQLSTATE " + state);
        }
        String hint = error.hint();
        return new EngineError(
                        error.code(),
                        reword(error.message(), state),
                        hint == null ? null : reword(hint, state),
                        error.sqlState(),
                        position.orElse(null),
                        null)
                .toException();
    }

    private String reword(String text, String state) {
        Matcher near = NEAR.matcher(text);
        if (state.startsWith("42") && near.find()) {
            String rest = query.quotation(near.group(1)).orElse(LEFT_OUT);
            return text.substring(0, near.start()) + rest + "'";
        }
        String restored = query.restore(text);
        if (!query.holdsRules()) {
            return restored;
        }
        String quoted = withoutForeignQuotations(withoutExpression(restored));
        return state.startsWith(DATA_EXCEPTION)
                ? NUMBER.matcher(quoted).replaceAll(number -> own.include(number.group()) ? number.group() : LEFT_OUT)
                : quoted;
    }

    /**
     * An engine that prints an expression does not escape the quotes in it, and may cut it short. A caller's strings
     * could then put a rule outside every quotation, or have a guess at it confirmed. So all after the first quote goes.
     */
    private static String withoutExpression(String text) {
        Matcher quote = QUOTE.matcher(text);
        return quote.find() && PARENTHESIS.matcher(text).find(quote.start())
                ? text.substring(0, quote.end()) + LEFT_OUT + quote.group()
                : text;
    }

    /** A value may hold quotes itself, so everything from the first foreign quotation to the last quote goes. */
    private String withoutForeignQuotations(String text) {
        Matcher quotation = QUOTATION.matcher(text);
        while (quotation.find()) {
            String inside = quotation.group(2);
            if (!own.include(inside) && !CLAUSE.matcher(inside).matches()) {
                String quote = quotation.group(1);
                int last = text.lastIndexOf(quote);
                String rest = quotation.group(3).isEmpty() ? "" : text.substring(last + 1);
                return text.substring(0, quotation.start()) + quote + LEFT_OUT + quote + withoutForeignQuotations(rest);
            }
        }
        return text;
    }
}
