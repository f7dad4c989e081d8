package dev.sluice.jdbc.internal.policy.tenant;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Which tables are partitions or children of others, and what they declare that their parents do not. */
final class Inheritance {
    private final Map<TableName, List<TableName>> parents;
    private final Set<TableName> withChildTables;
    private final Map<TableName, List<Field>> fields;
    private final Map<TableName, List<ForeignKey>> keysBeneath = new HashMap<>();

    Inheritance(Relations relations) throws SQLException {
        this.parents = relations.parents();
        this.withChildTables = relations.withChildTables();
        Directory directory = new Directory(relations);
        List<Relation> inherited = directory.findAll(withChildTables);
        this.fields = inherited.isEmpty()
                ? Map.of()
                : relations.fields(inherited.stream().map(Relation::name).toList());
        for (ForeignKey key : relations.unlistedKeys()) {
            ancestors(key.table())
                    .forEach(above -> keysBeneath
                            .computeIfAbsent(above, name -> new ArrayList<>())
                            .add(key));
        }
    }

    /** Returns the partitions and child tables. */
    Set<TableName> children() {
        return parents.keySet();
    }

    /** Tells whether a table has children that may repeat its keys, as partitions may not. */
    boolean hasChildTables(TableName table) {
        return withChildTables.contains(table);
    }

    Stream<TableName> ancestors(TableName table) {
        return parents.getOrDefault(table, List.of()).stream()
                .flatMap(parent -> Stream.concat(Stream.of(parent), ancestors(parent)));
    }

    TableName topmost(TableName table) {
        List<TableName> above = parents.getOrDefault(table, List.of());
        return above.isEmpty() ? table : topmost(above.get(0));
    }

    /** Returns the names of the columns that a table's children add to its own. */
    List<String> columnsBeneath(TableName table) {
        return fields.getOrDefault(table, List.of()).stream()
                .filter(field -> !field.isNameable())
                .map(Field::name)
                .toList();
    }

    /** Returns the keys that a table's partitions and children declare for themselves. */
    List<ForeignKey> keysBeneath(TableName table) {
        return keysBeneath.getOrDefault(table, List.of());
    }
}
