package dev.sluice.jdbc.internal.policy.reply;

import dev.sluice.jdbc.internal.policy.fence.Source;
import dev.sluice.jdbc.internal.policy.fence.Sources;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The words that a caller may be told again, because they stand in its own query or name what it sees there. */
final class OwnWords {
    private final String sql;
    private final Set<String> names = new HashSet<>();

    OwnWords(Sources sources) {
        sql = fold(sources.query().sql());
        sources.query().tokens().forEach(token -> names.add(fold(token.value())));
        for (Source source : sources.all()) {
            names.add(fold(source.exposure().name().schema()));
            names.add(fold(source.exposure().name().name()));
            source.columns().forEach(column -> names.add(fold(column.name())));
        }
    }

    /** Tells whether a text is a piece of the query, one such name, or several with dots between them. */
    boolean include(String text) {
        String folded = fold(text);
        return sql.contains(folded)
                || names.contains(folded)
                || Stream.of(folded.split("\\.", -1)).allMatch(names::contains);
    }

    private static String fold(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
