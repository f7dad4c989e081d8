package dev.sluice.jdbc.internal.policy;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.engine.EngineError;
import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableLookup;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.dialect.PlanNode;
import dev.sluice.jdbc.internal.guard.StandIns;
import dev.sluice.jdbc.internal.policy.rule.Reach;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.result.Column;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The view of an account from which no rule hides anything. Only a server's other databases are out of its reach. */
final class OpenView implements AccountView {
    private final Dialect dialect;
    private final Session session;
    private final Catalog catalog;
    private final AccountGuard guard;

    OpenView(Dialect dialect, Snapshot snapshot, AccountGuard guard) throws SQLException {
        this.dialect = dialect;
        this.session = snapshot.session();
        this.catalog = snapshot.catalog();
        this.guard = guard;
    }

    @Override
    public String defaultSchema() throws SQLException {
        return catalog.defaultSchema();
    }

    @Override
    public List<String> schemas() throws SQLException {
        return reached(catalog.schemas());
    }

    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        Predicate<TableName> reach = reach();
        return catalog.tables(reached(schemas)).stream()
                .map(table -> new TableSummary(
                        table.name(),
                        table.kind(),
                        table.comment(),
                        table.references().stream().filter(reach).toList()))
                .toList();
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        return catalog.tablesNamed(name).stream().filter(reach()).toList();
    }

    @Override
    public Optional<Table> describe(TableName name) throws SQLException {
        Predicate<TableName> reach = reach();
        return reach.test(name) ? catalog.describe(name).map(table -> within(reach, table)) : Optional.empty();
    }

    @Override
    public List<Table> outline(List<String> schemas) throws SQLException {
        Predicate<TableName> reach = reach();
        return catalog.outline(reached(schemas)).stream()
                .map(table -> within(reach, table))
                .toList();
    }

    private static Table within(Predicate<TableName> reach, Table table) {
        return table.withKeys(
                table.foreignKeys().stream()
                        .filter(key -> reach.test(key.target()))
                        .toList(),
                table.referencedBy().stream()
                        .filter(key -> reach.test(key.table()))
                        .toList());
    }

    @Override
    public Map<TableName, Long> rowEstimates(List<String> schemas) throws SQLException {
        return catalog.rowEstimates(reached(schemas));
    }

    @Override
    public Map<String, Mask> masks(TableName table) {
        return Map.of();
    }

    @Override
    public boolean isRowFiltered(TableName table) {
        return false;
    }

    @Override
    public Object cacheKey() {
        return guard.rules();
    }

    @Override
    public AccountGuard guard() {
        return guard;
    }

    @Override
    public ResolvedRead resolve(Query parsed, Query guarded) {
        return new Unchanged(guarded, StandIns.prefixLength(parsed, guarded));
    }

    @Override
    public Optional<String> filteredRows(TableName table) {
        return Optional.empty();
    }

    @Override
    public boolean isRestricted() {
        return false;
    }

    private boolean isUnderRowSecurity() throws SQLException {
        return guard.rules().shapeTransactions() && dialect.policy().securesRows(session);
    }

    private List<String> reached(List<String> schemas) throws SQLException {
        return schemas.stream().filter(guard.reach()::includes).toList();
    }

    private Predicate<TableName> reach() throws SQLException {
        Reach reach = guard.reach();
        return table -> reach.includes(table) || table.schema().equals("information_schema");
    }

    private final class Unchanged implements ResolvedRead, ReadyQuery {
        private final Query query;
        private final int prefixLength;

        /** The guard may have put some characters before the caller's own. */
        Unchanged(Query query, int prefixLength) {
            this.query = query;
            this.prefixLength = prefixLength;
        }

        @Override
        public ReadyQuery rewrite(long mostRows) {
            return this;
        }

        @Override
        public String sql() {
            return query.sql();
        }

        @Override
        public List<String> tables() {
            return query.storedTables().stream()
                    .map(table -> table.name().toString())
                    .distinct()
                    .toList();
        }

        @Override
        public List<Column> columns(List<Column> reported) {
            return reported;
        }

        @Override
        public PlanNode plan(PlanNode reported) throws SQLException {
            return isUnderRowSecurity() ? reported.shape() : reported;
        }

        @Override
        public boolean showsEstimates() throws SQLException {
            return !isUnderRowSecurity();
        }

        @Override
        public boolean heedsWarnings() {
            return true;
        }

        @Override
        public ToolException failure(SQLException failure) throws SQLException {
            EngineError error = dialect.explain(failure);
            String missing = error.missingTable();
            if (missing != null) {
                return TableLookup.notFound(OpenView.this, missing);
            }
            Integer position = error.position();
            return position == null
                    ? error.toException()
                    : error.toException().with("position", Math.max(1, position - prefixLength));
        }
    }
}
