package dev.sluice.jdbc.internal.tool;

import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableLookup;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.database.Databases;
import dev.sluice.jdbc.internal.dialect.Dialect;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Schema;
import java.util.List;

/** Shows a table's first rows. Only names that the catalog holds get into its SQL. */
final class PreviewRows extends DatabaseTool {
    PreviewRows(Databases databases) {
        super(
                databases,
                Databases.reader("preview_rows")
                        .title("Preview rows")
                        .description("Show some rows of a table, unsorted, to see what its values look like.")
                        .required("table", Schema.string())
                        .optional("columns", NAMES)
                        .optional("max_rows", MAX_ROWS)
                        .output(Schema.rows()));
    }

    @Override
    public ToolResult call(Call call) {
        long limit = call.rowLimit() + 1L;
        return read(call, reading -> {
            Table table = reading.table(call.arguments().string("table"));
            List<String> known = table.columns().stream().map(TableColumn::name).toList();
            List<String> asked = call.arguments().findStrings("columns").orElse(List.of());
            List<String> columns =
                    asked.stream().map(name -> column(known, name)).toList();
            return reading.rows(select(reading.dialect(), table.name(), columns, limit));
        });
    }

    /** Returns the query for some rows of these columns, or of all if none is named. */
    static String select(Dialect dialect, TableName table, List<String> columns, long limit) {
        String list =
                columns.isEmpty() ? "*" : columns.stream().map(dialect::quote).collect(joining(", "));
        return "SELECT " + list + " FROM " + dialect.quote(table) + " LIMIT " + limit;
    }

    private static String column(List<String> known, String given) {
        return TableLookup.among(known, given, "column", "See describe_table.");
    }
}
