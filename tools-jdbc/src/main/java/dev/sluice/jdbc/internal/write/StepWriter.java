package dev.sluice.jdbc.internal.write;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.sluice.access.Grant;
import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Json;
import dev.sluice.internal.text.Sha256;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.connection.Source;
import dev.sluice.jdbc.internal.connection.WriteSession;
import dev.sluice.jdbc.internal.ledger.ChangeContent;
import dev.sluice.jdbc.internal.ledger.Selection;
import dev.sluice.jdbc.internal.ledger.StepPreview;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.jdbc.internal.value.Spelled;
import dev.sluice.result.ErrorCode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One step of a change inside its transaction, held to the rules of this moment. Whatever it throws must end in a
 * rollback. It reads each row back, so that what is stored is what was previewed whatever the engine made of a value.
 */
final class StepWriter {
    private final WriteSession session;
    private final ChangeContent content;
    private final WriteTarget target;
    private final TargetColumns columns;
    private final StoredRows rows;
    private final ParentRows parents;
    private final List<Map<String, @Nullable Object>> values;
    private final SideEffects effects;
    private final List<Map<String, @Nullable Object>> writtenKeys = new ArrayList<>();
    private final Set<String> alteredByTrigger = new LinkedHashSet<>();

    StepWriter(WriteSession session, AccountView view, Grant grant, StepPreview step) throws SQLException {
        this.session = session;
        this.content = step.content();
        this.target = WriteTarget.of(session.engine(), session, view, grant, step);
        this.columns = new TargetColumns(target);
        this.rows = new StoredRows(target);
        this.parents = new ParentRows(target, columns);
        this.values = content.values().stream().map(this::accepted).toList();
        this.effects = new SideEffects(target, values);
    }

    /** Checks previewed values as if they were given anew. The grant's fills must be those that were previewed. */
    private Map<String, @Nullable Object> accepted(Map<String, @Nullable Object> previewed) {
        Map<String, @Nullable Object> given = new LinkedHashMap<>(previewed);
        given.keySet().removeAll(content.filled());
        Map<String, @Nullable Object> accepted = columns.accept(given);
        Map<String, @Nullable Object> shown = columns.previewed(accepted);
        if (!shown.keySet().equals(previewed.keySet())
                || content.filled().stream()
                        .anyMatch(name -> !columns.get(name).isSame(previewed.get(name), shown.get(name)))) {
            throw target.failure(
                    ErrorCode.CONFLICT, "the grant now fills in other values than were previewed. Propose it again");
        }
        return accepted;
    }

    WriteTarget target() {
        return target;
    }

    /** Locks the previewed rows, and returns whether they are all as they were. One that is hidden by now is not. */
    boolean lockUnchangedRows() throws SQLException {
        Selection selection = content.selection();
        if (selection == null) {
            return true;
        }
        List<String> hashed = selection.hashedColumns();
        return selection.keyColumns().equals(target.key())
                && (hashed == null || target.real().columnNames().containsAll(hashed))
                && selection.digest().equals(rows.lock(hashed, content.keys()).hash())
                && areInFilter(content.keys());
    }

    void write(Source source, List<DependentRows.Dependent> dependentTables) throws SQLException {
        Set<String> given = columns.givenIn(values);
        GuessingGuard.check(target, given);
        effects.checkAsWriter(source);
        DependentRows dependents = new DependentRows(
                target,
                dependentTables,
                values.isEmpty() ? Set.of() : values.get(0).keySet());
        RowWrites writes = new RowWrites(session, target, columns);
        switch (target.operation()) {
            case INSERT -> {
                insert(writes);
                dependents.requireNoneAdopted(values.size());
            }
            case UPDATE -> {
                Set<String> left = storedKeys(values.get(0));
                update(writes, values.get(0));
                left.removeAll(storedKeys(values.get(0)));
                dependents.requireNoneAdopted(left.size());
            }
            case DELETE -> {
                content.before().forEach(this::keepKey);
                writes.delete(content.keys());
                dependents.requireNoneAdopted(-content.affectedRows());
            }
        }
    }

    /** Returns the chosen keys that rows have now, exactly as they are stored, or none unless an assignment sets a key. */
    private Set<String> storedKeys(Map<String, @Nullable Object> assignment) throws SQLException {
        Set<String> keys = new HashSet<>();
        if (target.restricted() && !Collections.disjoint(target.key(), assignment.keySet())) {
            rows.read(target.key(), content.keys()).forEach(key -> keys.add(Sha256.hex(Json.bytes(key))));
        }
        return keys;
    }

