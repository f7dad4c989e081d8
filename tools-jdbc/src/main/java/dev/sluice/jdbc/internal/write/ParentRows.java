package dev.sluice.jdbc.internal.write;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.jdbc.internal.session.Rows;
import dev.sluice.jdbc.internal.value.Spelled;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a write that would make a foreign key point at a row which the account cannot see. A hidden row and a missing
 * one get the same answer. It looks before the write, which could itself bring the row into view.
 */
final class ParentRows {
    private final AccountView view;
    private final WriteTarget target;
    private final TargetColumns columns;

    /** A foreign key, and the values that some row would give it. */
    record Reference(ForeignKey key, List<Object> values) {}

    ParentRows(WriteTarget target, TargetColumns columns) {
        this.view = target.view();
        this.target = target;
        this.columns = columns;
    }

    /** Returns the foreign keys of which the caller sets a part. A default or a fill is the operator's choice. */
    List<ForeignKey> keysSetBy(Map<String, @Nullable Object> values) throws SQLException {
        return Stream.concat(
                        target.real().foreignKeys().stream(),
                        view.keysThatShowRows(target.real().name()).stream())
                .distinct()
                .filter(key -> isComputed(key) || key.columns().stream().anyMatch(column -> isGiven(column, values)))
                .toList();
    }

    /** A caller may set a generated column through others, and only the stored row tells to what. */
    private boolean isComputed(ForeignKey key) {
        return !Collections.disjoint(key.columns(), target.generatedColumns());
    }

    /** Returns where the keys that have a generated column point now, in some stored rows of a restricted account's. */
    Set<Reference> computedIn(List<List<Object>> rowKeys) throws SQLException {
        List<ForeignKey> keys = target.restricted() ? keysSetBy(Map.of()) : List.of();
        Set<Reference> references = new LinkedHashSet<>();
        for (Map<String, @Nullable Object> row : stored(keys, rowKeys)) {
            references.addAll(of(keys, row));
        }
        return references;
    }

    private List<Map<String, @Nullable Object>> stored(List<ForeignKey> keys, List<List<Object>> rowKeys)
            throws SQLException {
        Set<String> read = keys.stream().flatMap(key -> key.columns().stream()).collect(toSet());
        return read.isEmpty() ? List.of() : new StoredRows(target).read(read, rowKeys);
    }

    private boolean isGiven(String column, Map<String, @Nullable Object> values) {
        return values.get(column) != null && !columns.filled().contains(column);
    }

    /** Returns where these keys of a row point, leaving out those with a null or absent part and those to itself. */
    Set<Reference> of(List<ForeignKey> keys, Map<String, @Nullable Object> row) {
        Set<Reference> references = new LinkedHashSet<>();
        for (ForeignKey key : keys) {
            Optional<List<Object>> values = columns.tuple(key.columns(), row);
            boolean toItself = key.target().equals(target.real().name())
                    && key.targetColumns().size() == key.columns().size()
                    && IntStream.range(0, key.columns().size())
                            .allMatch(part -> Spelled.same(
                                    row.get(key.columns().get(part)),
                                    row.get(key.targetColumns().get(part))));
            if (values.isPresent() && !toItself) {
                references.add(new Reference(key, values.get()));
            }
        }
        return references;
    }

    /** Returns the references that an update would give its rows, leaving out those that they have already. */
    Set<Reference> ofUpdate(Map<String, @Nullable Object> assignment, List<List<Object>> rowKeys) throws SQLException {
        List<ForeignKey> keys = keysSetBy(assignment);
        Set<Reference> references = new LinkedHashSet<>();
        for (Map<String, @Nullable Object> before : stored(keys, rowKeys)) {
            Map<String, @Nullable Object> after = new HashMap<>(before);
            after.putAll(assignment);
            List<ForeignKey> moved = keys.stream()
                    .filter(key -> key.columns().stream()
                            .anyMatch(column -> !Spelled.same(before.get(column), after.get(column))))
                    .toList();
            references.addAll(of(moved, after));
        }
        return references;
    }

    /**
     * Returns those whose check reads no hidden or masked column. Only they may be checked before the change is
     * approved, since a proposal costs nothing and could try one guess after another.
     */
    Set<Reference> withoutSecrets(Set<Reference> references) throws SQLException {
        Set<Reference> plain = new LinkedHashSet<>();
        for (Reference reference : references) {
            ForeignKey key = reference.key();
            if (key.columns().stream().allMatch(target::showsPlainly)
                    && (view.describe(key.target()).isEmpty()
                            || (target.seen().foreignKeys().contains(key)
                                    && Collections.disjoint(view.maskedColumns(key.target()), key.targetColumns())))) {
                plain.add(reference);
            }
        }
        return plain;
    }

    /** @throws ToolException {@code forbidden} if one leads into a hidden table, or to no row that a filter shows */
    void requireVisible(Collection<Reference> references) throws SQLException {
        if (!target.restricted()) {
            return;
        }
        for (Reference reference : references) {
            ForeignKey key = reference.key();
            if (view.describe(key.target()).isEmpty() ? !isHeldByOwnFilter(key) : isFilteredOut(reference)) {
                List<String> named = key.columns().stream()
                        .filter(target.visibleColumns()::contains)
                        .toList();
                if (named.isEmpty()) {
                    throw target.refusal("a key must point to a row that this account can see, and would not");
                }
                throw target.refusal(named.stream().map(Texts::quote).collect(joining(", "))
                                + " must point to a row that this account can see, and would not")
                        .with("column", named.get(0));
            }
        }
    }

    private boolean isFilteredOut(Reference reference) throws SQLException {
        Optional<String> shown = view.filteredRows(reference.key().target());
        String condition = target.sql().among(reference.key().targetColumns(), List.of(reference.values()));
        boolean mayFail = view.mayFailOnARow(reference.key().target());
        try {
            return shown.isPresent()
                    && target.session().select(shown.get() + " AND " + condition, Integer.MAX_VALUE, Rows::skipAll)
                            == 0;
        } catch (SQLException failure) {
            // A row on which the filter fails must answer as a missing one does.
            if (mayFail) {
                return true;
            }
            throw failure;
        }
    }

    /** Under {@code tenant_id = :tenant} a row must point to its tenant, even if the table of tenants is hidden. */
    private boolean isHeldByOwnFilter(ForeignKey key) throws SQLException {
        Optional<String> own = view.filteredRows(target.real().name());
        return own.isPresent() && key.columns().stream().allMatch(column -> SqlMentions.has(own.get(), column));
    }
}
