package dev.sluice.jdbc.internal.engine.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Origin;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads DuckDB's catalog for policy. Only the connection's own database can be named. */
final class DuckDbRelations implements Relations {
    private static final String NAMED = """
            SELECT * FROM (
                SELECT database_name, schema_name, table_name, table_oid, NULL FROM duckdb_tables()
                UNION ALL
                SELECT database_name, schema_name, view_name, view_oid, sql FROM duckdb_views())
            WHERE database_name = current_database()
                AND list_contains(list_transform(CAST(?::JSON AS VARCHAR[]), lambda n: lower(n)), lower(table_name))
            """;

    private static final String COLLATED =
            "SELECT schema_name, table_name FROM duckdb_tables() WHERE database_name = current_database() AND sql ILIKE '% COLLATE %'";

    private final Session session;
    private final Map<TableName, String> views = new HashMap<>();
    private @Nullable List<String> home;

    DuckDbRelations(Session session) {
        this.session = session;
    }

    private List<String> home() throws SQLException {
        if (home == null) {
            home = session.query("SELECT current_database(), current_schema()", Lookup::texts)
                    .get(0);
        }
        return home;
    }

    @Override
    public List<String> searchPath() throws SQLException {
        return Stream.of(home().get(1), "main").distinct().toList();
    }

    /** The database's own name may stand before the schema, or in its place. */
    @Override
    public List<String> schemasMeant(List<String> qualifiers) throws SQLException {
        boolean inDatabase = qualifiers.get(0).equalsIgnoreCase(home().get(0));
        if (qualifiers.size() == 1) {
            return inDatabase ? searchPath() : qualifiers;
        }
        return inDatabase && qualifiers.size() == 2 ? qualifiers.subList(1, 2) : List.of();
    }

    @Override
    public boolean isSoughtBesideView(List<String> qualifiers) throws SQLException {
        return qualifiers.isEmpty()
                || (qualifiers.size() == 1 && qualifiers.get(0).equalsIgnoreCase(home().get(0)));
    }

    @Override
    public boolean generatesWithAnyFunction() {
        return true;
    }

    @Override
    public boolean ignoresCase() {
        return true;
    }

    @Override
    public List<Relation> named(Collection<String> names) throws SQLException {
        return session.query(NAMED, this::relation, new String(Json.bytes(List.copyOf(names)), UTF_8));
    }

    private Relation relation(ResultSet row) throws SQLException {
        TableName name = new TableName(row.getString(2), row.getString(3));
        String view = row.getString(5);
        if (view != null) {
            views.put(name, view);
        }
        return new Relation(name, view == null ? Relation.Kind.STORED : Relation.Kind.DERIVED, row.getLong(4));
    }

    @Override
    public Map<TableName, List<Field>> fields(Collection<TableName> tables) throws SQLException {
        Map<TableName, List<Field>> fields = new HashMap<>();
        for (Table table : new DuckDbCatalog(session).read(Set.copyOf(tables)::contains)) {
            fields.put(
                    table.name(),
                    table.columns().stream()
                            .map(column -> DuckDbPolicy.field(
                                    column, table.primaryKey().contains(column.name())))
                            .map(field -> table.kind() == TableKind.VIEW ? field.unstored() : field)
                            .toList());
        }
        return fields;
    }

    /** A key goes by its bytes, whatever its column's collation. */
    @Override
    public Set<TableName> withCollatedKeys() throws SQLException {
        return Set.copyOf(session.query(COLLATED, row -> new TableName(row.getString(1), row.getString(2))));
    }

    @Override
    public Map<TableName, Origin> origins(Collection<TableName> derived) {
        Map<TableName, Origin> origins = new HashMap<>();
        for (TableName view : derived) {
            new DuckDbDefinition(views.getOrDefault(view, ""))
                    .query()
                    .ifPresent(query -> origins.put(view, Origin.ofQuery(query)));
        }
        return origins;
    }
}
