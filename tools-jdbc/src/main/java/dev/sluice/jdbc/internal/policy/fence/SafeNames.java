package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.sql.CommonTable;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Judges the names in a statement's early expressions by spelling alone, whatever their scope. A name is safe if some
 * safe column or label has it and nothing else does, which also rules out whole rows and words that are operators.
 */
final class SafeNames {
    private final Set<String> stored = new HashSet<>();
    private final Set<String> labels = new HashSet<>();
    private final Set<String> unsafe = new HashSet<>();
    private final Set<String> tables = new HashSet<>();
    private final Set<String> used = new HashSet<>();
    private final boolean allColumnsAreSafe;

    SafeNames(Sources sources) {
        for (Source source : sources.all()) {
            for (ShownColumn column : source.columns()) {
                (column.family().isSafe() ? stored : unsafe).add(fold(column.name()));
            }
            tables.add(fold(source.name().value()));
        }
        allColumnsAreSafe = unsafe.isEmpty();
        Query query = sources.query();
        for (CommonTable table : query.commonTables()) {
            int afterName = table.name().end();
            int beforeBody = table.body().start();
            query.tokens(new Span(afterName, beforeBody)).forEach(token -> label(token, true));
        }
    }

    boolean allColumnsAreSafe() {
        return allColumnsAreSafe;
    }

    boolean isColumn(Token name) {
        String folded = fold(name.value());
        return stored.contains(folded) || labels.contains(folded) || unsafe.contains(folded);
    }

    boolean areStored(List<Name> names) {
        return names.stream()
                .map(name -> fold(name.simple()))
                .allMatch(name -> stored.contains(name) && !unsafe.contains(name));
    }

    void label(Token label, boolean safe) {
        (safe ? labels : unsafe).add(fold(label.value()));
    }

    void use(List<Name> names) {
        names.forEach(name -> used.add(fold(name.simple())));
    }

    boolean allUsedAreSafe() {
        return used.stream()
                .allMatch(name -> !unsafe.contains(name)
                        && (stored.contains(name) || (labels.contains(name) && !tables.contains(name))));
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
