package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.sql.FromItem;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Some items of one FROM clause, and the stored columns that names find among them. In doubt, a name finds none. */
public final class FromScope {
    private final Sources sources;
    private final List<Source> known = new ArrayList<>();
    private final Map<String, List<FromItem>> byName = new HashMap<>();
    private final Map<String, List<Binding>> byColumn = new HashMap<>();
    private final Optional<Source> first;
    private boolean mergesColumns;
    private boolean mergesRightward;
    private boolean hasOpaqueItem;

    FromScope(Sources sources, List<FromItem> items) {
        this.sources = sources;
        this.first = items.stream().findFirst().flatMap(this::sourceOf);
        items.forEach(this::add);
    }

    private void add(FromItem item) {
        boolean merges = item.natural() || item.using().isPresent();
        mergesColumns |= merges;
        // After such a join the merged column has values that the first table lacks.
        mergesRightward |= merges && (item.join() == FromItem.Join.RIGHT || item.join() == FromItem.Join.FULL);
        if (!item.nested().isEmpty() && item.alias().isEmpty()) {
            item.nested().forEach(this::add);
            return;
        }
        Optional<Source> source = sourceOf(item);
        source.ifPresent(known::add);
        hasOpaqueItem |= source.isEmpty();
        nameOf(item)
                .ifPresent(name -> byName.computeIfAbsent(fold(name), key -> new ArrayList<>())
                        .add(item));
    }

    /** Returns the stored tables here whose columns go by their own names. */
    public List<Source> sources() {
        return known;
    }

    /** Tells whether any item here goes by this name, in any case. */
    public boolean has(String name) {
        return byName.containsKey(fold(name));
    }

    /** Returns the column that {@code column} or {@code table.column} means here. */
    public Optional<Binding> bind(Name name) {
        List<Binding> holders = holders(name.simple());
        if (name.isQualified()) {
            return name.qualifier()
                    .flatMap(this::named)
                    .filter(source -> name.parts().size() == 2 || isStoredAs(source, name))
                    .flatMap(source -> holders.stream()
                            .filter(holder -> holder.source().equals(source))
                            .findFirst());
        }
        // If an item of unknown columns had it too, the engine would reject the name, unless a join merges the two.
        if (holders.isEmpty() || (mergesColumns && hasOpaqueItem)) {
            return Optional.empty();
        }
        Binding leftmost = holders.get(0);
        boolean certain = holders.size() == 1
                || (mergesColumns
                        && !mergesRightward
                        && holders.stream().allMatch(holder -> holder.comparesLike(leftmost, false)));
        return certain ? Optional.of(leftmost) : Optional.empty();
    }

    /**
     * Returns the column whose value a name has here, though a join may have merged it with one of an unknown type. The
     * first table gives a merged column its values.
     */
    public Optional<Binding> bindValue(Name name) {
        return bind(name)
                .or(() -> holders(name.simple()).stream()
                        .filter(holder -> !name.isQualified() && !mergesRightward)
                        .filter(holder -> first.equals(Optional.of(holder.source())))
                        .findFirst());
    }

    /** With its schema, a column passes over every alias and every other schema's table. */
    private static boolean isStoredAs(Source source, Name column) {
        Name schema = new Name(column.parts().subList(0, column.parts().size() - 2));
        return source.reference().alias().isEmpty()
                && source.exposure().name().schema().equals(schema.toString());
    }

    private List<Binding> holders(String column) {
        if (byColumn.isEmpty()) {
            for (Source source : known) {
                for (ShownColumn each : source.columns()) {
                    byColumn.computeIfAbsent(sources.columnKey(each.name()), key -> new ArrayList<>())
                            .add(new Binding(source, each));
                }
            }
        }
        return byColumn.getOrDefault(sources.columnKey(column), List.of());
    }

    /** Returns the one stored table here that goes by a name. */
    public Optional<Source> named(String name) {
        List<FromItem> items = byName.getOrDefault(fold(name), List.of());
        boolean certain = items.size() == 1
                && (sources.query().syntax().has(Trait.CASELESS_NAMES)
                        || nameOf(items.get(0)).equals(Optional.of(name)));
        return certain ? sourceOf(items.get(0)) : Optional.empty();
    }

    private Optional<Source> sourceOf(FromItem item) {
        return item.table().flatMap(sources::at).filter(source -> !source.isRenamed());
    }

    private static Optional<String> nameOf(FromItem item) {
        return item.alias()
                .map(alias -> alias.name().value())
                .or(() -> item.table().map(table -> table.name().simple()));
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
