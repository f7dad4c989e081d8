package dev.sluice.jdbc.internal.policy.tenant;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.rule.TablePattern;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A database's tables and the foreign keys between them. A partition or child table counts as its topmost parent. */
public final class KeyGraph {
    private static final Pattern TEXT = Pattern.compile("(?i).*(char|text|clob).*|enum\\(.*");
    private static final Pattern UNTYPED = Pattern.compile("(?i).*blob.*|");
    private static final Pattern BINARY = Pattern.compile("(?i).*binary.*");
    private static final Pattern FLOAT = Pattern.compile("(?i).*(float|double|real).*");
    private static final Pattern WIDE_NUMBER = Pattern.compile("(?i)(bigint|decimal|numeric).*");

    private final String home;
    private final boolean keysPointToOneRow;
    private final Map<TableName, List<TableName>> parents;
    private final Set<TableName> withChildTables;
    private final Set<TableName> withKeysOfPartitions;
    private final Map<TableName, Table> tables = new TreeMap<>();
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
        this.withKeysOfPartitions =
                relations.childrenWithOwnKeys().stream().map(this::topmost).collect(Collectors.toSet());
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

    /** Returns another key that shares a column. Partitions may each declare one, and a value then means either table. */
    Optional<ForeignKey> rivalOf(ForeignKey key) {
        return find(key.table()).stream()
                .flatMap(table -> table.foreignKeys().stream())
                .filter(other -> !Collections.disjoint(other.columns(), key.columns()) && !other.equals(key))
                .filter(other -> withKeysOfPartitions.contains(key.table()))
                .findFirst();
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
     * As numbers, the texts 7 and 07 are equal, and SQLite keeps texts in a column that has no type. A float has too few
     * digits for a key, and a text and a number are compared as floats. A key's period need only overlap its target's.
     */
    private static boolean comparesLoosely(String target, String source) {
        if (target.equalsIgnoreCase(source)) {
            return target.endsWith("range");
        }
        boolean fromText =
                TEXT.matcher(source).matches() || UNTYPED.matcher(source).matches();
        if (BINARY.matcher(target).matches()) {
            return !fromText && !BINARY.matcher(source).matches();
        }
        if (TEXT.matcher(target).matches() || UNTYPED.matcher(target).matches() || target.equalsIgnoreCase("any")) {
            return !fromText;
        }
        return target.endsWith("range")
                || FLOAT.matcher(source).matches()
                || (TEXT.matcher(source).matches()
                        && WIDE_NUMBER.matcher(target).matches());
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
