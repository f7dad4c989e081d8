package dev.sluice.jdbc.internal.compare;

import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.compare.Pairing.Pair;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * How strictly two schemas are compared.
 *
 * @param acrossEngines whether like types are equal, and names match in any case
 * @param withKeys whether both engines have keys to compare
 */
public record Comparison(boolean acrossEngines, boolean withKeys) {
    /**
     * How two tables of one name differ.
     *
     * @param types the columns whose types differ, as {@code nullability} holds those of which only one takes nulls
     */
    public record Difference(
            Pair<Table> tables,
            Pairing<TableColumn> columns,
            List<Pair<TableColumn>> types,
            List<Pair<TableColumn>> nullability,
            Pairing<String> keys) {
        public boolean inKind() {
            return tables.first().kind() != tables.second().kind();
        }

        public boolean isNone() {
            return !inKind() && isWhole(columns) && types.isEmpty() && nullability.isEmpty() && isWhole(keys);
        }

        private static boolean isWhole(Pairing<?> pairing) {
            return pairing.onlyInFirst().isEmpty() && pairing.onlyInSecond().isEmpty();
        }
    }

    public Pairing<Table> pair(List<Table> first, List<Table> second) {
        return Pairing.of(first, second, table -> table.name().name(), acrossEngines);
    }

    /** Compares two tables. The order of columns does not count, and a view declares neither keys nor nullability. */
    public Difference difference(Pair<Table> tables) {
        Table first = tables.first();
        Table second = tables.second();
        boolean stored = first.kind() == TableKind.TABLE && second.kind() == TableKind.TABLE;
        Pairing<TableColumn> columns = Pairing.of(first.columns(), second.columns(), TableColumn::name, acrossEngines);
        return new Difference(
                tables,
                columns,
                columns.pairs().stream().filter(this::differInType).toList(),
                stored ? differingInNullability(tables, columns) : List.of(),
                stored && withKeys
                        ? Pairing.of(Keys.of(first), Keys.of(second), Function.identity(), acrossEngines)
                        : new Pairing<>(List.of(), List.of(), List.of()));
    }

    private boolean differInType(Pair<TableColumn> column) {
        String first = column.first().type();
        String second = column.second().type();
        return acrossEngines ? !Types.alike(first, second) : !Types.same(first, second);
    }

    /** SQLite reports a column of the primary key as nullable unless it is told otherwise, and no other engine does. */
    private static List<Pair<TableColumn>> differingInNullability(Pair<Table> tables, Pairing<TableColumn> columns) {
        Set<String> firstKey = Set.copyOf(tables.first().primaryKey());
        Set<String> secondKey = Set.copyOf(tables.second().primaryKey());
        return columns.pairs().stream()
                .filter(column -> column.first().nullable() != column.second().nullable()
                        && takesNull(column.first(), firstKey) != takesNull(column.second(), secondKey))
                .toList();
    }

    private static boolean takesNull(TableColumn column, Set<String> primaryKey) {
        return column.nullable() && !primaryKey.contains(column.name());
    }
}
