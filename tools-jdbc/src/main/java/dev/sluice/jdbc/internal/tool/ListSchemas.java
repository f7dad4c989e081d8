package dev.sluice.jdbc.internal.tool;

import dev.sluice.jdbc.internal.database.Databases;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import dev.sluice.tool.Schema;
import java.util.Comparator;
import java.util.List;

/** Names a connection's schemas. */
final class ListSchemas extends DatabaseTool {
    private static final Schema SCHEMA =
            Schema.object().required("name", Schema.string()).optional("default", Schema.bool());

    ListSchemas(Databases databases) {
        super(
                databases,
                Databases.reader("list_schemas")
                        .title("List schemas")
                        .description("List schemas. Tables in the default one need no prefix.")
                        .output(Room.withTruncation(Schema.object().required("schemas", Schema.arrayOf(SCHEMA)))));
    }

    @Override
    public ToolResult call(Call call) {
        return read(call, reading -> {
            String home = reading.view().defaultSchema();
            List<String> names = reading.view().schemas().stream()
                    .sorted(Comparator.comparing(name -> !name.equals(home)))
                    .toList();
            Room room = new Room(call);
            List<Object> schemas = room.fit(
                    names,
                    name -> new Fields()
                            .put("name", name)
                            .putIfAny("default", name.equals(home))
                            .toMap());
            return room.finish(
                    new Fields().put("schemas", schemas),
                    "There are more schemas than one result holds. Use search_schema, or page through list_tables.");
        });
    }
}
