package dev.sluice.jdbc.internal.policy.rewrite;

import static java.util.Objects.requireNonNull;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.MaskSql;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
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
import java.util.stream.Stream;

/** Spells the rules of tables as SQL for one call, and has the engine vouch for whatever an operator wrote. */
public final class RuleCompiler implements RuledTables {
    private final Dialect dialect;
    private final MaskSql masks;
    private final Snapshot snapshot;
    private final Directory directory;
    private final Trial trial;
    private final RuleSql ruleSql;
    private final RuleSql withNulls;
    private final Optional<HashKey> hashKey;
    private final Map<Relation, RuledTable> compiled = new HashMap<>();

    public RuleCompiler(
            Dialect dialect,
            Snapshot snapshot,
            Trial trial,
            Directory directory,
            Attributes attributes,
            Optional<HashKey> hashKey) {
        this.dialect = dialect;
        this.masks = dialect.policy().masks();
        this.snapshot = snapshot;
        this.directory = directory;
        this.trial = trial;
        this.ruleSql = new RuleSql(dialect, snapshot, directory, attributes);
        this.withNulls = new RuleSql(dialect, snapshot, directory, Attributes.nulls());
        this.hashKey = hashKey;
    }

    private RuleCompiler(RuleCompiler other, MaskSql masks) {
        this.dialect = other.dialect;
        this.masks = masks;
        this.snapshot = other.snapshot;
        this.directory = other.directory;
        this.trial = other.trial;
        this.ruleSql = other.ruleSql;
        this.withNulls = other.withNulls;
        this.hashKey = other.hashKey;
    }

    /** Returns a compiler that spells masks in another way. */
    public RuleCompiler withMasks(MaskSql others) {
        return new RuleCompiler(this, others);
    }

    @Override
    public RuledTable compile(Exposure exposure) throws SQLException {
        RuledTable table = compiled.get(exposure.relation());
        if (table == null) {
            table = spell(exposure);
            tryOut(exposure, table);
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
            List<String> sql = List.of(ruleSql.bind(rule.sql().get(), table, subject));
            boolean isMask = rule.mask().isPresent();
            trial.require(
                    readingNothing(dialect.quote(table.name()), isMask ? sql : List.of(), isMask ? List.of() : sql),
                    subject);
        }
    }

    @Override
    public RuledTable matching(Exposure exposure, ShownColumn column, String value) throws SQLException {
        return compile(exposure)
                .where(equality(exposure, column, dialect.policy().attribute(value)));
    }

    /** Returns the condition that a column's real value is exactly some text, whatever its collation takes as equal. */
    public String equality(Exposure exposure, ShownColumn column, String text) {
        String stored = retyped(exposure, column, stored(exposure, column));
        String exact = dialect.policy().sortKey(masks.text(stored, column.field())) + " = "
                + dialect.policy().sortKey(masks.text(text, Comparability.TEXT));
        // Only the plain comparison can use an index.
        return column.field().family() == Comparability.TEXT ? stored + " = " + text + " AND " + exact : exact;
    }

    @Override
    public RuledTable empty(Exposure exposure) {
        Map<String, String> columns = new LinkedHashMap<>();
        for (ShownColumn column : exposure.columns()) {
            String stored = retyped(exposure, column, stored(exposure, column));
            columns.put(
                    column.name(),
                    column.mask()
                            .map(mask -> mask.keepsType()
                                    ? "CASE WHEN 1 = 0 THEN " + stored + " END"
                                    : masks.redact(masks.text(stored, column.field())))
                            .orElse(stored));
        }
        return table(exposure, columns, Optional.of("(1 = 0)"));
    }

    /** Returns a table's rules as SQL that the engine has not been asked about. */
    public RuledTable spell(Exposure exposure) throws SQLException {
        Map<String, String> columns = new LinkedHashMap<>();
        for (ShownColumn column : exposure.columns()) {
            columns.put(column.name(), value(exposure, column));
        }
        Set<String> conditions = new LinkedHashSet<>();
        for (Rule filter : exposure.filters()) {
            if (!yieldsToOwnRule(filter, exposure)) {
                conditions.add(ruleSql.bind(
                        filter.sql().orElseThrow(), exposure.relation(), filter + " on " + exposure.name()));
            }
        }
        return table(
                exposure, columns, conditions.stream().reduce((first, second) -> "(" + first + " AND " + second + ")"));
    }

