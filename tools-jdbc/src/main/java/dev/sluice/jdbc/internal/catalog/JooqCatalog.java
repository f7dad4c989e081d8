package dev.sluice.jdbc.internal.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.jdbc.internal.session.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The catalog of any engine that jOOQ can read, and so of one that brings none of its own. It reads a schema at a time,
 * which is slow where there are thousands of tables.
 */
public final class JooqCatalog implements Catalog {
    private final Session session;
    private final Set<String> systemSchemas;
    private final JooqStructure.Reader reader;
    private final CatalogVersions versions;
    private @Nullable JooqStructure latest;

    /** Takes the names of the engine's own schemas in lower case. */
    public JooqCatalog(Session session, Set<String> systemSchemas) {
        this(session, systemSchemas, JooqStructure::read, CatalogVersions.NONE);
    }

    public JooqCatalog(
            Session session, Set<String> systemSchemas, JooqStructure.Reader reader, CatalogVersions versions) {
        this.versions = versions;
        this.session = session;
        this.systemSchemas = systemSchemas;
        this.reader = reader;
    }

    private JooqStructure read(List<String> outlined) throws SQLException {
        JooqStructure structure = session.withConnection(connection -> reader.read(connection, outlined));
        latest = structure;
        return structure;
    }

    private JooqStructure names() throws SQLException {
        return latest == null ? read(List.of()) : latest;
    }

    /** A plain query needs this, and must not wait for jOOQ to load. */
    @Override
    public String defaultSchema() throws SQLException {
        return requireNonNullElse(session.withConnection(Connection::getSchema), "");
    }

    @Override
    public List<String> schemas() throws SQLException {
        return names().schemas().stream()
                .filter(name -> !systemSchemas.contains(name.toLowerCase(Locale.ROOT)))
                .sorted()
                .toList();
    }

    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        return outline(schemas).stream().map(Table::summary).toList();
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        return names().names().stream()
                .filter(table -> table.name().equalsIgnoreCase(name))
                .toList();
    }

    @Override
    public Optional<Table> describe(TableName name) throws SQLException {
        return outline(List.of(name.schema())).stream()
                .filter(table -> table.name().equals(name))
                .findFirst();
    }

    @Override
    public List<Table> outline(List<String> schemas) throws SQLException {
        return read(schemas).outline();
    }

    @Override
    public CatalogVersions newVersions() {
        return versions;
    }

    @Override
    public boolean outlinesInFull() {
        return true;
    }
}
