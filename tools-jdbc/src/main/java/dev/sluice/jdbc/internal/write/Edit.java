package dev.sluice.jdbc.internal.write;

import dev.sluice.access.Grant;
import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableLookup;
import dev.sluice.jdbc.internal.ledger.ChangeContent;
import dev.sluice.jdbc.internal.ledger.ChangeRecord;
import dev.sluice.jdbc.internal.ledger.KeyPart;
import dev.sluice.jdbc.internal.ledger.Selection;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.jdbc.internal.source.Source;
import dev.sluice.jdbc.internal.source.WriteSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A change inside its transaction, held to the rules of this moment. Whatever it throws must end in a rollback. */
final class Edit {
    private final Source source;
    private final WriteSession session;
    private final Target target;
    private final TargetColumns columns;
    private final RealRows rows;
    private final Optional<String> filteredRows;
    private final List<Map<String, @Nullable Object>> values;
    private final @Nullable Selection selection;
    private final List<List<Object>> keys;

    Edit(Source source, WriteSession session, AccountView view, Grant grant, ChangeRecord change, ChangeContent content)
            throws SQLException {
        Optional<Table> table = view.describe(content.table());
        if (table.isEmpty()) {
            throw TableLookup.notFound(view, change.table());
        }
        this.source = source;
        this.session = session;
        this.target = Target.of(source.engine(), session, view, grant, table.get(), change.operation());
        if (change.affectedRows() > session.call().scope().limits().maxWriteRows()) {
            throw Selector.tooMany(session.call().scope().limits());
        }
        this.columns = new TargetColumns(target, session);
        this.rows = new RealRows(session, target);
        this.filteredRows = view.filteredRows(content.table());
        this.values = content.values().stream().map(columns::parameters).toList();
        this.selection = content.selection();
        this.keys = selection == null
                ? List.of()
                : selection.keys().stream()
                        .map(key -> key.stream().map(KeyPart::parameter).toList())
                        .toList();
    }

    Target target() {
        return target;
    }

    /** Locks the previewed rows, and returns whether they are all as they were. */
    boolean lockUnchangedRows() throws SQLException {
        return selection == null
                || (selection.keyColumns().equals(target.key())
                        && selection.digest().equals(rows.lock(keys).digest()));
    }

    void write() throws SQLException {
        boolean updates = target.operation() == WriteOperation.UPDATE;
        new SideEffects(target, updates ? values.get(0).keySet() : Set.of()).ruleOut(session, source);
        requireInFilter(keys);
        RowWrites writes = new RowWrites(session, target, columns);
        switch (target.operation()) {
            case INSERT -> insert(writes);
            case UPDATE -> {
                writes.update(values.get(0), keys);
                requireInFilter(keys.stream().map(this::updated).toList());
            }
            case DELETE -> writes.delete(keys);
        }
    }

    private void insert(RowWrites writes) throws SQLException {
        if (filteredRows.isPresent()) {
            requireInFilter(writes.insertReturningKeys(values));
        } else {
            writes.insert(values);
        }
    }

    /** Returns the key that a row has after the update. A part that was set to null is looked for in vain. */
    private List<Object> updated(List<Object> key) {
        return IntStream.range(0, key.size())
                .mapToObj(part -> Optional.ofNullable(
                                values.get(0).get(target.key().get(part)))
                        .orElse(key.get(part)))
                .toList();
    }

    private void requireInFilter(List<List<Object>> touched) throws SQLException {
        if (filteredRows.isPresent() && !rows.areAllAmong(filteredRows.get(), touched)) {
            throw target.refusal("a row would lie outside those that this account may see. Nothing was written");
        }
    }
}
