package dev.sluice.tool;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Arguments that fit a tool's input schema. The {@code find} methods are for optional ones; null counts as absent.
 * Asking for a type that the schema does not give an argument is a fault in the tool.
 */
public final class Arguments {
    private final Map<?, ?> values;

    private Arguments(Map<?, ?> values) {
        this.values = values;
    }

    /**
     * Returns the values as arguments.
     *
     * @throws dev.sluice.result.ToolException {@code invalid_argument} unless they fit the schema
     */
    public static Arguments checked(Schema schema, Map<String, ?> values) {
        ArgumentCheck.checkObject(schema, values, "");
        return new Arguments(values);
    }

    /** Returns an argument as it came: a string, boolean, number, list or map. Fractions are {@code BigDecimal}. */
    public Optional<Object> find(String name) {
        return Optional.ofNullable(values.get(name));
    }

    public String string(String name) {
        return findString(name).orElseThrow(() -> notRequired(name));
    }

    public Optional<String> findString(String name) {
        return find(name).map(String.class::cast);
    }

    /** Returns an integer, brought to the nearer end of the {@code int} range if it lies beyond it. */
    public OptionalInt findInt(String name) {
        Number number = (Number) values.get(name);
        return number == null ? OptionalInt.empty() : OptionalInt.of((int) number.doubleValue());
    }

    public Optional<Boolean> findBoolean(String name) {
        return find(name).map(Boolean.class::cast);
    }

    /** Returns whether a boolean is given and true. */
    public boolean flag(String name) {
        return findBoolean(name).orElse(false);
    }

    public Optional<List<String>> findStrings(String name) {
        return find(name)
                .map(list -> ((List<?>) list).stream().map(String.class::cast).toList());
    }

    /** Returns a required {@linkplain Schema#map() map}, in the caller's order and with its nulls. */
    public Map<String, @Nullable Object> map(String name) {
        return asMap(find(name).orElseThrow(() -> notRequired(name)));
    }

    /** Returns a required list of {@linkplain Schema#map() maps}. */
    public List<Map<String, @Nullable Object>> maps(String name) {
        List<?> list = (List<?>) find(name).orElseThrow(() -> notRequired(name));
        return list.stream().map(Arguments::asMap).toList();
    }

    /** Returns a required list of {@linkplain Schema#object() objects}. */
    public List<Arguments> objects(String name) {
        return maps(name).stream().map(Arguments::new).toList();
    }

    @SuppressWarnings("unchecked") // The keys of a JSON object are strings.
    private static Map<String, @Nullable Object> asMap(Object value) {
        return (Map<String, @Nullable Object>) value;
    }

    private static IllegalStateException notRequired(String name) {
        return new IllegalStateException("The input schema does not require " + name);
    }
}
