package dev.sluice.jdbc.internal.snapshot;

import static java.util.stream.Collectors.groupingBy;

import dev.sluice.jdbc.internal.catalog.CatalogVersions.Extent;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Origin;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.SqlFunction;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An engine's relations, asked about each name and table once for each version of the catalog. */
final class KeptRelations implements Relations {
    private enum Question {
        SEARCH_PATH,
        IGNORES_CASE,
        SCHEMAS_MEANT,
        BESIDE_VIEW,
        NAMED,
        NAMED_IGNORING_CASE,
        FIELDS,
        ORIGINS,
        UNLISTED_KEYS,
        WITH_COLLATED_KEYS,
        WITH_CHILD_TABLES,
        WITH_FOREIGN_ROWS,
        PARENTS
    }

    private record AboutQualifiers(Question question, List<String> qualifiers) {}

    private final Relations relations;
    private final SnapshotSession session;

    /** What the engine's own instance has found in this session, and so can be asked more about. */
    private final Set<TableName> found = new HashSet<>();

    KeptRelations(Relations relations, SnapshotSession session) {
        this.relations = relations;
        this.session = session;
    }

    @Override
    public List<String> searchPath() throws SQLException {
        return answers().get(Question.SEARCH_PATH, () -> List.copyOf(relations.searchPath()));
    }

    @Override
    public boolean isSearchedAnyway(String schema) {
        return relations.isSearchedAnyway(schema);
    }

    @Override
    public List<String> schemasMeant(List<String> qualifiers) throws SQLException {
        return about(Question.SCHEMAS_MEANT, qualifiers, () -> List.copyOf(relations.schemasMeant(qualifiers)));
    }

    @Override
    public boolean isSoughtBesideView(List<String> qualifiers) throws SQLException {
        return about(Question.BESIDE_VIEW, qualifiers, () -> relations.isSoughtBesideView(qualifiers));
    }

    private <T> T about(Question question, List<String> qualifiers, Snapshot.Loader<T> loader) throws SQLException {
        return String.join(".", qualifiers).length() > KeptCatalog.LONGEST_NAME
                ? loader.load()
                : answers().get(new AboutQualifiers(question, List.copyOf(qualifiers)), loader);
    }

    @Override
    public boolean generatesWithAnyFunction() {
        return relations.generatesWithAnyFunction();
    }

    @Override
    public boolean ignoresCase() throws SQLException {
        return answers().get(Question.IGNORES_CASE, relations::ignoresCase);
    }

    @Override
    public List<Relation> named(Collection<String> names) throws SQLException {
        return byName(Question.NAMED, names, relations::named);
    }

    @Override
    public List<Relation> namedIgnoringCase(Collection<String> names) throws SQLException {
        return byName(Question.NAMED_IGNORING_CASE, names, relations::namedIgnoringCase);
    }

    private List<Relation> byName(
            Question question, Collection<String> names, SqlFunction<List<String>, List<Relation>> engine)
            throws SQLException {
        Map<String, List<Relation>> known = answers().about(question);
        Set<Relation> named = new LinkedHashSet<>();
        List<String> missing =
                names.stream().filter(name -> !known.containsKey(name)).toList();
        if (!missing.isEmpty()) {
            List<Relation> read = engine.apply(missing);
            read.forEach(relation -> found.add(relation.name()));
            named.addAll(read);
            Map<String, List<Relation>> alike = read.stream()
                    .collect(groupingBy(relation -> Words.fold(relation.name().name())));
            missing.stream()
                    .filter(name -> name.length() <= KeptCatalog.LONGEST_NAME)
                    .forEach(name -> known.put(name, alike.getOrDefault(Words.fold(name), List.of())));
        }
        names.forEach(name -> named.addAll(known.getOrDefault(name, List.of())));
        return List.copyOf(named);
    }

    @Override
    public Map<TableName, List<Field>> fields(Collection<TableName> tables) throws SQLException {
        return byTable(Question.FIELDS, tables, relations::fields);
    }

    @Override
    public Map<TableName, Origin> origins(Collection<TableName> derived) throws SQLException {
        return byTable(Question.ORIGINS, derived, relations::origins);
    }

    private <T> Map<TableName, T> byTable(
            Question question, Collection<TableName> tables, SqlFunction<List<TableName>, Map<TableName, T>> engine)
            throws SQLException {
        Map<TableName, Optional<T>> known = answers().about(question);
        List<TableName> missing =
                tables.stream().filter(table -> !known.containsKey(table)).toList();
        if (!missing.isEmpty()) {
            List<String> unfound = missing.stream()
                    .filter(table -> !found.contains(table))
                    .map(TableName::name)
                    .distinct()
                    .toList();
            if (!unfound.isEmpty()) {
                relations.named(unfound).forEach(relation -> found.add(relation.name()));
            }
            Map<TableName, T> read = engine.apply(missing);
            missing.forEach(table -> known.put(table, Optional.ofNullable(read.get(table))));
        }
        Map<TableName, T> answered = new HashMap<>();
        tables.forEach(
                table -> known.getOrDefault(table, Optional.empty()).ifPresent(value -> answered.put(table, value)));
        return answered;
    }

    @Override
    public Map<TableName, List<TableName>> parents() throws SQLException {
        return answers().get(Question.PARENTS, () -> Map.copyOf(relations.parents()));
    }

    @Override
    public Set<TableName> withChildTables() throws SQLException {
        return answers().get(Question.WITH_CHILD_TABLES, relations::withChildTables);
    }

    @Override
    public Set<TableName> withForeignRows() throws SQLException {
        return answers().get(Question.WITH_FOREIGN_ROWS, relations::withForeignRows);
    }

    @Override
    public List<ForeignKey> unlistedKeys() throws SQLException {
        return answers().get(Question.UNLISTED_KEYS, relations::unlistedKeys);
    }

    @Override
    public Set<TableName> withCollatedKeys() throws SQLException {
        return answers().get(Question.WITH_COLLATED_KEYS, relations::withCollatedKeys);
    }

    private Answers answers() throws SQLException {
        return session.answers(Extent.EVERYTHING);
    }
}
