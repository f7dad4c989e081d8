package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Origin;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.TableReference;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds which relations a view or any other derived relation reads. */
public final class Derivations {
    /** Reads a view's SELECT, giving nothing if it could reach a table that it does not name. */
    public interface ViewReader {
        Optional<Query> read(String sql) throws SQLException;
    }

    private final Directory directory;
    private final ViewReader reader;
    private final Map<Relation, Optional<List<Relation>>> sources = new HashMap<>();
    private final Map<Relation, Query> definitions = new HashMap<>();

    public Derivations(Directory directory, ViewReader reader) {
        this.directory = directory;
        this.reader = reader;
    }

    /** Returns what a derived relation reads directly, or nothing if that cannot be told. */
    Optional<List<Relation>> sourcesOf(Relation derived) throws SQLException {
        load(List.of(derived));
        return sources.getOrDefault(derived, Optional.empty());
    }

    /** Returns a view's SELECT, unless it cannot be read or the relation has none. */
    Optional<Query> definitionOf(Relation derived) throws SQLException {
        load(List.of(derived));
        return Optional.ofNullable(definitions.get(derived));
    }

    /** Returns the columns of a table whose expression reads a table, or calls what a view could not. */
    Set<String> generatedFromElsewhere(Relation table) throws SQLException {
        Set<String> found = new HashSet<>();
        for (Field field : mayGenerateFromElsewhere(table) ? directory.fields(table) : List.<Field>of()) {
            if (field.computedFrom() != null
                    && reader.read("SELECT (" + field.computedFrom() + "\n)")
                            .filter(query -> query.tables().isEmpty())
                            .isEmpty()) {
                found.add(field.name());
            }
        }
        return found;
    }

    boolean mayGenerateFromElsewhere(Relation table) {
        return table.kind() == Relation.Kind.STORED && directory.generatesWithAnyFunction();
    }

    /** Traces many relations to any depth with a few questions for each level, and returns the sources that it met. */
    List<Relation> load(Collection<Relation> relations) throws SQLException {
        List<Relation> met = new ArrayList<>();
        List<Relation> level = untraced(relations);
        while (!level.isEmpty()) {
            List<Relation> below = trace(level);
            met.addAll(below);
            level = untraced(below);
        }
        return met;
    }

    private List<Relation> untraced(Collection<Relation> relations) {
        return relations.stream()
                .filter(relation -> relation.kind() == Relation.Kind.DERIVED && !sources.containsKey(relation))
                .distinct()
                .toList();
    }

    private List<Relation> trace(List<Relation> level) throws SQLException {
        Map<TableName, Origin> origins = directory.origins(level);
        Map<Relation, List<List<String>>> named = new HashMap<>();
        for (Relation relation : level) {
            sources.put(relation, Optional.empty());
            Origin origin = origins.get(relation.name());
            if (origin != null) {
                namesIn(origin, relation).ifPresent(names -> named.put(relation, names));
            }
        }
        directory.load(named.values().stream()
                .flatMap(List::stream)
                .map(parts -> parts.get(parts.size() - 1))
                .toList());
        List<Relation> below = new ArrayList<>();
        for (Map.Entry<Relation, List<List<String>>> each : named.entrySet()) {
            Optional<List<Relation>> resolved = resolve(each.getValue(), each.getKey());
            sources.put(each.getKey(), resolved);
            resolved.ifPresent(below::addAll);
        }
        return below;
    }

    private Optional<List<List<String>>> namesIn(Origin origin, Relation derived) throws SQLException {
        List<List<String>> names = new ArrayList<>();
        origin.tables().forEach(table -> names.add(List.of(table.schema(), table.name())));
        if (origin.query().isPresent()) {
            Optional<Query> query = reader.read(origin.query().get());
            if (query.isEmpty()) {
                return Optional.empty();
            }
            definitions.put(derived, query.get());
            for (TableReference table : query.get().tables()) {
                if (table.commonTable().isEmpty() || mayMeanNamesake(table, derived)) {
                    names.add(table.name().values());
                }
            }
        }
        return Optional.of(names);
    }

    /** Engines differ on where a CTE sees itself. Nothing shadows a view's names, so a table counts in any case. */
    private boolean mayMeanNamesake(TableReference use, Relation view) throws SQLException {
        return use.commonTable().filter(cte -> cte.body().contains(use.span())).isPresent()
                && directory.candidates(use.name().values(), view).stream().anyMatch(table -> !table.equals(view));
    }

    private Optional<List<Relation>> resolve(List<List<String>> names, Relation derived) throws SQLException {
        List<Relation> resolved = new ArrayList<>();
        for (List<String> parts : names) {
            List<Relation> candidates = directory.candidates(parts, derived);
            if (candidates.isEmpty()) {
                return Optional.empty();
            }
            resolved.add(candidates.get(0));
        }
        return Optional.of(resolved);
    }
}
