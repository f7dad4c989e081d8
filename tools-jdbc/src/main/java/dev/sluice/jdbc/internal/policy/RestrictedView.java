package dev.sluice.jdbc.internal.policy;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableLookup;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.rewrite.RuledTable;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.HazardFinder;
import dev.sluice.jdbc.internal.policy.visibility.Hazards;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.policy.visibility.VisibleCatalog;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The view of an account from which some table, column, value or row is kept. */
final class RestrictedView implements AccountView {
    private final String connection;
    private final Dialect dialect;
    private final Snapshot snapshot;
    private final Snapshot.Loader<AppliedRules> applying;
    private final AccountGuard guard;
    private @Nullable AppliedRules rules;
    private final Set<Relation> queried = new LinkedHashSet<>();
    private @Nullable VisibleCatalog visible;

    RestrictedView(
            String connection,
            Dialect dialect,
            Snapshot snapshot,
            AccountGuard guard,
            Snapshot.Loader<AppliedRules> applying) {
        this.connection = connection;
        this.dialect = dialect;
        this.snapshot = snapshot;
        this.applying = applying;
        this.guard = guard;
    }

    /** The rules are resolved at first need, so that what the guard refuses unread never reaches the database. */
    private AppliedRules rules() throws SQLException {
        if (rules == null) {
            rules = applying.load();
        }
        return rules;
    }

    private VisibleCatalog visible() throws SQLException {
        if (visible == null) {
            visible = new VisibleCatalog(snapshot.restrictedCatalog(), rules().visibility(), dialect.policy());
        }
        return visible;
    }

    @Override
    public Object cacheKey() throws SQLException {
        return rules().resolved().rules();
    }

    @Override
    public AccountGuard guard() {
        return guard;
    }

    @Override
    public ResolvedRead resolve(Query parsed, Query guarded) throws SQLException {
        Visibility visibility = rules().visibility();
        Directory directory = visibility.directory();
        // One question for every word, since the backstop will ask about them all.
        directory.load(guarded.tokens().stream()
                .filter(guarded.syntax()::mayName)
                .map(Token::value)
                .toList());
        List<Relation> candidates = new ArrayList<>();
        for (TableReference reference : guarded.storedTables()) {
            candidates.addAll(directory.candidates(reference.name().values()));
        }
        visibility.trace(candidates);
        List<Relation> relations = new ArrayList<>();
        for (TableReference reference : guarded.storedTables()) {
            Optional<Relation> relation = visibility.resolve(reference.name().values());
            if (relation.isEmpty()) {
                throw notFound(reference.name().values(), reference.name().toString());
            }
            relations.add(relation.get());
        }
        ResolvedQuery resolved = new ResolvedQuery(guarded, relations, visibility, dialect.policy(), this::hazards);
        queried.addAll(relations);
        return new RestrictedQuery(resolved, dialect, snapshot.session(), rules(), visible());
    }

    private ToolException notFound(List<String> name, String given) throws SQLException {
        reasons().tableInSql(name);
        return TableLookup.notFound(visible(), given);
    }

    @Override
    public void auditIfHidden(String table) throws SQLException {
        reasons().tableInArgument(table);
    }

    /** After an error of the engine nothing more can be asked of it, but all is known of the tables of the SQL. */
    @Override
    public void auditIfHidden(ToolException refusal, Collection<TableName> named) throws SQLException {
        if (refusal.code() == ErrorCode.SQL_ERROR && !queried.isEmpty()) {
            reasons().column(queried, refusal);
        } else if (!named.isEmpty()
                && queried.isEmpty()
                && (refusal.code() == ErrorCode.NOT_FOUND || refusal.code() == ErrorCode.INVALID_ARGUMENT)) {
            reasons().column(rules().visibility().directory().findAll(named), refusal);
        }
    }

    private RefusalReasons reasons() throws SQLException {
        return new RefusalReasons(connection, snapshot.session().call(), rules().visibility());
    }

    @Override
    public String defaultSchema() throws SQLException {
        return visible().defaultSchema();
    }

