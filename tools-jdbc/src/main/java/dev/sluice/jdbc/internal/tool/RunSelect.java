package dev.sluice.jdbc.internal.tool;

import dev.sluice.jdbc.internal.database.Databases;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Schema;

/** Runs a caller's query. */
final class RunSelect extends DatabaseTool {
    RunSelect(Databases databases) {
        super(
                databases,
                Databases.reader("run_select")
                        .title("Run a query")
                        .description(
                                "Run one read-only SELECT or WITH in the connection's dialect. Results are capped, so filter"
                                        + " and aggregate in SQL; `truncated` says rows were left out. Decimals and huge integers come as exact strings.")
                        .required("sql", Schema.string())
                        .optional("max_rows", MAX_ROWS)
                        .output(Schema.rows()));
    }

    @Override
    public ToolResult call(Call call) {
        return read(call, reading -> reading.rows(call.arguments().string("sql")));
    }
}
