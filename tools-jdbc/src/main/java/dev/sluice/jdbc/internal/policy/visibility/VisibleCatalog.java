package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The catalog that a copy of the database would have if it held only what one account may see. */
public final class VisibleCatalog implements Catalog {

    private final Catalog catalog;
    private final Visibility visibility;
    private final PolicyDialect dialect;

    public VisibleCatalog(Catalog catalog, Visibility visibility, PolicyDialect dialect) {
        this.dialect = dialect;
        this.catalog = catalog;
        this.visibility = visibility;
    }

    @Override
    public String defaultSchema() throws SQLException {
        return visibility.directory().home();
    }

    /** A schema with nothing to show is left out, since its name may be all that there is to hide. */
    @Override
    public List<String> schemas() throws SQLException {
        List<String> schemas = catalog.schemas();
        Set<String> shown = new HashSet<>(Set.of(defaultSchema()));
        listed(schemas).forEach(table -> shown.add(table.name().schema()));
        return schemas.stream().filter(shown::contains).toList();
    }

    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        return outline(schemas).stream().map(Table::summary).toList();
    }

    private List<Relation> listed(List<String> schemas) throws SQLException {
        return visibility.findAll(
                catalog.tables(schemas.stream().filter(visibility::reaches).toList()).stream()
                        .map(TableSummary::name)
                        .toList());
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        return visibility.findAll(catalog.tablesNamed(name)).stream()
                .map(Relation::name)
                .toList();
    }

    @Override
    public Optional<Table> describe(TableName name) throws SQLException {
        Optional<Relation> relation = visibility.find(name);
        Optional<Table> whole = relation.isPresent() ? catalog.describe(name) : Optional.empty();
        if (relation.isEmpty() || whole.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(shown(whole.get(), relation.get()));
    }

    @Override
    public List<Table> outline(List<String> schemas) throws SQLException {
        List<Table> tables =
                catalog.outline(schemas.stream().filter(visibility::reaches).toList());
        List<TableName> names = tables.stream().map(Table::name).toList();
        visibility.directory().loadFields(visibility.findAll(names));
        List<Table> shown = new ArrayList<>();
        for (Table table : tables) {
            Optional<Relation> relation = visibility.find(table.name());
            if (relation.isPresent()) {
                shown.add(shown(table, relation.get()));
            }
        }
        return shown;
    }

    private Table shown(Table table, Relation relation) throws SQLException {
        ShownTable shown = new ShownTable(table, visibility.exposure(relation));
        List<ForeignKey> keys = shownKeys(table.foreignKeys());
        return new Table(
                table.name(),
                table.kind(),
                table.comment(),
                shown.columns(),
                shown.primaryKey(),
                keys,
                shownKeys(table.referencedBy()),
                shown.indexes(keys, dialect),
                shown.checks(),
                null);
    }

    private List<ForeignKey> shownKeys(List<ForeignKey> keys) throws SQLException {
        visibility.loadColumnRules(visibility.findAll(keys.stream()
                .flatMap(key -> Stream.of(key.table(), key.target()))
                .toList()));
        List<ForeignKey> shown = new ArrayList<>();
        for (ForeignKey key : keys) {
            if (shows(key.table(), key.columns()) && shows(key.target(), key.targetColumns())) {
                shown.add(key);
            }
        }
        return shown;
    }

    /** Returns the listed tables that are seen whole. An estimate of any other's rows may rest on its size in bytes. */
    public Set<TableName> seenWhole(List<String> schemas) throws SQLException {
        Set<TableName> whole = new HashSet<>();
        List<Relation> tables = listed(schemas);
        visibility.loadColumnRules(tables);
        for (Relation table : tables) {
            if (!visibility.mayKeepColumnsBack(table)
                    || (visibility.filters(table).isEmpty()
                            && visibility.exposure(table).showsEveryColumn())) {
                whole.add(table.name());
            }
        }
        return whole;
    }

    private boolean shows(TableName table, List<String> columns) throws SQLException {
        Optional<Relation> relation = visibility.find(table);
        return relation.isPresent()
                && visibility.hiddenColumns(relation.get()).stream()
                        .noneMatch(hidden -> columns.stream().anyMatch(hidden::equalsIgnoreCase));
    }
}
