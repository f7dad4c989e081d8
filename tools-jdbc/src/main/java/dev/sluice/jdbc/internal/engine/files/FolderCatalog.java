package dev.sluice.jdbc.internal.engine.files;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDbPolicy;
import dev.sluice.jdbc.internal.engine.files.ImportResult.ImportedColumn;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Origin;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder's tables, for the tools and for policy. Only a question about columns has a file read. */
final class FolderCatalog implements Catalog, Relations {
    private static final int MOST_NAMED_FILES = 10;

    private final Folder folder;
    private final Session session;
    private final UnaryOperator<ImportResult> redaction;

    /** @param redaction takes out of what was read whatever the account must not be told */
    FolderCatalog(Folder folder, Session session, UnaryOperator<ImportResult> redaction) {
        this.redaction = redaction;
        this.folder = folder;
        this.session = session;
    }

    /** The folder is looked at when the session's transaction begins. */
    private Stream<FileTable> all() throws SQLException {
        session.connection();
        return folder.tables().values().stream();
    }

    private Optional<ImportResult> read(TableName table) throws SQLException {
        session.connection();
        return folder.read(TableSource.key(table), new FileWait(session.call())).map(redaction);
    }

    @Override
    public String defaultSchema() {
        return FolderScan.ROOT_SCHEMA;
    }

    @Override
    public List<String> schemas() throws SQLException {
        return Stream.concat(
                        Stream.of(defaultSchema()),
                        all().map(table -> table.name().schema()))
                .distinct()
                .sorted()
                .toList();
    }

    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        return all().filter(table -> schemas.contains(table.name().schema()))
                .map(table -> new TableSummary(
                        table.name(),
                        TableKind.TABLE,
                        table.result().map(redaction).map(ImportResult::comment).orElse(null),
                        List.of()))
                .toList();
    }

    @Override
    public List<String> notes() throws SQLException {
        session.connection();
        List<String> files = List.copyOf(folder.passedOver());
        String named = files.stream().limit(MOST_NAMED_FILES).map(Texts::quote).collect(joining(", "));
        return files.isEmpty()
                ? List.of()
                : List.of("Files that are not read as tables (" + files.size() + "): " + named
                        + (files.size() > MOST_NAMED_FILES ? " and more." : "."));
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        return all().map(FileTable::name)
                .filter(table -> table.name().equalsIgnoreCase(name))
                .toList();
    }

    @Override
    public Optional<Table> describe(TableName name) throws SQLException {
        Optional<ImportResult> read = read(name);
        Optional<String> problem = read.map(ImportResult::problem);
        if (problem.isPresent()) {
            throw new ToolException(
                    ErrorCode.SQL_ERROR,
                    "Table " + Texts.quote(name.relativeTo(defaultSchema())) + ": " + problem.get());
        }
        return read.map(contents -> table(name, contents));
    }

    /** A file that cannot be read has no columns here, and does not fail the rest. */
    @Override
    public List<Table> outline(List<String> schemas) throws SQLException {
        List<Table> tables = new ArrayList<>();
        for (TableSummary table : tables(schemas)) {
            read(table.name()).ifPresent(contents -> tables.add(table(table.name(), contents)));
        }
        return tables;
    }

    private static Table table(TableName name, ImportResult contents) {
        List<TableColumn> columns =
                contents.columns().stream().map(ImportedColumn::described).toList();
        return new Table(
                name, TableKind.TABLE, contents.comment(), columns, List.of(), List.of(), List.of(), List.of());
    }

    @Override
    public Map<TableName, Long> rowEstimates(List<String> schemas) throws SQLException {
        Map<TableName, Long> estimates = new HashMap<>();
        all().filter(table -> schemas.contains(table.name().schema()))
                .forEach(table ->
                        table.result().map(ImportResult::rows).ifPresent(rows -> estimates.put(table.name(), rows)));
        return estimates;
    }

    @Override
    public List<String> searchPath() {
        return List.of(defaultSchema());
    }

    @Override
    public List<String> schemasMeant(List<String> qualifiers) {
        boolean inDatabase = qualifiers.size() == 2 && qualifiers.get(0).equalsIgnoreCase("memory");
        return List.of(inDatabase ? qualifiers.get(1) : String.join(".", qualifiers));
    }

    @Override
    public boolean ignoresCase() {
        return true;
    }

    @Override
    public List<Relation> named(Collection<String> names) throws SQLException {
        Set<String> wanted =
                names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
        return all().filter(table -> wanted.contains(table.name().name().toLowerCase(Locale.ROOT)))
                .map(table -> new Relation(table.name(), kind(table), 0))
                .toList();
    }

    private Relation.Kind kind(FileTable table) {
        return table.source().link() && !targets(table).isEmpty() ? Relation.Kind.DERIVED : Relation.Kind.STORED;
    }

    @Override
    public Map<TableName, List<Field>> fields(Collection<TableName> tables) throws SQLException {
        Map<TableName, List<Field>> fields = new HashMap<>();
        for (TableName table : tables) {
            Optional<List<ImportedColumn>> columns = read(table).map(ImportResult::columns);
            if (columns.isPresent()) {
                Set<String> keys = partitionKeys(table);
                fields.put(
                        table,
                        columns.get().stream()
                                .map(column -> field(column, keys))
                                .toList());
            }
        }
        return fields;
    }

    /** Returns, in lower case, the names of the {@code name=value} folders in whose order a table's parts are read. */
    private Set<String> partitionKeys(TableName table) {
        return Stream.ofNullable(folder.tables().get(TableSource.key(table)))
                .flatMap(found -> found.source().files().stream().limit(1))
                .flatMap(part -> part.partition().keySet().stream())
                .map(Words::lower)
                .collect(Collectors.toSet());
    }

    /** A column that had to be renamed is hidden with the one whose name it bears in the file. A refused one fails as it is read. */
    private static Field field(ImportedColumn column, Set<String> partitionKeys) {
        Field own = DuckDbPolicy.field(column.described(), false);
        String sameAs = column.isRenamed() ? column.label() : null;
        boolean partitions = partitionKeys.contains(Words.lower(column.label()));
        return new Field(
                own.name(),
                own.type(),
                own.family(),
                false,
                true,
                sameAs,
                !column.isRefused() && !column.inferred().cast(),
                false,
                partitions,
                column.inferred(),
                null,
                false);
    }

    /** A link shows another table's file, and so is judged as a view of that table. */
    @Override
    public Map<TableName, Origin> origins(Collection<TableName> derived) throws SQLException {
        return all().filter(table -> derived.contains(table.name()))
                .collect(Collectors.toMap(FileTable::name, link -> Origin.ofTables(targets(link))));
    }

    private List<TableName> targets(FileTable link) {
        Path target = link.source().files().get(0).path();
        return folder.tables().values().stream()
                .map(FileTable::source)
                .filter(other -> !other.link()
                        && other.files().stream().anyMatch(file -> file.path().equals(target)))
                .map(TableSource::table)
                .toList();
    }
}
