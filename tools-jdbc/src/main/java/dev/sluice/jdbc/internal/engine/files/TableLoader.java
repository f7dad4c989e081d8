package dev.sluice.jdbc.internal.engine.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.engine.duckdb.DuckDbSyntax;
import dev.sluice.jdbc.internal.engine.duckdb.Labels;
import dev.sluice.jdbc.internal.engine.files.ImportResult.ImportedColumn;
import dev.sluice.jdbc.internal.engine.files.RawTable.RawColumn;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.sql.Syntax;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Makes a table of a file, a sheet or a partitioned folder. */
final class TableLoader {
    private static final Syntax SQL = DuckDbSyntax.INSTANCE;

    private final TableSource source;
    private final ImportDatabase database;
    private final Path scratch;
    private final String schema;
    private final String table;

    TableLoader(TableSource source, Connection connection, Path scratch) {
        this.source = source;
        this.database = new ImportDatabase(connection);
        this.scratch = scratch;
        this.schema = "memory." + SQL.quoteName(source.table().schema());
        this.table = schema + "." + SQL.quoteName(source.table().name());
    }

    ImportResult load() throws IOException, SQLException {
        database.run("CREATE SCHEMA IF NOT EXISTS " + schema);
        if (source.format() == DataFile.Format.PARQUET) {
            return new ImportResult(new ParquetLoader(database, source, scratch).load(table), null, List.of(), null);
        }
        Optional<ImportResult> quickly = readInPlace();
        ImportResult contents = quickly.isPresent() ? quickly.get() : readStaged();
        // A trail that was still empty when the folder was looked at may have had its first line since.
        if (SluiceFiles.areAmong(source)) {
            throw new UnreadableFile(UnreadableFile.CHANGED);
        }
        return contents;
    }

    /** Has DuckDB read a large, regular CSV file by itself. Staging has the messages for whatever it rejects. */
    private Optional<ImportResult> readInPlace() throws IOException {
        DataFile file = source.files().get(0);
        if (file.format() != DataFile.Format.DELIMITED || !file.partition().isEmpty()) {
            return Optional.empty();
        }
        Optional<RawTable> cells = new CsvFile(file).inPlace();
        try {
            return cells.isEmpty() ? Optional.empty() : store(cells.get());
        } catch (SQLException irregular) {
            return Optional.empty();
        }
    }

    private ImportResult readStaged() throws IOException, SQLException {
        StagingWriter staging = new StagingWriter(scratch);
        for (DataFile file : source.files()) {
            switch (file.format()) {
                case JSON -> new JsonFile(file).stage(staging);
                case WORKBOOK -> new WorkbookSheet(file, requireNonNull(source.sheet())).stage(staging);
                default -> new CsvFile(file).stage(staging);
            }
        }
        return store(staging.cells()).orElseThrow();
    }

    /** Makes the table, unless some row is {@linkplain RawTable#irregular irregular}. */
    private Optional<ImportResult> store(RawTable cells) throws SQLException {
        List<Conversion> conversions =
                new TypeInference(database, cells, source).infer().orElse(null);
        if (conversions == null) {
            return Optional.empty();
        }
        List<String> names =
                Labels.distinct(cells.columns().stream().map(RawColumn::label).toList());
        String select = IntStream.range(0, names.size())
                .mapToObj(i -> conversions.get(i).sql() + " AS " + SQL.quoteName(names.get(i)))
                .collect(joining(", "));
        database.run("CREATE TABLE " + table + " AS SELECT " + select + " FROM " + cells.from());

        List<ImportedColumn> columns = new ArrayList<>();
        database.columnTypes(table).forEach((name, type) -> {
            RawColumn given = cells.columns().get(columns.size());
            Conversion made = conversions.get(columns.size());
            Field.Inferred inferred = new Field.Inferred(
                    given.optional(),
                    given.otherLabels(),
                    made.asJson(),
                    made.refusal().isEmpty());
            columns.add(new ImportedColumn(name, type, given.label(), made.note(), made.refusal(), inferred));
        });
        long rows = database.measure("count(*) AS n", table).get("n");
        return Optional.of(new ImportResult(columns, rows, cells.notes(), null));
    }
}
