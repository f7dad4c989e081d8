package dev.sluice.jdbc.internal.write;

import dev.sluice.access.Grant;
import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.jdbc.internal.policy.rule.TablePattern;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.source.Engine;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * A table on which an account may do one operation. A proposal makes one and so does its application, each from the
 * rules and the catalog of its own moment.
 *
 * @param label the table's name as the caller would give it
 * @param seen the table as the account sees it
 * @param real the table with what is hidden, none of which may reach the caller
 */
record Target(
        Engine engine,
        Grant grant,
        WriteOperation operation,
        String label,
        Table seen,
        Table real,
        Set<String> masked) {

    /** @throws ToolException {@code forbidden} if the grant or the table does not allow the operation */
    static Target of(
            Engine engine, Session session, AccountView view, Grant grant, Table seen, WriteOperation operation)
            throws SQLException {
        Table real = view.isRestricted()
                ? engine.catalog(session).describe(seen.name()).orElse(seen)
                : seen;
        String label = seen.name().relativeTo(view.defaultSchema());
        Target target = new Target(engine, grant, operation, label, seen, real, view.maskedColumns(seen.name()));
        target.requireGrant(view);
        target.requireKey();
        if (!target.dialect().hasTransactions(session, seen.name())) {
            throw target.refusal("its storage engine has no transactions");
        }
        return target;
    }

    private void requireGrant(AccountView view) throws SQLException {
        String home = view.defaultSchema();
        boolean granted = grant.writes().entrySet().stream()
                .anyMatch(write -> write.getValue().contains(operation)
                        && new TablePattern(write.getKey()).matches(seen.name(), home));
        // A pattern of * must not reach the engine's own catalog.
        if (!granted || !view.schemas().contains(seen.name().schema())) {
            throw refusal("the account has no write grant for that");
        }
        if (engine.writes().isEmpty()) {
            throw refusal("Sluice does not write to " + engine.name());
        }
    }

    /** Rows are chosen by what the account sees of them, so only a key that it sees can tell which they were. */
    private void requireKey() {
        if (seen.kind() != TableKind.TABLE) {
            throw refusal("it is a " + seen.kind().id().replace('_', ' '));
        }
        boolean choosesRows = operation != WriteOperation.INSERT;
        if ((choosesRows ? seen : real).primaryKey().isEmpty()) {
            throw refusal("it has no primary key");
        }
        if (choosesRows && key().stream().anyMatch(masked::contains)) {
            throw refusal("its primary key is masked");
        }
    }

    WriteDialect dialect() {
        return engine.writes().orElseThrow();
    }

    List<String> key() {
        return real.primaryKey();
    }

    List<String> visibleColumns() {
        return seen.columns().stream().map(TableColumn::name).toList();
    }

    List<String> generatedColumns() {
        return real.columns().stream()
                .filter(TableColumn::generated)
                .map(TableColumn::name)
                .toList();
    }

    /** Returns the error for an operation that is not permitted here. */
    ToolException refusal(String reason) {
        String action = switch (operation) {
            case INSERT -> "inserted into ";
            case UPDATE -> "updated in ";
            case DELETE -> "deleted from ";
        };
        return new ToolException(
                ErrorCode.FORBIDDEN, "Rows cannot be " + action + Texts.quote(label) + ": " + reason + ".");
    }
}
