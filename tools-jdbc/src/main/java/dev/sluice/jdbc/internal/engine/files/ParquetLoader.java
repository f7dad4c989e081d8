package dev.sluice.jdbc.internal.engine.files;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.jdbc.internal.engine.duckdb.DuckDbSyntax;
import dev.sluice.jdbc.internal.engine.files.ImportResult.ImportedColumn;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a table of Parquet files: a view that reads them in place, or a copy if any is gzipped as a whole. */
final class ParquetLoader {
    private static final Syntax SQL = DuckDbSyntax.INSTANCE;
    private static final int MOST_DECIMAL_DIGITS = 38;

    private final ImportDatabase database;
    private final TableSource source;
    private final String files;
    private final Set<String> misfits = new HashSet<>();

    ParquetLoader(ImportDatabase database, TableSource source, Path scratch) throws IOException {
        this.database = database;
        this.source = source;
        StringJoiner files = new StringJoiner(", ", "[", "]");
        for (DataFile file : source.files()) {
            files.add(DataFile.literal(file.gzipped() ? unpack(file, scratch) : file.path()));
        }
        this.files = files.toString();
    }

    /** Parquet is read from its end, and so cannot be unpacked as it is read. */
    private Path unpack(DataFile file, Path scratch) throws IOException {
        Path plain = scratch.resolve(source.root().relativize(file.path()));
        Files.createDirectories(requireNonNull(plain.getParent()));
        try (InputStream packed = file.bytes()) {
            Files.copy(packed, plain);
        }
        return plain;
    }

    /** Makes the table, and returns its columns. */
    List<ImportedColumn> load(String table) throws UnreadableFile, SQLException {
        String codecs = "bool_or(compression IN ('LZ4', 'LZO')) AS unread";
        if (database.measure(codecs, "parquet_metadata(" + files + ")").has("unread")) {
            throw new UnreadableFile(
                    "it is compressed with LZO or Hadoop's LZ4, which DuckDB does not read. Save it with Snappy or Zstandard.");
        }
        // DuckDB's own reading of name=value folders takes in those above the root, and lets them overwrite a column.
        String reader = "read_parquet(" + files + ", union_by_name = true, hive_partitioning = false";
        Map<String, String> stored = database.columnTypes(reader + ")");
        List<SchemaField> fields = fields();
        // Only a condition on a column of this very name spares DuckDB the reading of other parts.
        String file = stored.keySet().stream().anyMatch("filename"::equalsIgnoreCase) ? "sluice filename" : "filename";
        Map<String, String> values = new LinkedHashMap<>();
        stored.keySet().forEach(name -> values.put(name, SQL.quoteName(name)));
        for (String key : source.files().get(0).partition().keySet()) {
            String name = stored.keySet().stream()
                    .filter(key::equalsIgnoreCase)
                    .findFirst()
                    .orElse(key);
            long partsWithIt = fields.stream()
                    .filter(field -> field.path().size() == 1 && field.column().equalsIgnoreCase(key))
                    .count();
            if (partsWithIt < source.files().size()) {
                String type = stored.containsKey(name) ? stored.get(name) : typeOf(key);
                if (stored.containsKey(name) && !allFit(key, type)) {
                    misfits.add(name);
                }
                String folder = "CAST(" + folderValue(key, file) + " AS " + type + ")";
                values.merge(name, folder, (own, other) -> "coalesce(" + own + ", " + other + ")");
            }
        }
        String selected = values.entrySet().stream()
                .map(column -> column.getValue() + " AS " + SQL.quoteName(column.getKey()))
                .collect(joining(", "));
        boolean inPlace = source.files().stream().noneMatch(DataFile::gzipped);
        database.run("CREATE " + (inPlace ? "VIEW " : "TABLE ") + table + " AS SELECT " + selected + " FROM " + reader
                + ", filename = " + SQL.literal(file) + ")");

        List<ImportedColumn> columns = new ArrayList<>();
        database.columnTypes(table)
                .forEach((name, type) ->
                        columns.add(column(name, type, stored.containsKey(name) ? label(name, fields) : name, fields)));
        return columns;
    }

