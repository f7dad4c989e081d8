package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Origin;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one call has learnt of the catalog, whatever its account may see. Each thing is asked once, inside the call's
 * own transaction, and forgotten with it: a table made or replaced a moment ago is judged as it is now.
 */
public final class Directory {
    private final Relations relations;
    private final Set<String> asked = new HashSet<>();
    private final Map<TableName, Relation> found = new HashMap<>();
    private final Map<String, List<Relation>> byFoldedName = new HashMap<>();
    private final Map<TableName, List<Relation>> byFoldedPlace = new HashMap<>();
    private final Map<TableName, List<Field>> fields = new HashMap<>();
    private @Nullable List<String> path;
    private @Nullable Map<TableName, List<TableName>> parents;

    public Directory(Relations relations) {
        this.relations = relations;
    }

    /** Returns the default schema, or the empty string. */
    public String home() throws SQLException {
        return path().isEmpty() ? "" : path().get(0);
    }

    private List<String> path() throws SQLException {
        if (path == null) {
            path = relations.searchPath();
        }
        return path;
    }

    /** Tells whether a relation's bare name could find it. An engine may search its own catalog without saying so. */
    public boolean isOnPath(Relation relation) throws SQLException {
        return path().contains(relation.name().schema())
                || relations.isSearchedAnyway(relation.name().schema());
    }

    /** Looks up many names with one question. */
    public void load(Collection<String> names) throws SQLException {
        List<String> unasked = names.stream().filter(asked::add).toList();
        if (!unasked.isEmpty()) {
            relations.named(unasked).forEach(this::remember);
        }
    }

    void loadIgnoringCase(Collection<String> names) throws SQLException {
        if (!names.isEmpty()) {
            relations.namedIgnoringCase(names).forEach(this::remember);
        }
    }

    private void remember(Relation relation) {
        if (found.putIfAbsent(relation.name(), relation) == null) {
            byFoldedName
                    .computeIfAbsent(Words.fold(relation.name().name()), name -> new ArrayList<>())
                    .add(relation);
            byFoldedPlace
                    .computeIfAbsent(
                            place(relation.name().schema(), relation.name().name()), name -> new ArrayList<>())
                    .add(relation);
        }
    }

    /** Returns every relation that has been met so far. */
    public Collection<Relation> met() {
        return Collections.unmodifiableCollection(found.values());
    }

    /** Returns the relations met so far that have this name in any case. */
    public List<Relation> metAs(String name) {
        return Collections.unmodifiableList(byFoldedName.getOrDefault(Words.fold(name), List.of()));
    }

    /** Returns the relations, of any schema, that the engine takes a name to mean. */
    public List<Relation> called(String name) throws SQLException {
        load(List.of(name));
        List<Relation> called = new ArrayList<>();
        for (Relation relation : metAs(name)) {
            if (isSame(relation.name().name(), name)) {
                called.add(relation);
            }
        }
        return called;
    }

    public Optional<Relation> find(TableName name) throws SQLException {
        return within(List.of(name.schema()), name.name()).stream().findFirst();
    }

    /** Returns those of some tables that exist, with one question. */
    public List<Relation> findAll(Collection<TableName> names) throws SQLException {
        load(names.stream().map(TableName::name).toList());
        List<Relation> all = new ArrayList<>();
        for (TableName name : names) {
            find(name).ifPresent(all::add);
        }
        return all;
    }

    /** Returns what a name of one or more parts may mean, in the order that the engine would try. */
    public List<Relation> candidates(List<String> parts) throws SQLException {
        int last = parts.size() - 1;
        return within(last == 0 ? path() : relations.schemasMeant(parts.subList(0, last)), parts.get(last));
    }

    /** Returns what such a name may mean in the definition of a view. */
    List<Relation> candidates(List<String> parts, Relation view) throws SQLException {
        int last = parts.size() - 1;
        List<Relation> candidates = new ArrayList<>();
        if (relations.isSoughtBesideView(parts.subList(0, last))) {
            candidates.addAll(within(List.of(view.name().schema()), parts.get(last)));
        }
        candidates.addAll(candidates(parts));
        return candidates;
    }

    private List<Relation> within(List<String> schemas, String name) throws SQLException {
        load(List.of(name));
        List<Relation> candidates = new ArrayList<>();
        for (String schema : schemas) {
            for (Relation relation : byFoldedPlace.getOrDefault(place(schema, name), List.of())) {
                if (isSame(relation.name().schema(), schema)
                        && isSame(relation.name().name(), name)) {
                    candidates.add(relation);
                }
            }
        }
        return candidates;
    }

    private boolean isSame(String stored, String given) throws SQLException {
        return stored.equals(given) || (Words.lower(stored).equals(Words.lower(given)) && relations.ignoresCase());
    }

    /** Looks up the columns of many relations with one question. */
    public void loadFields(Collection<Relation> tables) throws SQLException {
        List<TableName> unasked = tables.stream()
                .map(Relation::name)
                .filter(name -> !fields.containsKey(name))
                .distinct()
                .toList();
        if (!unasked.isEmpty()) {
            Map<TableName, List<Field>> answers = relations.fields(unasked);
            unasked.forEach(name -> fields.put(name, answers.getOrDefault(name, List.of())));
        }
    }

    /** Returns a relation's columns, or none if it is broken. */
    public List<Field> fields(Relation relation) throws SQLException {
        loadFields(List.of(relation));
        return fields.getOrDefault(relation.name(), List.of());
    }

    Map<TableName, Origin> origins(Collection<Relation> derived) throws SQLException {
        return relations.origins(derived.stream().map(Relation::name).toList());
    }

    Map<TableName, List<TableName>> parents() throws SQLException {
        if (parents == null) {
            parents = relations.parents();
        }
        return parents;
    }

    public boolean hasChildren(TableName table) throws SQLException {
        return parents().values().stream().anyMatch(above -> above.contains(table));
    }

    /** Tells whether some of a stored table's rows come from a foreign table, whose sources cannot be told. */
    boolean hasForeignRows(Relation table) throws SQLException {
        return relations.withForeignRows().contains(table.name());
    }

    boolean generatesWithAnyFunction() {
        return relations.generatesWithAnyFunction();
    }

    boolean mayRepeatKeys(TableName table) throws SQLException {
        return relations.withChildTables().contains(table)
                || relations.withCollatedKeys().contains(table);
    }

    /** Returns a relation's name and those of all the tables that also show its rows, a topmost one last. */
    List<TableName> lineage(Relation relation) throws SQLException {
        return relation.kind() == Relation.Kind.CHILD ? lineage(relation.name()) : List.of(relation.name());
    }

    List<TableName> lineage(TableName table) throws SQLException {
        List<TableName> lineage = new ArrayList<>(List.of(table));
        for (int i = 0; i < lineage.size(); i++) {
            lineage.addAll(parents().getOrDefault(lineage.get(i), List.of()));
        }
        return lineage;
    }

    private static TableName place(String schema, String name) {
        return new TableName(Words.fold(schema), Words.fold(name));
    }
}
