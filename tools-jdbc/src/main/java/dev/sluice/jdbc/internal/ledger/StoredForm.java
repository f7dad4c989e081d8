package dev.sluice.jdbc.internal.ledger;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.deser.std.StdDelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.sluice.internal.text.Json;
import java.time.Instant;
import java.util.Optional;

/** The JSON in which the parts of a change are kept: {@code {"v": 1, "data": {...}}}. */
final class StoredForm {
    private static final int VERSION = 1;

    private static final ObjectMapper MAPPER = Json.mapper()
            .copy()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .registerModule(
                    new SimpleModule().addDeserializer(Instant.class, new StdDelegatingDeserializer<>(new Time())));

    private record Versioned(int v, Object data) {}

    private static final class Time extends StdConverter<String, Instant> {
        @Override
        public Instant convert(String text) {
            return Instant.parse(text);
        }
    }

    private StoredForm() {}

    static String write(Object part) {
        try {
            return MAPPER.writeValueAsString(new Versioned(VERSION, part));
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("The change cannot be written as JSON", e);
        }
    }

    /** Returns nothing for another version's entry, or a damaged one, so that it is neither applied nor removed. */
    static <T> Optional<T> read(String text, Class<T> type) {
        try {
            JsonNode stored = MAPPER.readTree(text);
            return stored.path("v").asInt() == VERSION
                    ? Optional.ofNullable(MAPPER.treeToValue(stored.get("data"), type))
                    : Optional.empty();
        } catch (JsonProcessingException damaged) {
            return Optional.empty();
        }
    }
}
