package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.policy.rule.Attributes;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Literals;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.QueryReader;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds how a table's filters, and its own definition if it is a view, behave on rows that the account cannot see. */
public final class HazardFinder {
    private final Directory directory;
    private final Derivations derivations;
    private final PolicyDialect dialect;
    private final Session session;
    private final Attributes attributes;
    private final Map<Relation, Boolean> fallibleViews = new HashMap<>();

    public HazardFinder(Visibility visibility, PolicyDialect dialect, Session session, Attributes attributes) {
        this.directory = visibility.directory();
        this.derivations = visibility.derivations();
        this.dialect = dialect;
        this.session = session;
        this.attributes = attributes;
    }

    public Hazards of(Exposure table) throws SQLException {
        List<Field> ruleColumns = ruleColumns(table);
        boolean mayFail = mayFail(table.relation())
                || ruleColumns.stream().anyMatch(column -> table.isComputedBeforeFilter(column, dialect))
                || (dialect.castsFieldsInScans() && table.hidesRows() && computesFromNestedValue(table));
        // A plan has steps for whatever a mask reads.
        boolean masksRead = table.hasMaskWithSubquery(dialect.syntax());
        boolean mayRank = table.ranksBySecret() || masksRead;
        boolean isView = table.relation().kind() == Relation.Kind.DERIVED;
        Set<Relation> beneath = table.readsSecrets() || (isView && table.isFiltered())
                ? reached(List.of(table.relation()))
                : new HashSet<>();
        List<Query> filters = new ArrayList<>();
        for (Rule filter : table.filters()) {
            String sql = filter.sql().orElseThrow();
            Query query;
            try {
                query = asQuery(sql, table.ruledAs());
            } catch (ToolException | IllegalArgumentException unreadable) {
                return new Hazards(true, true, true, true, List.of(), List.of()); // Compiling it says why.
            }
            Map<TableReference, Relation> read = new HashMap<>();
            for (TableReference other : query.storedTables().stream().skip(1).toList()) {
                directory.candidates(other.name().values()).stream()
                        .findFirst()
                        .ifPresent(relation -> read.put(other, relation));
            }
            beneath.addAll(reached(read.values()));
            filters.add(query);
            mayRank |= query.blocks().size() > 1
                    || query.tables().size() > 1
                    || Mentions.anyIn(sql, table.hidden())
                    || Mentions.anyIn(sql, table.masked());
            read.put(query.tables().get(0), table.relation());
            mayFail = mayFail || mayFail(query, read);
        }
        boolean mayPrune = masksRead || table.hidesPartitions();
        for (Relation relation : beneath) {
            mayPrune |= directory.hasChildren(relation.name());
        }
        return new Hazards(
                mayFail,
                mayRank,
                !table.isOpen() && directory.mayRepeatKeys(table.name()),
                mayPrune,
                ruleColumns,
                mayFail
                        ? List.of()
                        : new PinnedColumns(directory, derivations, dialect, session).of(table, filters, beneath));
    }

    private boolean computesFromNestedValue(Exposure table) throws SQLException {
        List<Field> fields = directory.fields(table.relation());
        String expressions = Stream.concat(
                        table.maskExpressions(),
                        fields.stream().flatMap(field -> Stream.ofNullable(field.computedFrom())))
                .collect(Collectors.joining(" "));
        return fields.stream().anyMatch(field -> !field.family().isSafe() && Mentions.in(expressions, field.name()));
    }

    private List<Field> ruleColumns(Exposure table) throws SQLException {
        String rules = Stream.concat(
                        table.filters().stream().flatMap(filter -> filter.sql().stream()), table.maskExpressions())
                .collect(Collectors.joining(" "));
        return directory.fields(table.relation()).stream()
                .filter(field -> Mentions.in(rules, field.name()))
                .toList();
    }

    /** An attribute's value counts, since an engine may convert it only when some row gets that far. */
    private Query asQuery(String filter, String table) {
        Syntax syntax = dialect.syntax();
        String bound = Fragments.bind(filter, syntax, name -> attributes.sql(name, dialect::attribute));
        return QueryReader.read("SELECT 1 FROM " + syntax.quoteName(table) + " WHERE (" + bound + "\n)", syntax);
    }

    private boolean mayFail(Query sql, Map<TableReference, Relation> read) throws SQLException {
        Map<TableReference, List<Field>> columns = new HashMap<>();
        for (Map.Entry<TableReference, Relation> each : read.entrySet()) {
            Relation relation = each.getValue();
            if (mayFail(relation)) {
                return true;
            }
            boolean isView = relation.kind() == Relation.Kind.DERIVED;
            columns.put(
                    each.getKey(),
                    directory.fields(relation).stream()
                            .map(field -> isView ? field.asStored() : field)
                            .toList());
        }
        return new Fallibility(sql, columns, dialect, new Literals(dialect, session)).mayFail();
    }

    /** Tells whether a relation is a view, or the like, that could fail on a row. */
    private boolean mayFail(Relation view) throws SQLException {
        if (view.kind() != Relation.Kind.DERIVED) {
            return directory.hasForeignRows(view);
        } else if (directory.fields(view).stream().allMatch(Field::stored)) {
            return false;
        }
        // Put down as fallible while it is judged, so that views which read each other end so.
        Boolean known = fallibleViews.putIfAbsent(view, true);
        if (known != null) {
            return known;
        }
        Optional<Query> definition = derivations.definitionOf(view);
        if (definition.isEmpty() || derivations.sourcesOf(view).isEmpty()) {
            return true;
        }
        Map<TableReference, Relation> read = new HashMap<>();
        for (TableReference table : definition.get().storedTables()) {
            directory.candidates(table.name().values(), view).stream()
                    .findFirst()
                    .ifPresent(relation -> read.put(table, relation));
        }
        boolean mayFail = mayFail(definition.get(), read);
        fallibleViews.put(view, mayFail);
        return mayFail;
    }

    /** Returns some relations, and all that lie beneath the views among them. */
    private Set<Relation> reached(Collection<Relation> relations) throws SQLException {
        Set<Relation> reached = new HashSet<>(relations);
        Deque<Relation> unfollowed = new ArrayDeque<>(reached);
        while (!unfollowed.isEmpty()) {
            derivations.sourcesOf(unfollowed.remove()).orElse(List.of()).stream()
                    .filter(reached::add)
                    .forEach(unfollowed::add);
        }
        return reached;
    }
}
