package dev.sluice.jdbc.internal.write;

import dev.sluice.access.Account;
import dev.sluice.access.Grant;
import dev.sluice.access.Mask;
import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.engine.Engine;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableLookup;
import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.ledger.StepPreview;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.jdbc.internal.policy.rule.TablePattern;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A table on which an account may do one operation, within one transaction. A proposal makes one, and applying it makes
 * another, each from the rules and the catalog of its own moment.
 *
 * @param session for Sluice's own SQL, which no policy binds
 * @param defaultSchema the schema of a table that a grant or a caller names without one
 * @param seen the table as the account sees it
 * @param real the table with what is hidden, none of which may reach the caller
 * @param masks those of its visible columns
 */
record WriteTarget(
        Engine engine,
        Session session,
        AccountView view,
        Grant grant,
        WriteOperation operation,
        String defaultSchema,
        Table seen,
        Table real,
        Map<String, Mask> masks) {

    /** @throws ToolException {@code forbidden} if the grant or the table does not allow the operation */
    static WriteTarget of(
            Engine engine, Session session, AccountView view, Grant grant, Table seen, WriteOperation operation)
            throws SQLException {
        Optional<Table> whole = view.isRestricted() ? engine.catalog(session).describe(seen.name()) : Optional.of(seen);
        if (whole.isEmpty()) {
            throw TableLookup.notFound(view, seen.name().name());
        }
        WriteTarget target = new WriteTarget(
                engine,
                session,
                view,
                grant,
                operation,
                view.defaultSchema(),
                seen,
                whole.get(),
                view.masks(seen.name()));
        // A pattern of * must not reach the engine's own catalog.
        if (target.permissions().findAny().isEmpty()
                || !view.schemas().contains(seen.name().schema())) {
            throw target.refusal("the account has no write grant for that");
        } else if (engine.writes().isEmpty()) {
            throw target.refusal("Sluice does not write to " + engine.name());
        }
        target.requireKey();
        target.requireOwnRows();
        if (!target.dialect().hasTransactions(session, seen.name())) {
            throw target.refusal("its storage engine has no transactions");
        }
        return target;
    }

    /** Returns the target of a stored step, as the account sees it now. */
    static WriteTarget of(Engine engine, Session session, AccountView view, Grant grant, StepPreview step)
            throws SQLException {
        Optional<Table> table = view.describe(step.content().table());
        if (table.isEmpty()) {
            throw TableLookup.notFound(view, step.table());
        }
        return of(engine, session, view, grant, table.get(), step.operation());
    }

    /** An update or a delete finds its rows by a read of the account's, so the account must see their key plainly. */
    private void requireKey() {
        if (seen.kind() != TableKind.TABLE) {
            throw refusal("it is a " + seen.kind().id().replace('_', ' '));
        }
        boolean choosesRows = operation != WriteOperation.INSERT;
        if ((choosesRows ? seen : real).primaryKey().isEmpty()) {
            throw refusal("it has no primary key");
        }
        if (choosesRows && key().stream().anyMatch(masks::containsKey)) {
            throw refusal("its primary key is masked");
        }
    }

    /**
     * Every check of a write goes by one table's name, columns and key. Across inheritance a row has several names, and
     * a key may repeat. A partition's rows are written through its parent.
     */
    private void requireOwnRows() throws SQLException {
        Relations relations = engine.policy().relations(session);
        if (restricted() && relations.withChildTables().contains(real.name())) {
            throw refusal("other tables inherit from it, and the account is under a policy");
        } else if (restricted() && relations.parents().containsKey(real.name())) {
            throw refusal("it is a partition or inherits from another table, and the account is under a policy");
        }
    }

    /** Returns those of the grant's permissions that are for this table and operation. */
    Stream<Grant.Write> permissions() {
        return grant.permissions().stream().filter(write -> write.operation() == operation && isNamedBy(write.table()));
    }

    boolean grantsColumn(String column) {
        return permissions().anyMatch(write -> write.columns().isEmpty()) || grantsColumnByName(column);
    }

    boolean grantsColumnByName(String column) {
        return permissions().flatMap(write -> write.columns().stream()).anyMatch(named -> means(named, column));
    }

    /**
     * Returns the values that the grant sets for the account, by column.
     *
     * @throws ToolException {@code policy_error} if it names this table and none of its columns, or a missing attribute
     */
    Map<String, Object> fills() {
        Account account = session.call().scope().account();
        Map<String, Object> values = new LinkedHashMap<>();
        for (Grant.Fill fill : grant.fills()) {
            if (fill.operations().contains(operation) && isNamedBy(fill.table())) {
                Optional<String> column = real.columnNames().stream()
                        .filter(name -> means(fill.column(), name))
                        .findFirst();
                if (column.isPresent()) {
                    values.putIfAbsent(
                            column.get(),
                            fill.valueFor(account)
                                    .orElseThrow(() -> brokenGrant("the account " + Texts.quote(account.name())
                                            + " lacks the attribute that fills " + Texts.quote(fill.column()))));
                } else if (!fill.table().contains("*")) {
                    throw brokenGrant("its fill names no column " + Texts.quote(fill.column()));
                }
            }
        }
        return values;
    }

    /** A name in a grant means the column that is spelled exactly so, or else any that differs only in case. */
    boolean means(String inGrant, String inTable) {
        return inGrant.equals(inTable)
                || (inGrant.equalsIgnoreCase(inTable) && !real.columnNames().contains(inGrant));
    }

    private boolean isNamedBy(String pattern) {
        return new TablePattern(pattern).matches(seen.name(), defaultSchema);
    }

    /** Tells whether a policy keeps anything on this connection from the account. */
    boolean restricted() {
        return view.isRestricted();
    }

    /** Tells whether the grant allows any side effect at all. */
    boolean allowsSomeSideEffects() {
        return grant.allowsSideEffects() || !grant.namedSideEffects().isEmpty();
    }

    WriteDialect dialect() {
        return engine.writes().orElseThrow();
    }

    WriteSql sql() {
        return new WriteSql(engine, real.name(), key());
    }

    /** Returns the table's name as the caller would give it. */
    String label() {
        return seen.name().relativeTo(defaultSchema);
    }

    List<String> key() {
        return real.primaryKey();
    }

    List<String> visibleColumns() {
        return seen.columnNames();
    }

    /** Returns whether the account sees a column, and not through a mask. */
    boolean showsPlainly(String column) {
        return !masks.containsKey(column)
                && seen.columns().stream().anyMatch(each -> each.name().equals(column));
    }

    List<String> generatedColumns() {
        return real.columns().stream()
                .filter(TableColumn::generated)
                .map(TableColumn::name)
                .toList();
    }

    /** Returns the error for an operation that is not permitted here. */
    ToolException refusal(String reason) {
        return failure(ErrorCode.FORBIDDEN, reason);
    }

    ToolException outsideFilter() {
        return refusal("a row would lie outside those that this account may see. Nothing was written");
    }

    ToolException failure(ErrorCode code, String reason) {
        String action = switch (operation) {
            case INSERT -> "inserted into ";
            case UPDATE -> "updated in ";
            case DELETE -> "deleted from ";
        };
        return new ToolException(code, "Rows cannot be " + action + Texts.quote(label()) + ": " + reason + ".");
    }

    /** Returns the error for a grant that cannot be applied. The detail may name what is hidden, and is only logged. */
    ToolException brokenGrant(String detail) {
        String fault = "The write grant on " + Texts.quote(label()) + " cannot be applied";
        LoggerFactory.getLogger(WriteTarget.class).error("{}: {}", fault, detail);
        return new ToolException(
                ErrorCode.POLICY_ERROR, fault + ". Its operator must mend it.", new BrokenGrantException(detail));
    }

    /** What is wrong with a grant, for its operator. */
    static final class BrokenGrantException extends Exception {
        private static final long serialVersionUID = 1L;

        BrokenGrantException(String detail) {
            super(detail);
        }
    }
}
