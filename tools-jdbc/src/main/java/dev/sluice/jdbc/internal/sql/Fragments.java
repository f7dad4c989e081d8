package dev.sluice.jdbc.internal.sql;

import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Handles pieces of SQL that will become part of a statement: conditions, masks and saved queries. */
public final class Fragments {
    private Fragments() {}

    /** A {@code :name} in SQL text. The span includes the colon, and the name keeps its case. */
    public record Parameter(String name, Span span) {}

    /**
     * Returns each {@code :name} outside quotes and comments. A colon that touches the operand before it, as in
     * {@code tags[1:n]}, begins none.
     *
     * @throws ToolException if the text cannot be split into tokens
     */
    public static List<Parameter> parameters(String sql, Syntax syntax) {
        List<Token> tokens = Lexer.tokens(sql, syntax);
        List<Parameter> parameters = new ArrayList<>();
        for (int i = 0; i + 1 < tokens.size(); i++) {
            Token colon = tokens.get(i);
            Token name = tokens.get(i + 1);
            if (colon.is(":")
                    && name.kind() == Token.Kind.WORD
                    && name.start() == colon.end()
                    && !(i > 0 && tokens.get(i - 1).end() == colon.start() && endsOperand(tokens.get(i - 1), syntax))) {
                parameters.add(new Parameter(name.text(), new Span(colon.start(), name.end())));
            }
        }
        return parameters;
    }

    private static boolean endsOperand(Token token, Syntax syntax) {
        return token.kind() == Token.Kind.SYMBOL ? token.is(")") || token.is("]") : !syntax.isReserved(token);
    }

    /**
     * Replaces each parameter with the SQL that a function gives for its name, such as a {@link Syntax#literal}.
     *
     * @throws ToolException if the text cannot be split into tokens
     */
    public static String bind(String sql, Syntax syntax, UnaryOperator<String> sqlForName) {
        SqlText text = new SqlText(sql, syntax);
        StringBuilder bound = new StringBuilder();
        int copied = 0;
        for (Parameter parameter : parameters(sql, syntax)) {
            int start = parameter.span().start();
            int end = parameter.span().end();
            bound.append(sql, copied, start)
                    .append(text.isNamePart(start - 1) || text.at(start - 1) == '&' ? " " : "")
                    .append(sqlForName.apply(parameter.name()))
                    .append(text.at(end) == '\'' || text.at(end) == '.' ? " " : "");
            copied = end;
        }
        return bound.append(sql, copied, sql.length()).toString();
    }

    /**
     * Reads a rule's expression as a query that selects it, with a null for each parameter.
     *
     * @throws ToolException if it cannot be read
     */
    public static Query selecting(String expression, Syntax syntax) {
        return QueryReader.read("SELECT (" + bind(expression, syntax, name -> "NULL") + "\n)", syntax);
    }

    /** Tells whether a rule's expression has a subquery in any form, or cannot be read. */
    public static boolean hasSubquery(String expression, Syntax syntax) {
        try {
            Query query = selecting(expression, syntax);
            return query.blocks().size() > 1 || !query.tables().isEmpty();
        } catch (ToolException unreadable) {
            return true;
        }
    }

    /**
     * Returns an expression ready to stand between parentheses, which nothing in it can close, comment out or turn
     * into a query of its own. Whether it is a valid expression is left to the engine.
     *
     * @throws ToolException if the text is empty, unbalanced, or more than one expression
     */
    public static String expression(String sql, Syntax syntax) {
        SqlText text = new SqlText(sql, syntax);
        List<Token> list = Lexer.tokens(sql, syntax);
        if (list.isEmpty()) {
            throw new ToolException(ErrorCode.INVALID_ARGUMENT, "The expression is empty. Write one, such as id = 1.");
        }
        for (Token token : list) {
            if (token.is(";")) {
                throw text.refusal(
                        ErrorCode.NOT_READ_ONLY, token.start(), "An expression holds no semicolon. Remove it.");
            }
        }
        Tokens tokens = new Tokens(text, list);
        Keywords keywords = new Keywords(tokens);
        for (int at = 0; at < tokens.size(); at = tokens.after(at)) {
            if (tokens.is(at, ",")
                    || keywords.beginsClause(at)
                    || keywords.isSetOperator(at)
                    || (at == 0 && keywords.beginsQuery(at))) {
                throw tokens.unsupported(
                        at,
                        "One expression should stand here, and " + tokens.quoted(at)
                                + " is no part of one. Remove it, or put a subquery in parentheses.");
            }
        }
        Statements.refuseEffects(tokens);
        return sendable(text, list);
    }

    /**
     * Returns text up to its last token, with the semicolons of its comments and any unusual spaces made plain spaces.
     * Drivers split statements by their own idea of quotes and comments; this leaves them nothing to split at.
     */
    static String sendable(SqlText text, List<Token> tokens) {
        char[] sendable = new char[tokens.get(tokens.size() - 1).end()];
        text.sql().getChars(0, sendable.length, sendable, 0);
        int gap = 0;
        for (Token token : tokens) {
            for (int at = gap; at < token.start(); at++) {
                if (sendable[at] == ';' || (sendable[at] >= 0x80 && text.isBlank(at))) {
                    sendable[at] = ' ';
                }
            }
            gap = token.end();
        }
        return new String(sendable);
    }
}
