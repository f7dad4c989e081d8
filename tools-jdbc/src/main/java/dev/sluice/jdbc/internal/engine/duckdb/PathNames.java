package dev.sluice.jdbc.internal.engine.duckdb;

import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** DuckDB takes the name of a table that it does not have for a path, whether or not it is in quotes. */
final class PathNames {
    static final Pattern EXTENSION = Pattern.compile(
            "(?i)\\.(?:csv|tsv|json|jsonl|ndjson|parquet|gz|zst|db|ddb|duckdb|xlsx|avro|arrow|shp|gpkg|fgb)\\b");

    private PathNames() {}

    /** Refuses a name that could be a path, unless a table has it. */
    static void refuse(List<String> parts, Lookup lookup) throws SQLException {
        String joined = String.join(".", parts);
        boolean pathLike = EXTENSION.matcher(joined).find()
                || parts.stream().anyMatch(part -> part.contains(".") || part.contains("\\"));
        if (pathLike && !exists(parts, lookup)) {
            throw new ToolException(
                    ErrorCode.NOT_FOUND,
                    "There is no such table. SQL names tables, never files or URLs; list_tables shows them.");
        }
    }

    private static boolean exists(List<String> parts, Lookup lookup) throws SQLException {
        Syntax syntax = DuckDbSyntax.INSTANCE;
        String schema = parts.size() > 1 ? syntax.literal(parts.get(parts.size() - 2)) : "current_schema()";
        String database = parts.size() > 2 ? syntax.literal(parts.get(0)) : "current_database()";
        // Compared as DuckDB compares names, which ignores the case of ASCII letters alone.
        String table = parts.get(parts.size() - 1);
        return lookup
                .rows("SELECT table_name FROM system.information_schema.tables WHERE table_catalog = " + database
                        + " AND table_schema = " + schema + " AND lower(table_name) = lower(" + syntax.literal(table)
                        + ")")
                .stream()
                .anyMatch(
                        row -> !table.contains("\\") && Words.lower(row.get(0)).equals(Words.lower(table)));
    }
}
