package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.Set;

/** The server's own keywords, which tell syntax such as {@code coalesce(...)} from a function that is missing. */
final class PostgresKeywords {
    private volatile Set<String> words = Set.of();

    boolean has(String word, Lookup lookup) throws SQLException {
        if (words.isEmpty()) {
            words = Words.setOf(lookup.rows("SELECT pg_catalog.string_agg(word, ' ') FROM pg_catalog.pg_get_keywords()")
                    .get(0)
                    .get(0));
        }
        return words.contains(word);
    }
}
