package dev.sluice.mcp;

import dev.sluice.internal.text.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes messages as UTF-8, each on one line. */
final class MessageWriter {
    private MessageWriter() {}

    static byte[] result(@Nullable Object id, Map<String, ?> result) {
        return Json.bytes(object("jsonrpc", "2.0", "id", id, "result", result));
    }

    static byte[] error(@Nullable Object id, Map<String, ?> error) {
        return Json.bytes(object("jsonrpc", "2.0", "id", id, "error", error));
    }

    static byte[] notification(String method, Map<String, ?> params) {
        return Json.bytes(object("jsonrpc", "2.0", "method", method, "params", params));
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
}
