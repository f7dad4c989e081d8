package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Sorts one table's columns into shown, masked and hidden. What is computed from the last two is hidden as well. */
final class ColumnRuling {
    private final List<Field> fields;
    private final Set<String> hidden = new HashSet<>();
    private final Map<String, Mask> masks = new HashMap<>();

    ColumnRuling(List<Field> fields, Predicate<String> isHidden, List<Rule> maskRules) {
        this.fields = fields;
        for (Field field : fields) {
            if (isHidden.test(field.name()) || field.family() == Comparability.CATALOG || tellsPartition(field)) {
                hidden.add(field.name());
            }
            maskRules.stream()
                    .filter(rule -> rule.matchesColumn(field.name()))
                    .flatMap(rule -> rule.mask().stream())
                    .reduce((first, second) -> first.equals(second) ? first : Mask.REDACT)
                    .ifPresent(mask -> masks.put(field.name(), mask));
        }
        hideWhatIsComputedFromThem();
    }

    private static boolean tellsPartition(Field field) {
        return Mentions.in(field.computedFrom(), "tableoid");
    }

    private void hideWhatIsComputedFromThem() {
        Deque<String> kept = new ArrayDeque<>(hidden);
        kept.addAll(masks.keySet());
        while (!kept.isEmpty()) {
            String source = kept.remove();
            for (Field field : fields) {
                if (Mentions.in(field.computedFrom(), source) && hidden.add(field.name())) {
                    kept.add(field.name());
                }
            }
        }
    }

    List<ShownColumn> shown() {
        return fields.stream()
                .filter(field -> !hidden.contains(field.name()))
                .map(field -> new ShownColumn(field, Optional.ofNullable(masks.get(field.name()))))
                .toList();
    }

    List<ShownColumn> key() {
        List<ShownColumn> key = shown().stream().filter(ShownColumn::isKey).toList();
        return key.size() == fields.stream().filter(Field::key).count() ? key : List.of();
    }

    Set<String> hidden() {
        return Set.copyOf(hidden);
    }
}
