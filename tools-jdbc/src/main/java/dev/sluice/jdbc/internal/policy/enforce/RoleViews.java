package dev.sluice.jdbc.internal.policy.enforce;

import static java.util.stream.Collectors.joining;

import dev.sluice.access.Mask;
import dev.sluice.internal.text.Json;
import dev.sluice.internal.text.Sha256;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.rewrite.RuleCompiler;
import dev.sluice.jdbc.internal.policy.rewrite.RuledTable;
import dev.sluice.jdbc.internal.policy.rewrite.RuledTables;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.PolicyViews;
import dev.sluice.jdbc.internal.relation.PolicyViews.View;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One role's views during one call. A view stands in for its table only while it bears the digest of the rules that
 * hold now.
 */
public final class RoleViews implements RuledTables {
    /** Changes whenever the same rules would be spelled as another view. */
    private static final int FORMAT = 2;

    private record Installed(TableName view) {}

    private final PolicyViews views;
    private final String role;
    private final Dialect dialect;
    private final Snapshot snapshot;
    private final Visibility visibility;
    private final Optional<HashKey> hashKey;

    public RoleViews(
            PolicyViews views,
            String role,
            Dialect dialect,
            Snapshot snapshot,
            Visibility visibility,
            Optional<HashKey> hashKey) {
        this.views = views;
        this.role = role;
        this.dialect = dialect;
        this.snapshot = snapshot;
        this.visibility = visibility;
        this.hashKey = hashKey;
    }

    @Override
    public RuledTable compile(Exposure exposure) throws SQLException {
        return standIn(exposure, dialect.quote(current(exposure)), Optional.empty());
    }

    @Override
    public RuledTable matching(Exposure exposure, ShownColumn column, String value) throws SQLException {
        return standIn(exposure, views.lookup(current(exposure), column.name(), value), Optional.empty());
    }

    @Override
    public RuledTable empty(Exposure exposure) throws SQLException {
        return standIn(exposure, dialect.quote(current(exposure)), Optional.of("(1 = 0)"));
    }

    private RuledTable standIn(Exposure exposure, String from, Optional<String> filter) {
        String name = dialect.quote(exposure.ruledAs());
        Map<String, String> columns = new LinkedHashMap<>();
        exposure.columns().forEach(column -> columns.put(column.name(), name + "." + dialect.quote(column.name())));
        return new RuledTable(from, name, columns, filter);
    }

    private TableName current(Exposure exposure) throws SQLException {
        TableName view = nameOf(exposure);
        String installed = snapshot.keep(
                        new Installed(view), () -> views.installed(snapshot.session(), role, Optional.of(view)))
                .get(view);
        if (digest(exposure).equals(installed)) {
            return view;
        } else if (installed == null && exposure.relation().kind() == Relation.Kind.CHILD) {
            // A view of a partition would keep it from being dropped.
            throw new ToolException(
                    ErrorCode.UNSUPPORTED_SQL,
                    "This account cannot read a partition by name. Read the table that it is a part of.");
        }
        throw RuleFault.closing(
                "stale_view", exposure.name().relativeTo(visibility.directory().home()), whyStale(exposure, installed));
    }

    public TableName nameOf(Exposure exposure) throws SQLException {
        return views.viewOf(role, exposure.name(), visibility.directory().home());
    }

    /** Says what is wrong with a table's view, given the digest that it bears. */
    public static String whyStale(Exposure exposure, @Nullable String installed) {
        String problem = installed == null
                ? "is missing"
                : installed.isEmpty() ? "was changed since it was made" : "was made from other rules or columns";
        return "the view of " + exposure.name() + " " + problem + ". Run what 'sluice policy sql' prints";
    }

    /** Returns a digest of all that a table's view is made from. */
    public String digest(Exposure exposure) throws SQLException {
        List<Object> facts = new ArrayList<>(List.of(FORMAT, exposure.name().toString(), exposure.hidesRows()));
        exposure.filters()
                .forEach(filter ->
                        facts.add(List.of(filter.isLiteral(), filter.sql().orElseThrow())));
        for (ShownColumn column : exposure.columns()) {
            facts.add(column.name());
            column.mask()
                    .ifPresent(mask -> facts.add(List.of(
                            mask.toString(),
                            mask.expression().orElse(""),
                            mask.keepsType(),
                            mask.equals(Mask.HASH) ? hashKey.orElseThrow().hex() : "")));
        }
        facts.add(lookups(exposure).stream().map(ShownColumn::name).toList());
        return Sha256.hex(Json.bytes(facts));
    }

    /** Returns a table's view as it should be, from a compiler that leaves the attributes as parameters. */
    public View define(Exposure exposure, RuleCompiler compiler) throws SQLException {
        Map<String, String> finders = new LinkedHashMap<>();
        RuledTable table = compiler.spell(exposure);
        for (ShownColumn column : lookups(exposure)) {
            finders.put(
                    column.name(), select(table.where(compiler.equality(exposure, column, ":" + PolicyViews.SOUGHT))));
        }
        boolean hashes =
                exposure.columns().stream().anyMatch(column -> column.mask().equals(Optional.of(Mask.HASH)));
        return new View(nameOf(exposure), select(table), digest(exposure), exposure.hidesRows(), hashes, finders);
    }

    private String select(RuledTable table) {
        return table.columns().entrySet().stream()
                .map(column -> column.getValue() + " AS " + dialect.quote(column.getKey()))
                .collect(joining(
                        ", ",
                        "SELECT ",
                        " FROM " + table.from() + " WHERE " + table.filter().orElse("TRUE")));
    }

    private List<ShownColumn> lookups(Exposure exposure) throws SQLException {
        List<ShownColumn> columns = new ArrayList<>();
        for (ShownColumn column : exposure.columns()) {
            if (column.mask().isPresent() && visibility.allowsLookup(exposure.relation(), column.name())) {
                columns.add(column);
            }
        }
        return columns;
    }
}
