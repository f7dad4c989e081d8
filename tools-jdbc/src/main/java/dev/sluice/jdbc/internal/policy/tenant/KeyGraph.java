package dev.sluice.jdbc.internal.policy.tenant;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.rule.TablePattern;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A database's tables and the foreign keys between them. A partition or child table counts as its topmost parent. */
public final class KeyGraph {
    private static final Pattern CANNOT_COLLATE = Pattern.compile("(?i).*int.*|uuid");
    private static final Pattern TYPE_MODIFIERS = Pattern.compile("(?s)\\(.*\\)|\\b(unsigned|zerofill)\\b|\\s");

    /** The groups of types whose values every engine compares with each other exactly. */
    private static final List<Pattern> ALIKE = Stream.of(
                    "u?(tiny|small|medium|big|huge)?(int(eger|\\d+)?|serial)|decimal|numeric|number",
                    "(?!.*ignorecase).*(char|text|clob).*",
                    "(var)?binary(varying)?")
            .map(Pattern::compile)
            .toList();

    private final String home;
    private final boolean keysPointToOneRow;
    private final Map<TableName, List<TableName>> parents;
    private final Set<TableName> withChildTables;
    private final Set<TableName> withCollatedKeys;
    private final Map<TableName, List<ForeignKey>> unlistedTo = new HashMap<>();
    private final Map<TableName, List<ForeignKey>> keysBeneath = new HashMap<>();
    private final Map<TableName, Table> tables = new TreeMap<>();
    private final Map<TableName, List<Field>> withChildrensColumns;
    private final Map<TableName, List<ForeignKey>> incoming = new HashMap<>();

    /**
     * Returns the graph of some tables.
     *
     * @param home the default schema
     * @param keysPointToOneRow whether the engine sees to that for every key
     */
    public KeyGraph(String home, List<Table> outline, Relations relations, boolean keysPointToOneRow)
            throws SQLException {
        this.home = home;
        this.keysPointToOneRow = keysPointToOneRow;
        this.parents = relations.parents();
        this.withChildTables = relations.withChildTables();
        List<TableName> inherited = relations
                .named(withChildTables.stream().map(TableName::name).toList())
                .stream()
                .map(Relation::name)
                .filter(withChildTables::contains)
                .toList();
        this.withChildrensColumns = inherited.isEmpty() ? Map.of() : relations.fields(inherited);
        this.withCollatedKeys = relations.withCollatedKeys();
        for (ForeignKey key : relations.unlistedKeys()) {
            unlistedTo
                    .computeIfAbsent(topmost(key.target()), name -> new ArrayList<>())
                    .add(startingFrom(topmost(key.table()), key));
            ancestors(key.table())
                    .forEach(above -> keysBeneath
                            .computeIfAbsent(above, name -> new ArrayList<>())
                            .add(key));
        }
        for (Table table : outline) {
            if (!parents.containsKey(table.name())) {
                tables.put(table.name(), table);
                table.foreignKeys()
                        .forEach(key -> incoming.computeIfAbsent(topmost(key.target()), name -> new ArrayList<>())
                                .add(key));
            }
        }
    }

    public String home() {
        return home;
    }

    /** Returns the tables and views, in order of name. */
    public Collection<Table> tables() {
        return Collections.unmodifiableCollection(tables.values());
    }

    public Optional<Table> find(TableName name) {
        return Optional.ofNullable(tables.get(topmost(name)));
    }

    public List<Table> matching(TablePattern pattern) {
        return tables.values().stream()
                .filter(table -> pattern.matches(table.name(), home))
                .toList();
    }

    public List<ForeignKey> keysTo(TableName table) {
        return incoming.getOrDefault(table, List.of());
    }

    /** Returns the keys to a table, with those of the tables that are not in the graph. Each starts from a topmost table. */
    List<ForeignKey> allKeysTo(TableName table) {
        return Stream.concat(keysTo(table).stream(), unlistedTo.getOrDefault(table, List.of()).stream())
                .toList();
    }

    /** Returns another key that a partition or child has on one of a key's columns, where a value may mean another row. */
    private Optional<ForeignKey> rivalOf(ForeignKey key) {
        return keysBeneath(key.table()).stream()
                .filter(other -> !Collections.disjoint(other.columns(), key.columns())
                        && !key.equals(startingFrom(key.table(), other)))
                .findFirst();
    }

    private static ForeignKey startingFrom(TableName table, ForeignKey key) {
        return new ForeignKey(table, key.columns(), key.target(), key.targetColumns());
    }

