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
import java.util.stream.Stream;

/** A database's tables and the foreign keys between them. A partition or child table counts as its topmost parent. */
public final class KeyGraph {
    private final String home;
    private final Inheritance inheritance;
    private final Set<TableName> withCollatedKeys;
    private final boolean keysPointToOneRow;
    private final Map<TableName, List<ForeignKey>> unlistedTo = new HashMap<>();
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
        this.inheritance = new Inheritance(relations);
        this.withCollatedKeys = relations.withCollatedKeys();
        for (ForeignKey key : relations.unlistedKeys()) {
            unlistedTo
                    .computeIfAbsent(topmost(key.target()), name -> new ArrayList<>())
                    .add(key.from(topmost(key.table())));
        }
        for (Table table : outline) {
            if (!inheritance.children().contains(table.name())) {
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

    Inheritance inheritance() {
        return inheritance;
    }

    AmbiguousKeys ambiguousKeys() {
        return new AmbiguousKeys(this, withCollatedKeys, keysPointToOneRow);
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
        return inheritance.topmost(table);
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
