package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.guard.Refusals;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps the result of {@code pg_typeof} from lending its type to a literal, which would then look any name up in the
 * catalog, as in {@code pg_typeof(1) IN ('hidden', 'int')}. It must become text, or go straight to the caller.
 */
final class TypeOfCalls {
    static final String NAME = "pg_typeof";

    private TypeOfCalls() {}

    static void check(Query query) {
        List<Token> tokens = query.tokens();
        if (tokens.stream().noneMatch(TypeOfCalls::isTypeOf)) {
            return;
        }
        Map<Integer, Span> finalItems = finalItems(query);
        Deque<Integer> open = new ArrayDeque<>();
        for (int at = 0; at < tokens.size(); at++) {
            if (tokens.get(at).is("(")) {
                open.push(at);
            } else if (tokens.get(at).is(")")) {
                int name = open.pop() - 1;
                if (name > 0 && isTypeOf(tokens.get(name)) && !isCastToText(tokens, at + 1)) {
                    Token first = tokens.get(tokens.get(name - 1).is(".") ? name - 2 : name);
                    Span item = finalItems.get(first.start());
                    refuseUnless(item != null
                            && isLabel(query.tokens(new Span(tokens.get(at).end(), item.end()))));
                }
            } else if (isTypeOf(tokens.get(at)) && tokens.get(at - 1).is(".")) {
                // Without parentheses it is a call on what stands before the dot.
                refuseUnless(isCastToText(tokens, at + 1)
                        || (at + 1 < tokens.size() && tokens.get(at + 1).is("(")));
            }
        }
    }

    private static boolean isTypeOf(Token token) {
        return token.isName() && token.value().equals(NAME);
    }

    private static boolean isCastToText(List<Token> tokens, int at) {
        return at + 1 < tokens.size()
                && tokens.get(at).is("::")
                && (tokens.get(at + 1).is("TEXT") || tokens.get(at + 1).is("VARCHAR"));
    }

    private static boolean isLabel(List<Token> rest) {
        return rest.size() <= 1 || (rest.size() == 2 && rest.get(0).is("AS"));
    }

    /** Returns the items that go straight to the caller, with no set operation on them, by where they begin. */
    private static Map<Integer, Span> finalItems(Query query) {
        Map<Integer, Span> items = new HashMap<>();
        for (SelectBlock block : query.blocks()) {
            if (block.span().end() == query.sql().length()
                    && !hasSetOperator(query.tokens(new Span(0, block.span().start())))) {
                block.select().forEach(item -> items.put(item.start(), item));
            }
        }
        return items;
    }

    private static boolean hasSetOperator(List<Token> tokens) {
        int depth = 0;
        for (Token token : tokens) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && (token.is("UNION") || token.is("INTERSECT") || token.is("EXCEPT"))) {
                return true;
            }
        }
        return false;
    }

    private static void refuseUnless(boolean harmless) {
        if (!harmless) {
            throw Refusals.describesSystem(NAME);
        }
    }
}
