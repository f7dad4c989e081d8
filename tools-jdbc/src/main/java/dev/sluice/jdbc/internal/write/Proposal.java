package dev.sluice.jdbc.internal.write;

import dev.sluice.access.Grant;
import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.change.ChangeStatus;
import dev.sluice.jdbc.internal.database.Database;
import dev.sluice.jdbc.internal.database.Reading;
import dev.sluice.jdbc.internal.ledger.ChangeContent;
import dev.sluice.jdbc.internal.ledger.ChangeRecord;
import dev.sluice.jdbc.internal.ledger.Ledger;
import dev.sluice.jdbc.internal.ledger.Selection;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.source.Engine;
import dev.sluice.result.Column;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.tool.Call;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A change that is worked out in a read-only transaction, and not yet kept. */
record Proposal(ChangeRecord change, ChangeContent content, Target target) {
    static Proposal of(Database database, Call call, WriteOperation operation) {
        List<Map<String, @Nullable Object>> given = given(call, operation);
        Engine engine = database.source().engine();
        Grant grant = call.scope().grant(database.name()).orElseThrow();
        // The preview and the hash that guards it must be of one moment.
        return database.readSnapshot(call, reading -> {
            Target target = Target.of(
                    engine,
                    reading.session(),
                    reading.view(),
                    grant,
                    reading.table(call.arguments().string("table")),
                    operation);
            ChangeContent content = content(reading, target, given);
            return new Proposal(record(database, call, target, content), content, target);
        });
    }

    private static List<Map<String, @Nullable Object>> given(Call call, WriteOperation operation) {
        List<Map<String, @Nullable Object>> given = switch (operation) {
            case INSERT -> call.arguments().maps("rows");
            case UPDATE -> List.of(call.arguments().map("set"));
            case DELETE -> List.of();
        };
        if (operation == WriteOperation.INSERT && given.isEmpty()) {
            throw new ToolException(ErrorCode.INVALID_ARGUMENT, "The argument 'rows' is empty. Give at least one row.");
        }
        if (operation == WriteOperation.UPDATE && given.get(0).isEmpty()) {
            throw new ToolException(ErrorCode.INVALID_ARGUMENT, "The argument 'set' is empty. Give a column's value.");
        }
        if (given.size() > call.scope().limits().maxWriteRows()) {
            throw Selector.tooMany(call.scope().limits());
        }
        return given;
    }

    private static ChangeContent content(Reading reading, Target target, List<Map<String, @Nullable Object>> given)
            throws SQLException {
        Session session = reading.session();
        TargetColumns columns = new TargetColumns(target, session);
        List<Map<String, @Nullable Object>> values =
                given.stream().map(columns::named).toList();
        new SideEffects(target, values.isEmpty() ? Set.of() : values.get(0).keySet()).refuseSeen(session);
        if (target.operation() == WriteOperation.INSERT) {
            List<Column> labels = reading.select(
                    new Statements(target).selectNothing(target.visibleColumns()), 1, (reported, rows) -> {
                        rows.skipAll();
                        return reported;
                    });
            return new ChangeContent(target.seen().name(), labels, target.masked(), Set.of(), values, null);
        }
        Selector selector = new Selector(reading, target, columns);
        Selection selection = selector.select(session.call().arguments().string("where"));
        return new ChangeContent(
                target.seen().name(), selector.labels(), target.masked(), computed(session, target), values, selection);
    }

    private static Set<String> computed(Session session, Target target) throws SQLException {
        Set<String> computed = new HashSet<>(target.generatedColumns());
        computed.addAll(target.dialect().selfUpdating(session, target.real().name()));
        computed.retainAll(target.visibleColumns());
        return computed;
    }

    private static ChangeRecord record(Database database, Call call, Target target, ChangeContent content) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        return new ChangeRecord(
                Ledger.newId(),
                Origins.of(database),
                call.scope().account().name(),
                target.operation(),
                target.label(),
                content.selection() == null
                        ? content.values().size()
                        : content.before().size(),
                now,
                now.plus(call.scope().limits().changeTtl()),
                target.grant().needsApproval() ? ChangeStatus.AWAITING_APPROVAL : ChangeStatus.READY,
                null);
    }
}
