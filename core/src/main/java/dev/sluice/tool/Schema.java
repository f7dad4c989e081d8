package dev.sluice.tool;

import dev.sluice.internal.text.Texts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The shape of an argument or a result, in the part of JSON Schema that every MCP client accepts: no references and no
 * combinators. Immutable.
 */
public final class Schema {
    enum Type {
        STRING("string"),
        INTEGER("integer"),
        NUMBER("number"),
        BOOLEAN("boolean"),
        ARRAY("array"),
        OBJECT("object"),
        MAP("object"),
        ANY("");

        private final String keyword;

        Type(String keyword) {
            this.keyword = keyword;
        }
    }

    private final Type type;
    private final Map<String, Object> keywords;
    private final Map<String, Schema> properties;
    private final List<String> required;
    private final @Nullable Schema items;

    private Schema(
            Type type,
            Map<String, Object> keywords,
            Map<String, Schema> properties,
            List<String> required,
            @Nullable Schema items) {
        this.type = type;
        this.keywords = keywords;
        this.properties = properties;
        this.required = required;
        this.items = items;
    }

    private static Schema of(Type type, @Nullable Schema items) {
        return new Schema(type, type == Type.ANY ? Map.of() : Map.of("type", type.keyword), Map.of(), List.of(), items);
    }

    public static Schema string() {
        return of(Type.STRING, null);
    }

    public static Schema integer() {
        return of(Type.INTEGER, null);
    }

    public static Schema number() {
        return of(Type.NUMBER, null);
    }

    public static Schema bool() {
        return of(Type.BOOLEAN, null);
    }

    public static Schema arrayOf(Schema items) {
        return of(Type.ARRAY, items);
    }

    /** An object with the properties that {@link #required} and {@link #optional} add. An argument may have no other. */
    public static Schema object() {
        return of(Type.OBJECT, null);
    }

    /** An object with any keys and values. */
    public static Schema map() {
        return of(Type.MAP, null);
    }

    /** Any JSON value. For results only, since some clients reject an argument without a type. */
    public static Schema any() {
        return of(Type.ANY, null);
    }

    /** The shape of what {@link Call#rows} writes. */
    public static Schema rows() {
        return object().required("returned", integer())
                .required("truncated", bool())
                .optional("truncated_by", string().among(List.of("rows", "bytes", "budget")))
                .optional("notes", arrayOf(string()))
                .required("duration_ms", integer())
                .required("columns", arrayOf(object().required("name", string()).required("type", string())))
                .required("rows", arrayOf(arrayOf(any())));
    }

    public Schema described(String description) {
        return with("description", description);
    }

    /** Sets the least value of a number. */
    public Schema atLeast(long minimum) {
        return with("minimum", minimum);
    }

    /** Limits a string to these values. */
    public Schema among(List<String> values) {
        return with("enum", List.copyOf(values));
    }

    /** Admits null as well. For results only: a null argument already means an absent one. */
    public Schema orNull() {
        return type == Type.ANY ? this : with("type", List.of(type.keyword, "null"));
    }

    /** Adds a property that an {@link #object()} must have. */
    public Schema required(String name, Schema property) {
        List<String> names = new ArrayList<>(required);
        names.add(name);
        return new Schema(type, keywords, optional(name, property).properties, List.copyOf(names), items);
    }

    /** Adds a property that an {@link #object()} may have. */
    public Schema optional(String name, Schema property) {
        if (type != Type.OBJECT || properties.containsKey(name)) {
            throw new IllegalArgumentException(
                    "Cannot add " + Texts.quote(name) + ": it is there, or this is no object");
        }
        Map<String, Schema> more = new LinkedHashMap<>(properties);
        more.put(name, property);
        return new Schema(type, keywords, Collections.unmodifiableMap(more), required, items);
    }

    /** Returns the JSON Schema as maps and lists. */
    public Map<String, Object> toMap() {
        Map<String, Object> schema = new LinkedHashMap<>(keywords);
        if (items != null) {
            schema.put("items", items.toMap());
        }
        if (type == Type.OBJECT) {
            Map<String, Object> spelled = new LinkedHashMap<>();
            properties.forEach((name, property) -> spelled.put(name, property.toMap()));
            schema.put("properties", spelled);
        }
        if (!required.isEmpty()) {
            schema.put("required", required);
        }
        return schema;
    }

    Type type() {
        return type;
    }

    Map<String, Schema> properties() {
        return properties;
    }

    List<String> requiredNames() {
        return required;
    }

    @Nullable
    Schema items() {
        return items;
    }

    @Nullable
    Long minimum() {
        return (Long) keywords.get("minimum");
    }

    @Nullable
    List<?> choices() {
        return (List<?>) keywords.get("enum");
    }

    /** Returns this object with nothing required, as it must be to admit an error in its place. */
    Schema withNothingRequired() {
        return new Schema(Type.OBJECT, keywords, properties, List.of(), items);
    }

    private Schema with(String keyword, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(keywords);
        more.put(keyword, value);
        return new Schema(type, more, properties, required, items);
    }
}
