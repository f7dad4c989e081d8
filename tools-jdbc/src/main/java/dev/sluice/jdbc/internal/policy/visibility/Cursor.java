package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A place among a query's tokens, for a reader that gives up at the first thing that it does not know. */
final class Cursor {
    private final Query query;
    private Token next;

    /** Ends the reading. */
    static final class Unknown extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    Cursor(Query query) {
        this.query = query;
        this.next = query.from(0);
    }

    static void require(boolean isKnown) {
        if (!isKnown) {
            throw new Unknown();
        }
    }

    static <T> T known(Optional<T> value) {
        return value.orElseThrow(Unknown::new);
    }

    Token next() {
        return next;
    }

    Token second() {
        return query.from(next.end());
    }

    /** Returns the offset at which the next token begins. */
    int offset() {
        return next.start();
    }

    /** Moves to the first token that begins at an offset, or after it. */
    void moveTo(int offset) {
        next = query.from(offset);
    }

    /** Returns all that has been taken since an offset. */
    Span since(int offset) {
        return new Span(offset, query.before(next.start()).end());
    }

    boolean at(String... keys) {
        return List.of(keys).contains(next.key());
    }

    boolean accept(String... keys) {
        boolean found = at(keys);
        if (found) {
            take();
        }
        return found;
    }

    void expect(String key) {
        require(accept(key));
    }

    Token take() {
        Token taken = next;
        next = second();
        return taken;
    }

    <T> T inParentheses(Supplier<T> reader) {
        expect("(");
        T read = reader.get();
        expect(")");
        return read;
    }

    <T> List<T> commaSeparated(Supplier<T> reader) {
        List<T> read = new ArrayList<>();
        do {
            read.add(reader.get());
        } while (accept(","));
        return read;
    }
}
