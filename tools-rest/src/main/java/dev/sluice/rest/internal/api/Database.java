package dev.sluice.rest.internal.api;

import dev.sluice.rest.internal.json.Fields;
import dev.sluice.rest.internal.json.JsonReader;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One of an agent's databases, without the host and the login that the API sends too. */
public record Database(
        String id,
        @Nullable String name,
        @Nullable String engine,
        @Nullable String description,
        @Nullable Long tableCount,
        boolean active) {
    static @Nullable Database read(JsonReader in) throws IOException {
        Fields database = in.fields(name -> switch (name) {
            case "db_id", "db_name", "db_engine", "description" -> in.label();
            case "table_count" -> in.count();
            case "is_active" -> in.flag();
            default -> null;
        });
        return database == null
                ? null
                : new Database(
                        Objects.requireNonNullElse(database.text("db_id"), ""),
                        database.text("db_name"),
                        database.text("db_engine"),
                        database.text("description"),
                        database.get("table_count", Long.class),
                        database.flag("is_active", true));
    }
}