    /** Inserts row by row, since each may leave other columns to their defaults, and point to the one before. */
    private void insert(RowWrites writes) throws SQLException {
        List<List<Object>> keys = new ArrayList<>();
        for (Map<String, @Nullable Object> row : values) {
            List<ForeignKey> foreignKeys = parents.keysSetBy(row);
            parents.requireVisible(parents.of(foreignKeys, row));
            List<ForeignKey> partlyGiven = foreignKeys.stream()
                    .filter(key -> target.restricted() && !row.keySet().containsAll(key.columns()))
                    .toList();
            Optional<List<Object>> key = writes.insert(row);
            if (key.isPresent()) {
                keys.add(key.get());
                for (Map<String, @Nullable Object> stored : readBack(row, partlyGiven, List.of(key.get()))) {
                    parents.requireVisible(parents.of(partlyGiven, stored));
                }
            } else if (!partlyGiven.isEmpty() || target.view().isRowFiltered(content.table())) {
                throw target.refusal("the database does not tell a new row's key, so the row cannot be checked against"
                        + " the account's filter. Give the whole primary key");
            }
        }
        requireInFilter(keys);
    }

    private void update(RowWrites writes, Map<String, @Nullable Object> assignment) throws SQLException {
        if (target.restricted()) {
            parents.requireVisible(parents.ofUpdate(assignment, content.keys()));
        }
        Set<ParentRows.Reference> earlier = parents.computedIn(content.keys());
        writes.update(assignment, content.keys());
        Map<String, @Nullable Object> parameters = columns.parameters(assignment);
        List<List<Object>> keys = content.keys().stream()
                .map(key -> IntStream.range(0, key.size())
                        .mapToObj(part ->
                                requireNonNullElse(parameters.get(target.key().get(part)), key.get(part)))
                        .toList())
                .toList();
        requireInFilter(keys);
        parents.requireVisible(
                parents.computedIn(keys).stream().filter(not(earlier::contains)).toList());
        readBack(assignment, List.of(), keys);
    }

    /** Returns the rows as they are now stored, with their keys and these foreign keys, having compared their values. */
    private List<Map<String, @Nullable Object>> readBack(
            Map<String, @Nullable Object> meant, List<ForeignKey> foreignKeys, List<List<Object>> keys)
            throws SQLException {
        Set<String> read = new LinkedHashSet<>(target.key());
        read.addAll(meant.keySet());
        foreignKeys.forEach(key -> read.addAll(key.columns()));
        List<Map<String, @Nullable Object>> stored = rows.read(read, keys);
        Set<String> differing = new LinkedHashSet<>(stored.size() < keys.size() ? target.key() : List.of());
        for (Map<String, @Nullable Object> row : stored) {
            keepKey(row);
            meant.keySet().stream()
                    .filter(column -> !columns.get(column).isSame(meant.get(column), row.get(column)))
                    .forEach(differing::add);
        }
        if (!differing.isEmpty() && !effects.firesTrigger()) {
            String column = differing.iterator().next();
            throw target.visibleColumns().contains(column)
                    ? columns.get(column)
                            .invalid("one that the column holds as it is. The database rounded, cut or"
                                    + " converted it, so nothing was written")
                    : target.refusal("the database would not store a row as it was given. Nothing was written");
        }
        differing.stream().filter(target::showsPlainly).forEach(alteredByTrigger::add);
        return stored;
    }

    private void keepKey(Map<String, @Nullable Object> row) {
        if (target.key().stream().allMatch(target::showsPlainly)) {
            Map<String, @Nullable Object> key = new LinkedHashMap<>();
            target.key().forEach(column -> key.put(column, spelled(row.get(column))));
            writtenKeys.add(key);
        }
    }

    /** A deleted row's key comes from its preview. Spelling that a second time would turn a fraction into a string. */
    private @Nullable Object spelled(@Nullable Object value) {
        return value == null || target.operation() == WriteOperation.DELETE ? value : Spelled.whole(value);
    }

    /** Returns the keys of the rows that were written, if the account can read them. */
    List<Map<String, @Nullable Object>> writtenKeys() {
        return writtenKeys;
    }

    /** Returns what the caller should know about what was written. */
    Optional<String> note() {
        return alteredByTrigger.stream()
                .map(Texts::quote)
                .reduce((first, next) -> first + ", " + next)
                .map(names -> "A trigger stored other values than were given in " + Texts.clip(names, 100) + ".");
    }

    private void requireInFilter(List<List<Object>> keys) throws SQLException {
        if (!areInFilter(keys)) {
            throw target.outsideFilter();
        }
    }

    private boolean areInFilter(List<List<Object>> keys) throws SQLException {
        Optional<String> filteredRows = target.view().filteredRows(content.table());
        return filteredRows.isEmpty() || rows.areAllAmong(filteredRows.get(), keys);
    }
}