    /** Returns SQL for the value of a row's innermost folder of one key.  */
    private String folderValue(String key, String fileColumn) {
        String folder = "(?s).*[/\\\\]" + key + "=([^/\\\\]*)[/\\\\]";
        Pattern pattern = Pattern.compile(folder);
        Set<String> cases = new LinkedHashSet<>();
        for (DataFile file : source.files()) {
            Matcher spelled = pattern.matcher(file.path().toString());
            String value = file.partition().getOrDefault(key, "");
            if (spelled.lookingAt() && !value.equals(spelled.group(1))) {
                cases.add(" WHEN " + SQL.literal(spelled.group(1)) + " THEN " + SQL.literal(value));
            }
        }
        String text = "regexp_extract(" + SQL.quoteName(fileColumn) + ", " + SQL.literal(folder) + ", 1)";
        String decoded = cases.isEmpty() ? text : "CASE " + text + String.join("", cases) + " ELSE " + text + " END";
        return "nullif(" + decoded + ", '')";
    }

    private String typeOf(String key) throws SQLException {
        if (folderValues(key).allMatch(value -> value.matches("0|-?[1-9]\\d{0,17}"))) {
            return "BIGINT";
        }
        return folderValues(key).allMatch(value -> value.matches("\\d{4}-\\d\\d-\\d\\d")) && allFit(key, "DATE")
                ? "DATE"
                : "VARCHAR";
    }

    private Stream<String> folderValues(String key) {
        return source.files().stream()
                .map(file -> file.partition().getOrDefault(key, ""))
                .filter(value -> !value.isEmpty())
                .distinct();
    }

    /** A folder's value is cast for each row that is read, so one that does not fit would fail only some queries. */
    private boolean allFit(String key, String type) throws SQLException {
        String values =
                folderValues(key).map(SQL::literal).collect(joining(", ", "unnest([", "]::VARCHAR[]) folders (name)"));
        return !database.measure("bool_or(TRY_CAST(name AS " + type + ") IS NULL) AS misfit", values)
                .has("misfit");
    }

    /** A column, or a field at any depth within it, and what DuckDB's reader would change in it. */
    private record SchemaField(List<String> path, boolean wideDecimal, boolean nanoseconds, String type) {
        String column() {
            return path.isEmpty() ? "" : path.get(0);
        }
    }

    private List<SchemaField> fields() throws SQLException {
        // Spark, which writes most INT96 timestamps, has nothing finer than microseconds.
        String bySpark = "count(DISTINCT file_name) FILTER (CAST(key AS VARCHAR) LIKE 'org.apache.spark.%') AS n";
        boolean spark =
                database.measure(bySpark, "parquet_kv_metadata(" + files + ")").get("n")
                        == source.files().size();
        String sql = """
                SELECT name, coalesce(num_children, 0), precision > %s,
                    type = 'INT96' OR (duckdb_type LIKE '%%WITH TIME ZONE' AND logical_type LIKE '%%NANOS=Nano%%'),
                    regexp_replace(coalesce(duckdb_type, ''), '^(TINYINT|SMALLINT|INTEGER|BIGINT|FLOAT|DOUBLE)$', 'NUMBER')
                FROM parquet_schema(%s)""".formatted(MOST_DECIMAL_DIGITS, files);
        // Each file's schema is a tree, listed depth first from its root. This is the way from there to the field at
        // hand.
        List<String> path = new ArrayList<>();
        Deque<Integer> childrenLeft = new ArrayDeque<>();
        return database.query(sql, row -> {
            path.subList(childrenLeft.size(), path.size()).clear();
            path.add(row.getString(1));
            if (!childrenLeft.isEmpty()) {
                childrenLeft.push(childrenLeft.pop() - 1);
            }
            childrenLeft.push(row.getInt(2));
            while (!childrenLeft.isEmpty() && childrenLeft.element() == 0) {
                childrenLeft.pop();
            }
            return new SchemaField(
                    List.copyOf(path.subList(1, path.size())),
                    row.getBoolean(3),
                    row.getBoolean(4) && !spark,
                    row.getString(5));
        });
    }

