package dev.sluice.tool;

import dev.sluice.internal.text.Texts;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds arguments against a tool's input schema. Its messages name the argument and never repeat the value. */
final class ArgumentCheck {
    private ArgumentCheck() {}

    static void checkObject(Schema schema, Map<?, ?> object, String prefix) {
        for (Object key : object.keySet()) {
            if (!schema.properties().containsKey(key)) {
                throw unknown(schema, prefix, String.valueOf(key));
            }
        }
        schema.properties().forEach((name, property) -> {
            Object value = object.get(name);
            if (value != null) {
                check(property, value, prefix + name);
            } else if (schema.requiredNames().contains(name)) {
                throw invalid(prefix + name, "is required");
            }
        });
    }

    private static void check(Schema schema, @Nullable Object value, String path) {
        String expected = expectation(schema.type(), value);
        if (expected != null) {
            throw invalid(path, "must be " + expected);
        }
        Long minimum = schema.minimum();
        if (minimum != null && value instanceof Number number && number.doubleValue() < minimum.doubleValue()) {
            throw invalid(path, "must be at least " + minimum);
        }
        List<?> choices = schema.choices();
        if (choices != null && !choices.contains(value)) {
            throw invalid(path, "must be one of " + choices);
        }
        Schema items = schema.items();
        if (items != null && value instanceof List<?> elements) {
            int index = 0;
            for (Object element : elements) {
                check(items, element, path + "[" + index++ + "]");
            }
        }
        if (schema.type() == Schema.Type.OBJECT && value instanceof Map<?, ?> object) {
            checkObject(schema, object, path + ".");
        }
    }

    /** Returns what the value should have been, or null if it is that. */
    private static @Nullable String expectation(Schema.Type type, @Nullable Object value) {
        return switch (type) {
            case STRING -> value instanceof String ? null : "a string";
            case INTEGER -> value instanceof Number number && isWhole(number) ? null : "an integer";
            case NUMBER -> value instanceof Number number && Double.isFinite(number.doubleValue()) ? null : "a number";
            case BOOLEAN -> value instanceof Boolean ? null : "true or false";
            case ARRAY -> value instanceof List ? null : "a list";
            case OBJECT, MAP -> value instanceof Map ? null : "an object";
            case ANY -> null;
        };
    }

    private static boolean isWhole(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal.stripTrailingZeros().scale() <= 0;
        }
        return !(number instanceof Double || number instanceof Float) || number.doubleValue() % 1 == 0;
    }

    private static ToolException unknown(Schema schema, String prefix, String name) {
        String known = String.join(", ", schema.properties().keySet());
        ToolException unknown =
                invalid(prefix + name, "is unknown. " + (known.isEmpty() ? "Send none" : "Send only: " + known));
        List<String> near = Texts.nearest(name, schema.properties().keySet());
        return near.isEmpty() ? unknown : unknown.with("did_you_mean", near);
    }

    private static ToolException invalid(String path, String problem) {
        return new ToolException(ErrorCode.INVALID_ARGUMENT, "The argument " + Texts.quote(path) + " " + problem + ".");
    }
}
