package dev.sluice.jdbc.internal.tool;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.database.Databases;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Schema;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a table's columns, keys and indexes and, on request, a profile of its values. */
final class DescribeTable extends DatabaseTool {
    private static final Schema COLUMN = Schema.object()
            .required("name", Schema.string())
            .required("type", Schema.string())
            .required("nullable", Schema.bool())
            .optional("default", Schema.string())
            .optional("comment", Schema.string())
            .optional("values", NAMES)
            .optional("masked", Schema.bool())
            .optional("null_share", Schema.number())
            .optional("min", Schema.any())
            .optional("max", Schema.any())
            .optional("common", Schema.arrayOf(Schema.any()));

    private static final Schema KEY = Schema.object()
            .required("table", Schema.string())
            .required("columns", NAMES)
            .required("referenced_table", Schema.string())
            .required("referenced_columns", NAMES);

    private static final Schema INDEX = Schema.object()
            .required("name", Schema.string())
            .required("columns", NAMES)
            .required("unique", Schema.bool())
            .optional("where", Schema.string());

    private static final Schema RESULT = Schema.object()
            .required("schema", Schema.string())
            .required("name", Schema.string())
            .required("kind", Schema.string())
            .optional("comment", Schema.string())
            .required("columns", Schema.arrayOf(COLUMN))
            .required("primary_key", NAMES)
            .required("foreign_keys", Schema.arrayOf(KEY))
            .required("referenced_by", Schema.arrayOf(KEY))
            .required("indexes", Schema.arrayOf(INDEX))
            .optional("row_filtered", Schema.bool())
            .optional("sampled_rows", Schema.integer());

    DescribeTable(Databases databases) {
        super(
                databases,
                Databases.reader("describe_table")
                        .title("Describe a table")
                        .description("Show a table's columns, types, keys and indexes. Read it before writing SQL.")
                        .required("table", Schema.string().described("name or schema.name"))
                        .optional(
                                "profile",
                                Schema.bool()
                                        .described(
                                                "Add null share, min, max and common values of up to 1,000 rows, which may miss the newest"))
                        .output(Room.withTruncation(RESULT)));
    }

    @Override
    public ToolResult call(Call call) {
        return read(call, reading -> {
            Table table = reading.table(call.arguments().string("table"));
            Profile profile = call.arguments().flag("profile") ? Profile.sample(call, reading, table) : null;
            return describe(new Room(call), reading.view(), table, profile);
        });
    }

    private static ToolResult describe(Room room, AccountView view, Table table, @Nullable Profile profile)
            throws SQLException {
        String home = view.defaultSchema();
        Set<String> masked = view.maskedColumns(table.name());
        Fields result = new Fields()
                .put("schema", table.name().schema())
                .put("name", table.name().name())
                .put("kind", table.kind().id())
                .putIfAny("comment", room.comment(table.comment()));
        room.reserve(List.of(result.toMap(), table.primaryKey()));
        result.put("columns", room.fit(table.columns(), column -> spell(column, masked, room, profile)))
                .put("primary_key", table.primaryKey())
                .put("foreign_keys", room.fit(table.foreignKeys(), key -> spell(key, home)))
                .put("referenced_by", room.fit(table.referencedBy(), key -> spell(key, home)))
                .put("indexes", room.fit(table.indexes(), DescribeTable::spell))
                .putIfAny("row_filtered", view.isRowFiltered(table.name()))
                .putIfAny("sampled_rows", profile == null ? null : profile.rows());
        return room.finish(result, "Not all of this table fits. Find other columns with search_schema.");
    }

    private static Object spell(TableColumn column, Set<String> masked, Room room, @Nullable Profile profile) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(new Fields()
                .put("name", column.name())
                .putIfAny("type", room.comment(column.type()))
                .put("nullable", column.nullable())
                .putIfAny("default", room.comment(column.defaultValue()))
                .putIfAny("comment", room.comment(column.comment()))
                .putIfAny("values", column.values())
                .putIfAny("masked", masked.contains(column.name()))
                .toMap());
        if (profile != null) {
            fields.putAll(profile.of(column.name()));
        }
        return fields;
    }

    private static Object spell(ForeignKey key, String home) {
        return new Fields()
                .put("table", key.table().relativeTo(home))
                .put("columns", key.columns())
                .put("referenced_table", key.target().relativeTo(home))
                .put("referenced_columns", key.targetColumns())
                .toMap();
    }

    private static Object spell(Index index) {
        return new Fields()
                .put("name", index.name())
                .put("columns", index.columns())
                .put("unique", index.unique())
                .putIfAny("where", index.condition())
                .toMap();
    }
}
