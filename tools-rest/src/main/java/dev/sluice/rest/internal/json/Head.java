package dev.sluice.rest.internal.json;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The start of a JSON array.
 *
 * @param kept its first elements, as plain values
 * @param total how many elements it had
 */
public record Head(List<@Nullable Object> kept, long total) {
    public static final Head EMPTY = new Head(List.of(), 0);

    public boolean isWhole() {
        return kept.size() == total;
    }

    public List<@Nullable Object> first(int count) {
        return kept.subList(0, Math.min(count, kept.size()));
    }

    /** Returns the kept elements that are of a type. */
    public <T> List<T> only(Class<T> type) {
        return kept.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
