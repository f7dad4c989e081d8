package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Trait;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Which columns a query could be asking for, judged by its words alone. */
final class Wanted {
    private final Set<String> words = new HashSet<>();
    private final Set<String> folded = new HashSet<>();
    private final Set<String> sortQualifiers = new HashSet<>();
    private final boolean takesWholeRows;

    Wanted(Query query) {
        boolean stringsMayName = query.syntax().has(Trait.STRINGS_AS_NAMES);
        for (Token token : query.tokens()) {
            if ((token.isName() || (stringsMayName && token.kind() == Token.Kind.STRING)) && words.add(token.value())) {
                folded.add(token.value().toLowerCase(Locale.ROOT));
            }
        }
        List<Token> sorting = query.tokens().stream()
                .dropWhile(token -> !token.is("BY") && !token.is("HAVING"))
                .toList();
        for (int i = 1; i < sorting.size(); i++) {
            if (sorting.get(i).is(".")) {
                sortQualifiers.add(sorting.get(i - 1).value().toLowerCase(Locale.ROOT));
            }
        }
        takesWholeRows = query.tokens().stream().anyMatch(token -> token.is("NATURAL"))
                || query.tables().stream().anyMatch(table -> table.place() != TableReference.Place.FROM)
                || query.blocks().stream()
                        .flatMap(block -> block.select().stream())
                        .anyMatch(item -> query.text(item).endsWith("*"));
    }

    /** Returns every word that could be the name of a table or a column. */
    Set<String> words() {
        return words;
    }

    boolean names(ShownColumn column) {
        return says(column.name());
    }

    boolean says(String word) {
        return folded.contains(word.toLowerCase(Locale.ROOT));
    }

    /** Tells whether a name could qualify a column by which rows are sorted, grouped or partitioned. */
    boolean maySortBy(String table) {
        return sortQualifiers.contains(table.toLowerCase(Locale.ROOT));
    }

    boolean takesWholeRows() {
        return takesWholeRows;
    }

    /** A column that a star skips is offered only if it is named, and can be kept out of the stars over its table. */
    List<ShownColumn> columnsOf(Exposure exposure, boolean starsCanSkip) {
        return exposure.columns().stream()
                .filter(column -> column.field().listed() || (names(column) && (starsCanSkip || !takesWholeRows)))
                .toList();
    }
}