    /**
     * On its own, a name that the table lacks is an error. Inside a caller's query an engine might find it among the
     * caller's columns instead, and so let the caller decide what the rule means. A broken view would name its tables.
     */
    private void tryOut(Exposure exposure, RuledTable table) throws SQLException {
        List<String> expressions = exposure.columns().stream()
                .filter(column -> column.mask().flatMap(Mask::expression).isPresent())
                .map(column -> requireNonNull(table.columns().get(column.name())))
                .toList();
        if (!expressions.isEmpty() || table.filter().isPresent() || exposure.readsSecrets()) {
            String subject = "a row filter, mask or view on " + exposure.name();
            String alone = readingNothing(
                    table.from(), expressions, table.filter().stream().toList());
            trial.require(alone, subject);
            for (String around : snapshot.keep(
                    RuleCompiler.class, () -> dialect.policy().ambiguousSurroundings(snapshot.session()))) {
                trial.require(
                        "SELECT 1 FROM " + around + " WHERE EXISTS (" + alone + ")",
                        subject + ", where a view has a text in double quotes that needs single ones,");
            }
        }
    }

    /**
     * Tells whether a filter with a star does not fit a table that has a filter of its own. It is tried without the
     * account's attributes, so that no value of theirs can make it seem not to.
     */
    private boolean yieldsToOwnRule(Rule filter, Exposure exposure) throws SQLException {
        if (filter.isLiteral() || exposure.filters().stream().noneMatch(Rule::isLiteral)) {
            return false;
        }
        String condition =
                withNulls.bind(filter.sql().orElseThrow(), exposure.relation(), filter + " on " + exposure.name());
        return trial.isInvalid(
                readingNothing(table(exposure, Map.of(), Optional.empty()).from(), List.of(), List.of(condition)));
    }

    /**
     * The expressions stand in WHERE too, where an engine takes no window and no aggregate. A sample, a lookup or a write
     * could narrow either to one row, and so to its value.
     */
    private static String readingNothing(String from, List<String> expressions, Collection<String> conditions) {
        String values = expressions.isEmpty() ? "1" : String.join(", ", expressions);
        return "SELECT " + values + " FROM " + from + " WHERE 1 = 0"
                + Stream.concat(expressions.stream().map(sql -> "(" + sql + ") IS NULL"), conditions.stream())
                        .map(condition -> " AND " + condition)
                        .collect(Collectors.joining());
    }

    private String value(Exposure exposure, ShownColumn column) throws SQLException {
        String stored = retyped(exposure, column, afterFiltering(exposure, column));
        if (column.mask().isEmpty()) {
            return stored;
        }
        Mask mask = column.mask().get();
        String text = masks.text(stored, column.field());
        return switch (mask.kind()) {
            case REDACT -> masks.redact(text);
            case LAST4 -> masks.last4(text);
            case EMAIL_DOMAIN -> masks.emailDomain(text);
            case HASH -> {
                masks.prepareHash(snapshot.session());
                yield masks.hash(text, hashKey.orElseThrow());
            }
            case SQL -> {
                String subject = "the mask on " + exposure.name() + "." + column.name();
                String sql = ruleSql.bind(mask.expression().orElseThrow(), exposure.relation(), subject);
                yield mask.keepsType()
                        ? "CASE WHEN " + text + " IS NOT NULL THEN " + sql + " END"
                        : masks.computed(text, sql);
            }
        };
    }

    /** Returns a value in a type that neither names the keys of other rows nor checks itself against a table. */
    private static String retyped(Exposure exposure, ShownColumn column, String stored) {
        String type = column.field().readAs();
        return exposure.asJson(column)
                .map(sql -> sql.replace(Field.Inferred.COLUMN, stored))
                .orElse(type == null ? stored : "CAST(" + stored + " AS " + type + ")");
    }

    /** A virtual column could fail on a hidden row. Read by the key in a subquery, it is computed only for visible ones. */
    private String afterFiltering(Exposure exposure, ShownColumn column) throws SQLException {
        if (!exposure.isComputedBeforeFilter(column.field(), dialect.policy())) {
            return stored(exposure, column);
        }
        String row = quote(exposure.ruledAs());
        String again = exposure.ruledAs().equalsIgnoreCase("again") ? "once_more" : "again";
        String sameKey = directory.fields(exposure.relation()).stream()
                .filter(Field::key)
                .map(key -> "%2$s.%1$s = %3$s.%1$s".formatted(quote(key.name()), again, row))
                .collect(Collectors.joining(" AND "));
        if (sameKey.isEmpty()) {
            // A query that reads it is refused.
            return stored(exposure, column);
        }
        return "(SELECT %2$s.%1$s FROM %3$s AS %2$s WHERE %4$s)"
                .formatted(quote(column.name()), again, dialect.quote(exposure.name()), sameKey);
    }

    private String stored(Exposure exposure, ShownColumn column) {
        return quote(exposure.ruledAs()) + "." + quote(column.name());
    }

    private RuledTable table(Exposure exposure, Map<String, String> columns, Optional<String> filter) {
        String quoted = dialect.quote(exposure.name());
        String own = exposure.name().name();
        String schema = quoted.substring(0, quoted.length() - dialect.quote(own).length());
        return new RuledTable(
                schema + quote(own), quote(exposure.ruledAs()), Collections.unmodifiableMap(columns), filter);
    }

    private String quote(String name) {
        return dialect.policy().syntax().quoteName(name);
    }
}
