package dev.sluice.jdbc.internal.tool;

import dev.sluice.internal.text.Texts;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words of a search, and how well a name or a comment answers each. */
final class SearchWords {
    private static final int MOST_WORDS = 16;
    private static final int SHORTEST_INSIDE_A_WORD = 3;
    private static final Pattern BOUNDARY = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Pattern ENDING = Pattern.compile("(?<=..)(?:ies|ie|y|es|e|(?<![su])s)$");
    private static final Set<String> FILLERS =
            Set.of("a", "an", "and", "by", "for", "in", "of", "or", "the", "to", "with");

    private final List<String> stems;

    SearchWords(String query) {
        List<String> words = words(Texts.clip(query, 1_000));
        List<String> telling =
                words.stream().filter(word -> !FILLERS.contains(word)).toList();
        this.stems = (telling.isEmpty() ? words : telling)
                .stream().map(SearchWords::stem).distinct().limit(MOST_WORDS).toList();
        if (stems.isEmpty()) {
            throw new ToolException(
                    ErrorCode.INVALID_ARGUMENT, "The query has no word. Give some, such as 'customer email'.");
        }
    }

    /** Returns what is common to the singular and the plural of each word. */
    List<String> stems() {
        return stems;
    }

    /** Scores a text for each word: 4 if it is that word alone, 3 if it has it, 1 if it has it inside another. */
    int[] score(@Nullable String text) {
        int[] scores = new int[stems.size()];
        String folded = text == null ? "" : text.toLowerCase(Locale.ROOT);
        if (text == null || stems.stream().noneMatch(folded::contains)) {
            return scores;
        }
        List<String> own = words(text).stream().map(SearchWords::stem).toList();
        for (int i = 0; i < scores.length; i++) {
            String stem = stems.get(i);
            if (own.contains(stem)) {
                scores[i] = own.size() == 1 ? 4 : 3;
            } else if (folded.contains(stem)
                    && (stem.length() >= SHORTEST_INSIDE_A_WORD || Character.isIdeographic(stem.codePointAt(0)))) {
                scores[i] = 1;
            }
        }
        return scores;
    }

    private static List<String> words(String text) {
        return BOUNDARY.splitAsStream(text)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static String stem(String word) {
        return ENDING.matcher(word).replaceFirst("");
    }
}
