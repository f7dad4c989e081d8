package dev.sluice.jdbc.internal.policy.tenant;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the foreign keys by which one row could belong to another's tenant. */
final class AmbiguousKeys {
    private static final Pattern CANNOT_COLLATE = Pattern.compile("(?i).*int.*|uuid");
    private static final Pattern TYPE_MODIFIERS = Pattern.compile("(?s)\\(.*\\)|\\b(unsigned|zerofill)\\b|\\s");

    /** The groups of types whose values every engine compares with each other exactly. */
    private static final List<Pattern> ALIKE = Stream.of(
                    "u?(tiny|small|medium|big|huge)?(int(eger|\\d+)?|serial)|decimal|numeric|number",
                    "(?!.*ignorecase).*(char|text|clob).*",
                    "(var)?binary(varying)?")
            .map(Pattern::compile)
            .toList();

    private final KeyGraph graph;
    private final Set<TableName> withCollatedKeys;
    private final boolean keysPointToOneRow;

    AmbiguousKeys(KeyGraph graph, Set<TableName> withCollatedKeys, boolean keysPointToOneRow) {
        this.graph = graph;
        this.withCollatedKeys = withCollatedKeys;
        this.keysPointToOneRow = keysPointToOneRow;
    }

    /** Says why a key could match several rows, and so give its own to each of their tenants. It follows "columns that". */
    Optional<String> whyAmbiguous(ForeignKey key) {
        boolean unique = keysPointToOneRow
                || graph.find(key.target())
                        .filter(target -> target.isUnique(key.targetColumns()))
                        .isPresent();
        return unique ? whyLoose(key) : Optional.of("are not unique");
    }

    /** Says why a key could match several rows even if its target has a unique index. */
    Optional<String> whyLoose(ForeignKey key) {
        if (graph.inheritance().hasChildTables(key.target())) {
            return Optional.of("are not unique across its child tables");
        }
        Optional<ForeignKey> rival = rivalOf(key);
        if (rival.isPresent()) {
            return Optional.of("are not what it means in %s, where it leads to %s"
                    .formatted(
                            graph.nameOf(rival.get().table()),
                            graph.nameOf(rival.get().target())));
        }
        if (withCollatedKeys.contains(key.target())
                && key.targetColumns().stream()
                        .anyMatch(column -> !CANNOT_COLLATE
                                .matcher(graph.typeOf(key.target(), column))
                                .matches())) {
            return Optional.of("may be unique only under another collation than their own");
        }
        int columns = Math.min(key.columns().size(), key.targetColumns().size());
        return IntStream.range(0, columns)
                        .anyMatch(i -> comparesLoosely(
                                graph.typeOf(key.target(), key.targetColumns().get(i)),
                                graph.typeOf(key.table(), key.columns().get(i))))
                ? Optional.of("are of another type, in which two keys may be equal, or are periods")
                : Optional.empty();
    }

    /**
     * Between unlike types an engine converts, and as numbers 7 and 07 are equal, as are two long ones as floats. A source
     * of no type takes its target's. A key's period need only overlap its target's.
     */
    private static boolean comparesLoosely(String targetType, String sourceType) {
        String target = TYPE_MODIFIERS.matcher(Words.lower(targetType)).replaceAll("");
        String source = TYPE_MODIFIERS.matcher(Words.lower(sourceType)).replaceAll("");
        boolean alike = source.isEmpty()
                || source.equals(target)
                || ALIKE.stream()
                        .anyMatch(group -> group.matcher(target).matches()
                                && group.matcher(source).matches());
        return !alike || target.endsWith("range");
    }

    /** Returns another key that a partition or child has on one of a key's columns, where a value may mean another row. */
    private Optional<ForeignKey> rivalOf(ForeignKey key) {
        return graph.inheritance().keysBeneath(key.table()).stream()
                .filter(other ->
                        !Collections.disjoint(other.columns(), key.columns()) && !key.equals(other.from(key.table())))
                .findFirst();
    }
}
