package dev.sluice.jdbc.internal.relation;

import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns constants into literals. One that has to be computed, such as {@code current_date - 7}, is computed
 * first, in a statement that reads no table. Inside a barrier an engine might compute it only when some row gets that
 * far, and by failing tell that there was such a row.
 */
public final class Literals {
    private static final int MOST_COMPUTED = 8;
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,19}");
    private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,20}\\.\\d{1,20}");
    private static final Pattern TIME_OF_DAY = Pattern.compile("[ T]([01]\\d|2[0-3])(:[0-5]\\d){2}(\\.\\d{1,6})?");
    private static final Pattern OFFSET = Pattern.compile("[-+]\\d\\d(:\\d\\d){0,2}$");
    private static final Pattern TYPE =
            Pattern.compile("date|uuid|datetime\\(6\\)|timestamp(\\(\\d\\))?( with(out)? time zone)?");

    /** With these alone, an expression reads nothing but the clock, and is worth the same in every row. */
    private static final Set<String> CONSTANT_WORDS = Words.setOf("""
            + - * ( ) , :: CURRENT_DATE CURRENT_TIMESTAMP LOCALTIMESTAMP NOW CURDATE UTC_DATE UTC_TIMESTAMP TODAY
            INTERVAL SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR DATE DATETIME TIMESTAMP TIMESTAMPTZ UUID
            DATE_TRUNC DATE_ADD DATE_SUB DATE_FORMAT LAST_DAY MAKE_DATE STRFTIME UNIXEPOCH UNIX_TIMESTAMP
            """);

    private final PolicyDialect dialect;
    private final Session session;
    private final Map<String, Optional<Literal>> computed = new HashMap<>();

    public Literals(PolicyDialect dialect, Session session) {
        this.dialect = dialect;
        this.session = session;
    }

    /** Returns the literal that some tokens are. */
    public Optional<Literal> written(List<Token> tokens) {
        if (tokens.isEmpty() || tokens.size() > 2) {
            return Optional.empty();
        }
        String text = tokens.stream().map(Token::text).collect(Collectors.joining());
        Token last = tokens.get(tokens.size() - 1);
        if (last.kind() == Token.Kind.NUMBER
                && (tokens.size() == 1 || tokens.get(0).is("-"))) {
            return Optional.of(new Literal(text, shapeOf(text), false))
                    .filter(number -> number.kind() != Literal.Kind.OTHER);
        }
        if (tokens.size() == 1) {
            return last.is("TRUE") || last.is("FALSE")
                    ? Optional.of(new Literal(last.key(), Literal.Kind.BOOLEAN, false))
                    : Optional.of(last).filter(Literals::isPlainString).map(token -> string(token.value()));
        }
        Literal.Kind kind = isPlainString(last) ? shapeOf(last.value()) : Literal.Kind.OTHER;
        boolean typed = (kind == Literal.Kind.DATE || kind == Literal.Kind.TIMESTAMP)
                && tokens.get(0).is(kind.name());
        return typed ? Optional.of(new Literal(kind + " '" + last.value() + "'", kind, false)) : Optional.empty();
    }

    /** Without a backslash, its value is the same in every mode, and as a pattern it cannot end in an escape. */
    private static boolean isPlainString(Token token) {
        return token.kind() == Token.Kind.STRING
                && (token.text().startsWith("'") || token.text().startsWith("\""))
                && !token.text().contains("\\");
    }

    private Literal string(String value) {
        return new Literal(dialect.syntax().literal(value), shapeOf(value), true);
    }

    private static Literal.Kind shapeOf(String text) {
        if (INTEGER.matcher(text).matches() && new BigInteger(text).bitLength() < Long.SIZE) {
            return Literal.Kind.INTEGER;
        } else if (DECIMAL.matcher(text).matches()) {
            return Literal.Kind.DECIMAL;
        }
        try {
            String time = text.substring(Math.min(text.length(), "yyyy-mm-dd".length()));
            boolean inEra = LocalDate.parse(text.substring(0, text.length() - time.length()))
                            .getYear()
                    > 0;
            if (inEra && (time.isEmpty() || TIME_OF_DAY.matcher(time).matches())) {
                return time.isEmpty() ? Literal.Kind.DATE : Literal.Kind.TIMESTAMP;
            }
            return Literal.Kind.OTHER;
        } catch (DateTimeException noDate) {
            return Literal.Kind.OTHER;
        }
    }

    /** Returns how far a constant reaches that may begin at a token: a literal, or an expression of the clock. */
    public Optional<Span> constantAt(Query query, Token first) {
        if (first.kind() == Token.Kind.STRING
                || first.kind() == Token.Kind.NUMBER
                || first.key().matches("TRUE|FALSE")) {
            return Optional.of(first.span());
        }
        int end = first.start();
        int depth = 0;
        for (Token token = first;
                isConstant(token) && (depth > 0 || !token.key().matches("[),]"));
                token = query.from(end)) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            end = token.end();
        }
        boolean isWhole = end > first.start() && depth == 0 && !query.from(end).is(".");
        return isWhole ? Optional.of(new Span(first.start(), end)) : Optional.empty();
    }

    /** Returns a literal that is compared as a constant is, which stays where it is written. */
    public Optional<Literal> standingIn(Query query, Span constant) {
        List<Token> tokens = query.tokens(constant);
        boolean isEscaped = tokens.size() == 1 && tokens.get(0).text().matches("(?s)E?'.*\\\\.*");
        return isEscaped
                ? Optional.of(new Literal(tokens.get(0).text(), Literal.Kind.OTHER, true))
                : written(tokens).or(() -> computed(query, constant));
    }

    /** Tells whether the engine computes some expressions of an operator's, which name no column, without an error. */
    public boolean canCompute(Collection<String> constants) {
        try {
            return constants.isEmpty() || session.select("SELECT " + String.join(", ", constants), 1, Rows::next);
        } catch (SQLException failure) {
            return false;
        }
    }

    private static boolean isConstant(Token token) {
        return CONSTANT_WORDS.contains(token.key())
                || (token.kind() == Token.Kind.NUMBER && shapeOf(token.text()) != Literal.Kind.OTHER)
                || isPlainString(token);
    }

    /** Returns the value of an expression of literals and the clock, unless the engine finds none. */
    public Optional<Literal> computed(Query query, Span expression) {
        List<Token> tokens = query.tokens(expression);
        boolean constant = !tokens.isEmpty() && tokens.stream().allMatch(Literals::isConstant);
        // MySQL takes a function's name for a column's if a space follows it.
        String sql = tokens.stream()
                .map(token -> token.is("(") ? "(" : " " + token.text())
                .collect(Collectors.joining("", "(", ")"));
        if (constant && computed.size() < MOST_COMPUTED) {
            computed.computeIfAbsent(sql, key -> dialect.textAndType(sql).flatMap(this::ask));
        }
        return constant ? computed.getOrDefault(sql, Optional.empty()) : Optional.empty();
    }

    private Optional<Literal> ask(String selectList) {
        try {
            return session.select("SELECT " + selectList, 2, rows -> {
                List<@Nullable Object> row = rows.next() ? new ArrayList<>(rows.row()) : List.of();
                rows.next();
                return row.size() == 2 && row.get(0) instanceof String text && row.get(1) instanceof String type
                        ? typed(text, Words.lower(type))
                        : Optional.empty();
            });
        } catch (SQLException failure) {
            // It stays where the caller wrote it, and fails there if it is reached.
            return Optional.empty();
        }
    }

    private Optional<Literal> typed(String text, String type) {
        if (type.equals("integer") || type.equals("bigint")) {
            return Optional.of(new Literal(text, shapeOf(text), false))
                    .filter(number -> number.kind() == Literal.Kind.INTEGER);
        }
        if (!TYPE.matcher(type).matches()) {
            return type.equals(PolicyDialect.UNTYPED_TEXT) ? Optional.of(string(text)) : Optional.empty();
        }
        // Only a valid date of four digits is sure to convert to every other type of time.
        Literal.Kind kind =
                shapeOf(type.endsWith(" with time zone") ? OFFSET.matcher(text).replaceFirst("") : text);
        if (kind
                != (type.equals("date")
                        ? Literal.Kind.DATE
                        : type.equals("uuid") ? Literal.Kind.OTHER : Literal.Kind.TIMESTAMP)) {
            return Optional.empty();
        }
        return Optional.of(new Literal("CAST(" + dialect.syntax().literal(text) + " AS " + type + ")", kind, false));
    }
}
