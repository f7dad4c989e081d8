package dev.sluice.rest.internal.tool;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds an object of a result, with its fields in order and its nulls present. */
final class Result {
    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    Result with(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    /** Adds a field that the Database Agent's own adapter does not have, and so only when there is something to say. */
    Result withIfAny(String name, @Nullable Object value) {
        return value == null ? this : with(name, value);
    }

    Map<String, @Nullable Object> map() {
        return fields;
    }
}
