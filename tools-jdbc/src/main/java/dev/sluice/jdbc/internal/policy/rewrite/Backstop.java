package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Trait;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Makes a table that the reader missed harmless. It works from the tokens alone, and trusts no grammar: wherever the
 * name of a protected table is still left in the text, it can no longer mean that table.
 *
 * <p>A bare name is shadowed by an empty WITH entry. One after its schema is changed to a name that nothing has, so
 * that the engine answers as it does for any missing table.
 */
final class Backstop {
    private final Query query;
    private final Visibility visibility;
    private final Splice splice;

    Backstop(Query query, Visibility visibility, Splice splice) {
        this.query = query;
        this.visibility = visibility;
        this.splice = splice;
    }

    void raise(Preamble preamble, FreshNames names) throws SQLException {
        List<Token> tokens = query.tokens();
        Map<String, List<Relation>> protectedByName = new HashMap<>();
        Map<String, String> shadows = new TreeMap<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (!couldName(token) || splice.touches(token.span()) || isDot(i + 1)) {
                continue;
            }
            if (!protectedByName.containsKey(token.value())) {
                protectedByName.put(token.value(), protectedAs(token.value()));
            }
            for (Relation relation : protectedByName.getOrDefault(token.value(), List.of())) {
                if (visibility.directory().isOnPath(relation)) {
                    String name = relation.name().name();
                    shadows.put(name, query.syntax().quoteName(name));
                }
                if (isDot(i - 1) && i > 1 && !splice.touches(token.span()) && couldHold(tokens.get(i - 2), relation)) {
                    splice.replace(token.span(), names.next(token.value()));
                }
            }
        }
        shadows.values().forEach(preamble::shadow);
    }

    private List<Relation> protectedAs(String name) throws SQLException {
        List<Relation> found = new ArrayList<>();
        for (Relation relation : visibility.directory().called(name)) {
            if (!visibility.leavesOpen(relation)) {
                found.add(relation);
            }
        }
        return found;
    }

    private boolean couldHold(Token qualifier, Relation relation) throws SQLException {
        String schema = relation.name().schema().toLowerCase(Locale.ROOT);
        String given = qualifier.value().toLowerCase(Locale.ROOT);
        return schema.equals(given)
                || schema.endsWith("." + given)
                || visibility
                        .directory()
                        .candidates(List.of(qualifier.value(), relation.name().name()))
                        .contains(relation);
    }

    private boolean couldName(Token token) {
        return token.isName()
                || (token.kind() == Token.Kind.STRING && query.syntax().has(Trait.STRINGS_AS_NAMES));
    }

    private boolean isDot(int index) {
        return index >= 0
                && index < query.tokens().size()
                && query.tokens().get(index).is(".");
    }
}
