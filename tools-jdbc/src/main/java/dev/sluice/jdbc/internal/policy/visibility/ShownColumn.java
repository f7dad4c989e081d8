package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A column that exists for an account, as it is or through a mask. */
public record ShownColumn(Field field, Optional<Mask> mask) {
    public static Set<String> unmaskedNames(List<ShownColumn> columns) {
        return columns.stream()
                .filter(column -> column.mask.isEmpty())
                .map(ShownColumn::name)
                .collect(Collectors.toSet());
    }

    public String name() {
        return field.name();
    }

    /** Returns how the value that the account sees compares. An operator's expression might fail on any row. */
    public Comparability family() {
        if (mask.isEmpty()) {
            return field.family();
        }
        return mask.get().expression().isEmpty() && field.family().isSafe()
                ? Comparability.TEXT
                : Comparability.UNKNOWN;
    }

    /** Tells whether the account sees a part of the primary key here. */
    public boolean isKey() {
        return field.key() && mask.isEmpty();
    }
}
