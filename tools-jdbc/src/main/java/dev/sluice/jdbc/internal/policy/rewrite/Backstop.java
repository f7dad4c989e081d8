package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Trait;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes a table that the reader missed harmless. It works from the tokens alone, and trusts no grammar: wherever the
 * name of a protected table is still left in the text, it can no longer mean that table.
 *
 * <p>A bare name is shadowed by an empty CTE. One after its schema is changed to a name that nothing has, so
 * that the engine answers as it does for any missing table.
 */
final class Backstop {
    private final Query query;
    private final Visibility visibility;
    private final Directory directory;
    private final Splice splice;

    Backstop(ResolvedQuery resolved, Visibility visibility, Splice splice) {
        this.query = resolved.query();
        this.visibility = visibility;
        this.directory = visibility.directory();
        this.splice = splice;
    }

    void raise(LeadingCtes ctes, FreshNames names) throws SQLException {
        List<Token> tokens = query.tokens();
        Set<String> words = new HashSet<>();
        Map<List<String>, List<Token>> qualified = new LinkedHashMap<>();
        Set<Token> columns = qualifiedColumns();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (query.syntax().mayName(token) && !splice.touches(token.span()) && !isDot(i + 1)) {
                words.add(token.value());
                if (i > 1 && isDot(i - 1) && !columns.contains(token) && !isField(i)) {
                    qualified
                            .computeIfAbsent(
                                    List.of(tokens.get(i - 2).value(), token.value()), key -> new ArrayList<>())
                            .add(token);
                }
            }
        }
        List<String> exposed = protectedOnPath(words);
        // A shadow that overfilled the list would tell, by the error, that a word names something hidden.
        if (query.syntax().has(Trait.TABLES_BEFORE_CTES) || !ctes.hasRoomFor(exposed.size(), query)) {
            rename(exposed, names);
        } else {
            exposed.forEach(name -> ctes.shadow(query.syntax().quoteName(name)));
        }
        for (Map.Entry<List<String>, List<Token>> name : qualified.entrySet()) {
            if (!protectedAmong(meantBy(name.getKey())).isEmpty()) {
                name.getValue().forEach(token -> splice.replace(token.span(), names.next(token.value())));
            }
        }
    }

    /**
     * Returns the last parts of the names that both the reader and {@link TablePositions} take for columns. To change
     * one would fail the query, and so tell that its qualifier is also a schema with such a table.
     */
    private Set<Token> qualifiedColumns() {
        Set<Token> placed = new HashSet<>(TablePositions.in(query.tokens()));
        return query.names().stream()
                .filter(name -> !placed.contains(name.parts().get(0)))
                .map(Name::last)
                .collect(Collectors.toSet());
    }

    /**
     * Where no CTE can shadow a table, its name is changed wherever a table could stand. Elsewhere the word is a column
     * or a label, and to change it would fail the query and so tell of the table.
     */
    private void rename(List<String> tables, FreshNames names) {
        Set<String> changed = tables.stream().map(Words::fold).collect(Collectors.toSet());
        for (Token token : TablePositions.in(query.tokens())) {
            if (token.isName()
                    && changed.contains(Words.fold(token.value()))
                    && !query.syntax().isReserved(token)
                    && !splice.touches(token.span())
                    && !query.from(token.end()).is(".")) {
                splice.replace(token.span(), names.next(token.value()));
            }
        }
    }

    private List<String> protectedOnPath(Set<String> words) throws SQLException {
        List<Relation> onPath = new ArrayList<>();
        for (String word : words) {
            for (Relation relation : directory.called(word)) {
                if (directory.isOnPath(relation)) {
                    onPath.add(relation);
                }
            }
        }
        return protectedAmong(onPath).stream()
                .map(relation -> relation.name().name())
                .distinct()
                .sorted()
                .toList();
    }

    /** The qualifier may be a schema in any case, or the last part of one. */
    private List<Relation> meantBy(List<String> parts) throws SQLException {
        List<Relation> namesakes = directory.called(parts.get(1));
        if (namesakes.isEmpty()) {
            return namesakes;
        }
        List<Relation> meant = new ArrayList<>(directory.candidates(parts));
        String given = Words.fold(parts.get(0));
        String lastPart = "." + given;
        for (Relation relation : namesakes) {
            String schema = Words.fold(relation.name().schema());
            if (schema.equals(given) || schema.endsWith(lastPart)) {
                meant.add(relation);
            }
        }
        return meant;
    }

    private List<Relation> protectedAmong(List<Relation> relations) throws SQLException {
        visibility.trace(relations);
        visibility.loadColumnRules(relations);
        List<Relation> found = new ArrayList<>();
        for (Relation relation : relations) {
            if (!visibility.leavesOpen(relation)) {
                found.add(relation);
            }
        }
        return found;
    }

    /** Tells whether a word ends a path into a value, as in {@code (address).town.name}. */
    private boolean isField(int index) {
        int start = index;
        while (start > 1 && isDot(start - 1) && query.tokens().get(start - 2).isName()) {
            start -= 2;
        }
        return start > 1
                && isDot(start - 1)
                && query.tokens().get(start - 2).key().matches("[)\\]}]");
    }

    private boolean isDot(int index) {
        return index >= 0
                && index < query.tokens().size()
                && query.tokens().get(index).is(".");
    }
}
