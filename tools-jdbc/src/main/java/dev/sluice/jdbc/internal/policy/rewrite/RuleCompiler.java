package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.dialect.Dialect;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.policy.rule.Trial;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.MaskSql;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Spells the rules of tables as SQL for one call, and has the engine vouch for whatever an operator wrote. */
public final class RuleCompiler {
    private final Dialect dialect;
    private final Session session;
    private final RuleSql ruleSql;
    private final Optional<HashKey> hashKey;
    private final Map<Relation, RuledTable> compiled = new HashMap<>();
    private boolean hashPrepared;

    public RuleCompiler(
            Dialect dialect, Session session, Directory directory, Attributes attributes, Optional<HashKey> hashKey) {
        this.dialect = dialect;
        this.session = session;
        this.ruleSql = new RuleSql(dialect, directory, attributes);
        this.hashKey = hashKey;
    }

    /**
     * Returns a table's rules as SQL.
     *
     * @throws ToolException {@code policy_error} if one of them does not compile
     */
    public RuledTable compile(Exposure exposure) throws SQLException {
        RuledTable table = compiled.get(exposure.relation());
        if (table == null) {
            table = build(exposure);
            compiled.put(exposure.relation(), table);
        }
        return table;
    }

    /**
     * Tries one rule's own SQL, if it has any, on one table.
     *
     * @throws ToolException {@code policy_error} if it does not compile
     */
    public void tryOut(Rule rule, Relation table) throws SQLException {
        if (rule.sql().isPresent()) {
            String subject = rule + " on " + table.name();
            String sql = ruleSql.bind(rule.sql().get(), table, subject).sql();
            String from = dialect.quote(table.name());
            boolean isMask = rule.mask().isPresent();
            tryOut(from, isMask ? List.of(sql) : List.of(), isMask ? List.of() : List.of(sql), subject);
        }
    }

    private RuledTable build(Exposure exposure) throws SQLException {
        String name = quote(exposure.ruledAs());
        Map<String, String> columns = new LinkedHashMap<>();
        List<String> expressions = new ArrayList<>();
        for (ShownColumn column : exposure.columns()) {
            String value = value(exposure, column, name + "." + quote(column.name()));
            columns.put(column.name(), value);
            column.mask().flatMap(Mask::expression).ifPresent(expression -> expressions.add(value));
        }
        Set<String> conditions = new LinkedHashSet<>();
        boolean atScan = !exposure.isFiltered() || exposure.relation().kind() != Relation.Kind.DERIVED;
        for (Rule filter : exposure.filters()) {
            RuleSql.Bound bound =
                    ruleSql.bind(filter.sql().orElseThrow(), exposure.relation(), filter + " on " + exposure.name());
            conditions.add(bound.sql());
            atScan &= !bound.hasSubquery();
        }
        Optional<String> filter = conditions.stream().reduce((first, second) -> "(" + first + " AND " + second + ")");
        RuledTable table =
                new RuledTable(qualified(exposure.name()), name, Collections.unmodifiableMap(columns), filter, atScan);
        if (!expressions.isEmpty() || !conditions.isEmpty()) {
            tryOut(table.from(), expressions, conditions, "a row filter or mask on " + exposure.name());
        }
        return table;
    }

    /**
     * On its own, a name that the table lacks is an error. Inside a caller's query an engine might find it among the
     * caller's columns instead, and so let the caller decide what the rule means.
     */
    private void tryOut(String from, List<String> expressions, Collection<String> conditions, String subject)
            throws SQLException {
        String values = expressions.isEmpty() ? "1" : String.join(", ", expressions);
        String where = conditions.stream().map(condition -> " AND " + condition).collect(Collectors.joining());
        new Trial(dialect, session).run("SELECT " + values + " FROM " + from + " WHERE 1 = 0" + where, subject);
    }

    private String value(Exposure exposure, ShownColumn column, String stored) throws SQLException {
        if (column.mask().isEmpty()) {
            return stored;
        }
        Mask mask = column.mask().get();
        MaskSql masks = dialect.policy().masks();
        String text = masks.text(stored, column.field());
        return switch (mask.kind()) {
            case REDACT -> masks.redact(text);
            case LAST4 -> masks.last4(text);
            case EMAIL_DOMAIN -> masks.emailDomain(text);
            case HASH -> hash(masks, text);
            case SQL -> {
                String subject = "the mask on " + exposure.name() + "." + column.name();
                String sql = ruleSql.bind(mask.expression().orElseThrow(), exposure.relation(), subject)
                        .sql();
                yield masks.computed(text, sql);
            }
        };
    }

    private String hash(MaskSql masks, String text) throws SQLException {
        if (!hashPrepared) {
            masks.prepareHash(session);
            hashPrepared = true;
        }
        return masks.hash(text, hashKey.orElseThrow());
    }

    private String qualified(TableName table) {
        String quoted = dialect.quote(table);
        return quoted.substring(0, quoted.length() - dialect.quote(table.name()).length()) + quote(table.name());
    }

    private String quote(String name) {
        return dialect.policy().syntax().quoteName(name);
    }
}