    /** Returns the partitions and child tables. */
    Set<TableName> children() {
        return parents.keySet();
    }

    /** Returns the names of the columns that a table's children add to its own. */
    List<String> addedByChildren(Table table) {
        return withChildrensColumns.getOrDefault(table.name(), List.of()).stream()
                .map(Field::name)
                .filter(name -> !table.columnNames().contains(name))
                .toList();
    }

    /** Returns the keys that a table's partitions and children declare for themselves. */
    List<ForeignKey> keysBeneath(TableName table) {
        return keysBeneath.getOrDefault(table, List.of());
    }

    Stream<TableName> ancestors(TableName table) {
        return parents.getOrDefault(table, List.of()).stream()
                .flatMap(parent -> Stream.concat(Stream.of(parent), ancestors(parent)));
    }

    /** Says why a key could match several rows, and so give its own to each of their tenants. It follows "columns that". */
    Optional<String> whyAmbiguous(ForeignKey key) {
        boolean unique = keysPointToOneRow
                || find(key.target())
                        .filter(target -> target.isUnique(key.targetColumns()))
                        .isPresent();
        return unique ? whyLoose(key) : Optional.of("are not unique");
    }

    /** Says why a key could match several rows even if its target has a unique index. */
    Optional<String> whyLoose(ForeignKey key) {
        if (withChildTables.contains(key.target())) {
            return Optional.of("are not unique across its child tables");
        }
        Optional<ForeignKey> rival = rivalOf(key);
        if (rival.isPresent()) {
            return Optional.of("are not what it means in %s, where it leads to %s"
                    .formatted(nameOf(rival.get().table()), nameOf(rival.get().target())));
        }
        if (withCollatedKeys.contains(key.target())
                && key.targetColumns().stream()
                        .anyMatch(column -> !CANNOT_COLLATE
                                .matcher(typeOf(key.target(), column))
                                .matches())) {
            return Optional.of("may be unique only under another collation than their own");
        }
        return IntStream.range(
                                0,
                                Math.min(
                                        key.columns().size(),
                                        key.targetColumns().size()))
                        .anyMatch(i -> comparesLoosely(
                                typeOf(key.target(), key.targetColumns().get(i)),
                                typeOf(key.table(), key.columns().get(i))))
                ? Optional.of("are of another type, in which two keys may be equal, or are periods")
                : Optional.empty();
    }

    /**
     * Between unlike types an engine converts, and as numbers 7 and 07 are equal, as are two long ones as floats. A source
     * of no type takes its target's. A key's period need only overlap its target's.
     */
    private static boolean comparesLoosely(String targetType, String sourceType) {
        String target = TYPE_MODIFIERS.matcher(Words.lower(targetType)).replaceAll("");
        String source = TYPE_MODIFIERS.matcher(Words.lower(sourceType)).replaceAll("");
        boolean alike = source.isEmpty()
                || source.equals(target)
                || ALIKE.stream()
                        .anyMatch(group -> group.matcher(target).matches()
                                && group.matcher(source).matches());
        return !alike || target.endsWith("range");
    }

    /** Returns a column's type beneath any domain, or an empty text if it has none. */
    String typeOf(TableName table, String column) {
        return find(table).stream()
                .flatMap(found -> found.columns().stream())
                .filter(each -> each.name().equals(column))
                .map(TableColumn::baseType)
                .findFirst()
                .orElse("");
    }

    public TableName topmost(TableName table) {
        List<TableName> above = parents.getOrDefault(table, List.of());
        return above.isEmpty() ? table : topmost(above.get(0));
    }

    /** Returns a table's name as an operator writes it. */
    public String nameOf(TableName table) {
        return table.relativeTo(home);
    }

    /** Returns a table's column of this name: in this very case, or else in any. */
    public static Optional<String> column(Table table, String name) {
        List<String> names = table.columnNames();
        String folded = Words.fold(name);
        return names.contains(name)
                ? Optional.of(name)
                : names.stream().filter(each -> Words.fold(each).equals(folded)).findFirst();
    }

    public static boolean isNotNull(Table table, ForeignKey key) {
        return table.columns().stream()
                .noneMatch(column -> column.nullable() && key.columns().contains(column.name()));
    }

    /** Returns a key's columns for a message. */
    public static String spell(ForeignKey key) {
        return key.columns().size() == 1 ? key.columns().get(0) : "(" + String.join(", ", key.columns()) + ")";
    }
}
