package dev.sluice.jdbc.internal.write;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.internal.text.Json;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.value.DataType;
import dev.sluice.jdbc.internal.value.Spelled;
import dev.sluice.jdbc.internal.value.ValueKind;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.JsonText;
import dev.sluice.result.RowWriter;
import dev.sluice.result.ToolException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A column as the engine has it, whatever mask an account sees it through.
 *
 * @param type the values that it takes
 * @param masked whether the account must not be told those, which may be an enum's labels
 */
record TargetColumn(WriteDialect dialect, TableColumn real, DataType type, boolean masked) {

    /**
     * Returns a column.
     *
     * @param read the kind that a result gives it, which wins over the catalog's: that calls MariaDB's JSON text, and
     *     does not follow a domain over another domain
     */
    static TargetColumn of(WriteTarget target, TableColumn real, ValueKind read) {
        DataType declared = target.engine().types().declared(real.baseType());
        DataType type =
                read == ValueKind.ANY || read == declared.kind() ? declared : new DataType.Other(real.type(), read);
        return new TargetColumn(
                target.dialect(),
                real,
                target.dialect().accepted(real, type),
                target.masks().containsKey(real.name()));
    }

    String name() {
        return real.name();
    }

    /**
     * Returns a caller's value as it will be read once it is stored.
     *
     * @throws ToolException {@code invalid_argument} unless the column would store exactly that
     */
    Object accept(Object given) {
        if (bearsCutMark(given)) {
            throw invalid("whole, and it holds " + RowWriter.CUT_MARK + ", the mark of a value that a result cut."
                    + " Writing it would lose the rest. Read the value in parts, or leave the column out");
        }
        try {
            Object typed = given instanceof Boolean flag && dialect.isFlag(real)
                    ? (Object) (flag ? 1L : 0L)
                    : GivenValues.read(type, given);
            Object value = dialect.asStored(real, type, typed);
            parameter(value);
            return value;
        } catch (IllegalArgumentException wrong) {
            throw invalid(masked ? "one that the column holds as it is" : String.valueOf(wrong.getMessage()));
        }
    }

    private static boolean bearsCutMark(@Nullable Object given) {
        if (given instanceof Map<?, ?> fields) {
            return bearsCutMark(fields.values());
        } else if (given instanceof Collection<?> elements) {
            return elements.stream().anyMatch(TargetColumn::bearsCutMark);
        }
        return given instanceof String text && text.contains(RowWriter.CUT_MARK);
    }

    /** Returns a value as a preview has it. A JSON value keeps its numbers, since it is written from there. */
    Object previewed(Object value) {
        if (value instanceof JsonText json) {
            return requireNonNull(Json.object("{\"v\":" + json.text() + "}").get("v"));
        } else if (value instanceof List<?> elements) {
            return elements.stream()
                    .map(element -> element == null ? null : previewed(element))
                    .toList();
        }
        return Spelled.whole(value);
    }

    /** Returns whether a value that was read from this column is the one that was meant. */
    boolean isSame(@Nullable Object meant, @Nullable Object read) {
        if (type instanceof DataType.Text text && text.padded() && meant != null && read != null) {
            return unpadded(meant).equals(unpadded(read));
        }
        return Spelled.same(meant, read);
    }

    /** A result gives a long number inside JSON as a string, which an edited copy must not write back in its place. */
    void requireNumbersKept(@Nullable Object stored, @Nullable Object assigned) {
        if (stored instanceof JsonText before && assigned instanceof JsonText after) {
            Set<String> lost = scalars(before, JsonToken::isNumeric);
            lost.removeIf(JsonText::fitsDouble);
            lost.removeAll(scalars(after, JsonToken::isNumeric));
            lost.retainAll(scalars(after, token -> token == JsonToken.VALUE_STRING));
            if (!lost.isEmpty()) {
                throw invalid("given with " + Texts.clip(lost.iterator().next(), 100) + " as a number. It is stored"
                        + " as one, and results quote it only because it is too long for a double");
            }
        }
    }

    private static Set<String> scalars(JsonText json, Predicate<JsonToken> wanted) {
        Set<String> texts = new HashSet<>();
        try (JsonParser parser = Json.factory().createParser(json.text())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (wanted.test(token)) {
                    texts.add(parser.getText());
                }
            }
        } catch (IOException notJson) {
            // A result gives such a value as plain text, with every digit as it is stored.
            texts.clear();
        }
        return texts;
    }

    private static String unpadded(Object text) {
        String padded = text.toString();
        int end = padded.length();
        while (end > 0 && padded.charAt(end - 1) == ' ') {
            end--;
        }
        return padded.substring(0, end);
    }

    /** Returns the parameter for a value that was accepted for this column, or read from it. */
    Object parameter(Object value) {
        try {
            return dialect.parameter(type, widened(value));
        } catch (IllegalArgumentException wrong) {
            throw invalid(String.valueOf(wrong.getMessage()));
        }
    }

    private static Object widened(Object value) {
        if (value instanceof Integer number) {
            return number.longValue();
        } else if (value instanceof Float number) {
            return number.doubleValue();
        } else if (value instanceof BigInteger number) {
            return new BigDecimal(number);
        }
        return value instanceof JsonText json ? json.text() : value;
    }

    /** Returns the error for a value of this column, which reads on from "must be". */
    ToolException invalid(String expected) {
        return new ToolException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The value of " + Texts.quote(name()) + " must be " + expected + ".")
                .with("column", name());
    }
}