    @Override
    public List<String> schemas() throws SQLException {
        return kept("schemas", List.of(), visible()::schemas);
    }

    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        return kept(
                "tables",
                schemas,
                () -> outline(schemas).stream().map(Table::summary).toList());
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        return visible().tablesNamed(name);
    }

    @Override
    public Optional<Table> describe(TableName name) throws SQLException {
        Optional<Table> table = visible().describe(name);
        if (table.isPresent()) {
            rules().tables().compile(exposure(name));
        }
        return table;
    }

    @Override
    public List<Table> outline(List<String> schemas) throws SQLException {
        return kept("outline", schemas, () -> List.copyOf(visible().outline(schemas)));
    }

    @Override
    public Map<TableName, Long> rowEstimates(List<String> schemas) throws SQLException {
        Set<TableName> whole = kept("whole", schemas, () -> visible().seenWhole(schemas));
        return snapshot.restrictedCatalog().rowEstimates(schemas).entrySet().stream()
                .filter(estimate -> whole.contains(estimate.getKey()))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Judging every table takes seconds where there are thousands, and the verdicts are the same for a role's accounts. */
    private <T> T kept(String listing, List<String> schemas, Snapshot.Loader<T> loader) throws SQLException {
        record Listing(Object rules, String name, List<String> schemas) {}
        return snapshot.keep(new Listing(cacheKey(), listing, List.copyOf(schemas)), loader);
    }

    @Override
    public Map<String, Mask> masks(TableName table) throws SQLException {
        return exposure(table).columns().stream()
                .filter(column -> column.mask().isPresent())
                .collect(Collectors.toMap(
                        ShownColumn::name, column -> column.mask().orElseThrow()));
    }

    @Override
    public Set<String> hiddenColumns(TableName table) throws SQLException {
        return exposure(table).hidden();
    }

    @Override
    public List<String> maskExpressions() throws SQLException {
        return rules().resolved().rules().all().stream()
                .flatMap(rule -> rule.mask().flatMap(Mask::expression).stream())
                .toList();
    }

    @Override
    public void lookUp(TableName table, String column, String value) throws SQLException {
        Visibility visibility = rules().visibility();
        Exposure exposure = exposure(table);
        Lookups narrowed = new Lookups(rules().tables(), visibility, exposure, column, value);
        boolean computes = exposure.columns().stream()
                .anyMatch(each -> each.name().equals(column) && exposure.isVirtualUnderFilter(each.field()));
        if (computes
                || mayFailOnARow(table)
                || exposure.hasMaskWithSubquery(dialect.policy().syntax())) {
            throw new ToolException(
                    ErrorCode.FORBIDDEN,
                    "No lookup can be made in this table, since its rules or this column could fail on a hidden row. Its operator can"
                            + " simplify them.");
        }
        rules = new AppliedRules(rules().resolved(), visibility, narrowed);
    }

    @Override
    public boolean mayFailOnARow(TableName table) throws SQLException {
        Exposure exposure = exposure(table);
        return exposure.hidesRows() && hazards(exposure).mayFail();
    }

    @Override
    public Optional<Set<String>> wordsBehind(TableName view, String column) throws SQLException {
        return rules().visibility().wordsBehind(exposure(view).relation(), column);
    }

    private Hazards hazards(Exposure table) throws SQLException {
        record Verdict(Object rules, Relation table, Object attributes) {}
        Attributes attributes = table.isFiltered()
                ? Attributes.of(snapshot.session().call().scope().account())
                : Attributes.nulls();
        return snapshot.keepApart(
                new Verdict(cacheKey(), table.relation(), attributes.cacheKey()),
                () -> new HazardFinder(rules().visibility(), dialect.policy(), snapshot.session(), attributes)
                        .of(table));
    }

    @Override
    public boolean isRowFiltered(TableName table) throws SQLException {
        return exposure(table).isFiltered();
    }

    @Override
    public boolean isRestricted() {
        return true;
    }

    @Override
    public Optional<String> filteredRows(TableName table) throws SQLException {
        RuledTable ruled = rules().tables().compile(exposure(table));
        return ruled.filter().map(filter -> "SELECT * FROM " + ruled.from() + " WHERE " + filter);
    }

    @Override
    public List<ForeignKey> keysThatShowRows(TableName table) throws SQLException {
        return rules().resolved().tenants().stream()
                .flatMap(plan -> plan.referringKeys(table).stream())
                .toList();
    }

    private Exposure exposure(TableName table) throws SQLException {
        Optional<Relation> relation = rules().visibility().find(table);
        if (relation.isEmpty()) {
            throw notFound(List.of(table.schema(), table.name()), table.toString());
        }
        return rules().visibility().exposure(relation.get());
    }
}
