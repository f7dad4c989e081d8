package dev.sluice.jdbc.internal.engine.files;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.relation.AttributeUses;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.Optional;
import java.util.Set;

/**
 * Finds a name in a rule that a file gives to two columns, or may have meant for another, so that the rule could read
 * the wrong one.
 */
final class AmbiguousNames {
    private AmbiguousNames() {}

    static Optional<String> in(AttributeUses rule) {
        Set<String> named = rule.tokens().stream()
                .filter(Token::isName)
                .map(token -> Words.fold(token.value()))
                .collect(toSet());
        for (Field column : rule.columns()) {
            String label =
                    requireNonNullElse(column.computedFrom(), column.name()).strip();
            if (!label.equals(column.name()) && named.contains(Words.fold(label))) {
                return Optional.of("reads " + Texts.quote(label) + ", some of whose values may lie in "
                        + Texts.quote(column.name()) + ". Give the column one spelling in every record and part");
            }
            if (column.name().equals(CsvFile.ROW_NAME)
                    && rule.columns().stream()
                            .anyMatch(next -> column.inferred().otherNames().contains(next.name()))) {
                return Optional.of(
                        "reads a file whose rows have one more value than its header has names. Name that column too");
            }
        }
        return Optional.empty();
    }
}
