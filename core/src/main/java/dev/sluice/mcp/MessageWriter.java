package dev.sluice.mcp;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.sluice.internal.text.Json;
import dev.sluice.result.ToolResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes messages as UTF-8, each on one line. A {@link ToolResult} is JSON already, and is copied in as it is. */
final class MessageWriter {
    private MessageWriter() {}

    static byte[] result(@Nullable Object id, Map<String, ?> result) {
        return bytes(object("jsonrpc", "2.0", "id", id, "result", result));
    }

    static byte[] error(@Nullable Object id, Map<String, ?> error) {
        return bytes(object("jsonrpc", "2.0", "id", id, "error", error));
    }

    static byte[] notification(String method, Map<String, ?> params) {
        return bytes(object("jsonrpc", "2.0", "method", method, "params", params));
    }

    /** Returns a mutable object of the given names and values in turn, in that order and without the null values. */
    static Map<String, Object> object(@Nullable Object... namesAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            Object value = namesAndValues[i + 1];
            if (value != null) {
                object.put(String.valueOf(namesAndValues[i]), value);
            }
        }
        return object;
    }

    private static byte[] bytes(Map<String, Object> message) {
        ByteArrayBuilder bytes = new ByteArrayBuilder();
        try (JsonGenerator json = Json.factory().createGenerator(bytes)) {
            write(json, message);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value instanceof Map<?, ?> fields) {
            json.writeStartObject();
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                json.writeFieldName(String.valueOf(field.getKey()));
                write(json, field.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof Collection<?> elements) {
            json.writeStartArray();
            for (Object element : elements) {
                write(json, element);
            }
            json.writeEndArray();
        } else if (value instanceof ToolResult result) {
            json.writeRawValue(result.json());
        } else {
            json.writeObject(value);
        }
    }
}
