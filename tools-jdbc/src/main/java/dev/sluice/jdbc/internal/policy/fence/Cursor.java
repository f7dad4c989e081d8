package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A place in a run of tokens whose brackets are balanced. */
final class Cursor {
    private static final Token END = new Token(Token.Kind.NONE, "", "", "", -1);

    private final List<Token> tokens;
    private int at;

    Cursor(List<Token> tokens) {
        this.tokens = tokens;
    }

    boolean atEnd() {
        return at >= tokens.size();
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return at + ahead < tokens.size() ? tokens.get(at + ahead) : END;
    }

    Token next() {
        Token token = peek();
        at++;
        return token;
    }

    /** Moves past these keywords or symbols if they all come next. */
    boolean take(String... keys) {
        for (int i = 0; i < keys.length; i++) {
            if (!peek(i).is(keys[i])) {
                return false;
            }
        }
        at += keys.length;
        return true;
    }

    boolean takeAny(Set<String> keys) {
        return keys.contains(peek().key()) && take(peek().key());
    }

    /** Moves past the parentheses that come next, and returns what they hold. */
    List<Token> group() {
        int first = at + 1;
        int depth = 0;
        do {
            Token token = next();
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        } while (depth > 0 && !atEnd());
        return tokens.subList(first, Math.max(first, at - 1));
    }

    /** Moves past every token that begins before an offset in the text. */
    void skipTo(int offset) {
        while (!atEnd() && peek().start() < offset) {
            at++;
        }
    }

    /** Moves past a name and its dotted parts, and returns it. */
    Name name() {
        List<Token> parts = new ArrayList<>(List.of(next()));
        while (peek().is(".") && peek(1).isName()) {
            at++;
            parts.add(next());
        }
        return new Name(parts);
    }
}
