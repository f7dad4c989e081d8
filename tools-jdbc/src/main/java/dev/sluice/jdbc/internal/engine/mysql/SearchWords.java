package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.relation.Field;
import java.util.List;

/**
 * The full-text searches whose answer for one row does not depend on the others. What a group of terms finds, or a term
 * with a weight, does. In boolean mode a word becomes a group if InnoDB splits it, at any character that it does not
 * take for a letter. A phrase of over 128 words, or n-grams, fails.
 */
final class SearchWords {
    private static final String ASCII = "0-9A-Za-z_";
    private static final String LATIN = ASCII + "À-ÖØ-öø-ÿ";

    /** With the common letters of Latin, Greek, Cyrillic, Hebrew, Arabic, Japanese, Chinese and Korean. */
    private static final String UNICODE = LATIN
            + "\\x{100}-\\x{17F}\\x{391}-\\x{3A1}\\x{3A3}-\\x{3CE}\\x{400}-\\x{45F}\\x{5D0}-\\x{5EA}\\x{621}-\\x{63A}\\x{641}-\\x{64A}"
            + "\\x{3041}-\\x{3093}\\x{30A1}-\\x{30F6}\\x{30FC}\\x{4E00}-\\x{9FA5}\\x{AC00}-\\x{D7A3}";

    private SearchWords() {}

    /** Takes the words in their quotes. A column's type is its collation. */
    static boolean areSafe(List<Field> columns, String quoted, boolean booleanMode) {
        String letters = allIn(columns, "utf8") ? UNICODE : allIn(columns, "latin1") ? LATIN : ASCII;
        String term = "[-+]?(?:[%1$s]{1,100}+\\*?|\"[%1$s ]{1,100}+\")".formatted(letters);
        return quoted.matches("' *+(?:" + term + "(?: ++|(?=')))*+'")
                || (!booleanMode && quoted.matches("(?U)[-\\w ',.?]++"));
    }

    private static boolean allIn(List<Field> columns, String characterSet) {
        return columns.stream().allMatch(column -> column.type().startsWith(characterSet));
    }
}
