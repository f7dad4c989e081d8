package dev.sluice.rest.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.text.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shortens values so that a reader can see it was done. */
public final class Cuts {
    /** Ends every value that was cut. */
    public static final String MARK = "…[cut]";

    private Cuts() {}

    /** Returns the text itself if it has at most {@code length} characters, or else that many and the mark. */
    public static String text(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        boolean splitsPair = length > 0 && Character.isHighSurrogate(text.charAt(length - 1));
        return text.substring(0, splitsPair ? length - 1 : length) + MARK;
    }

    /** As {@link #text}, for any plain value. A list or map that is too long becomes the start of its JSON. */
    public static @Nullable Object value(@Nullable Object value, int length) {
        if (value instanceof String text) {
            return text(text, length);
        }
        if (length < Integer.MAX_VALUE && (value instanceof List || value instanceof Map)) {
            String json = new String(Json.bytes(value), UTF_8);
            return json.length() > length ? text(json, length) : value;
        }
        return value;
    }
}