    /** Returns what the file calls a column. DuckDB calls the second of two of one name {@code name_1}. */
    private static String label(String name, List<SchemaField> fields) {
        String stem = stem(name);
        Set<String> labels = fields.stream().map(SchemaField::column).collect(toSet());
        return !labels.contains(name)
                        || labels.stream().filter(stem::equalsIgnoreCase).count() > 1
                ? stem
                : name;
    }

    private ImportedColumn column(String name, String type, String label, List<SchemaField> fields) {
        List<SchemaField> own = fields.stream()
                .filter(field ->
                        field.column().equalsIgnoreCase(label) || field.column().equals(name))
                .toList();
        boolean nanoseconds = own.stream().anyMatch(SchemaField::nanoseconds);
        String refusal = "";
        if (own.stream().anyMatch(SchemaField::wideDecimal)) {
            refusal = "it has decimals of over " + MOST_DECIMAL_DIGITS
                    + " digits, which DuckDB would misread. Save them with fewer, or as text.";
        } else if (type.startsWith("DECIMAL") && own.stream().anyMatch(field -> scale(field.type()) > scale(type))) {
            refusal =
                    "its parts have decimals that no one type can hold, so DuckDB would round them. Save them with one type.";
        } else if (misfits.contains(name)) {
            refusal = "the name of a folder gives it a value that is not of its type. Rename that folder.";
        } else if (nanoseconds && !source.options().is("nanoseconds", "drop")) {
            refusal =
                    "its timestamps may hold nanoseconds, which DuckDB would cut. Set nanoseconds=drop to read them to the microsecond.";
        }
        String note = nanoseconds ? "Its timestamps are read to the microsecond." : "";
        Collection<List<SchemaField>> byPath = own.stream()
                .collect(groupingBy(field -> Words.fold(field.path().toString())))
                .values();
        long partsWithIt =
                own.stream().filter(field -> field.path().size() == 1).count();
        boolean inSomeParts =
                byPath.stream().anyMatch(parts -> parts.size() < source.files().size());
        // Each part is cast as it is read, ahead of a filter. Only a cast among plain numbers, or to text, cannot fail.
        boolean isCast = !type.equals("VARCHAR")
                && byPath.stream()
                        .anyMatch(parts -> parts.size() < partsWithIt
                                || parts.stream()
                                                .map(SchemaField::type)
                                                .distinct()
                                                .count()
                                        > 1);
        return new ImportedColumn(
                name,
                type,
                label,
                note,
                refusal,
                new Field.Inferred(
                        inSomeParts || isCast, repeatsAName(fields) ? stems(name) : List.of(), null, false, isCast));
    }

    private static int scale(String type) {
        return type.startsWith("DECIMAL(") ? Integer.parseInt(type.replaceAll(".*, ?|\\).*", "")) : 0;
    }

    /** Tells whether some part has two columns of one name, so that any numbered name may be DuckDB's own. */
    private static boolean repeatsAName(List<SchemaField> fields) {
        Set<String> inPart = new HashSet<>();
        for (SchemaField field : fields) {
            if (field.path().isEmpty()) {
                inPart.clear();
            } else if (field.path().size() == 1 && !inPart.add(Words.fold(field.column()))) {
                return true;
            }
        }
        return false;
    }

    private static List<String> stems(String name) {
        return Stream.iterate(name, each -> each.matches("(?s).*_\\d+"), ParquetLoader::stem)
                .map(ParquetLoader::stem)
                .toList();
    }

    private static String stem(String name) {
        return name.replaceFirst("_\\d+$", "");
    }
}
