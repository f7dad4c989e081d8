package dev.sluice.state;

import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;

/**
 * Daily counters and small text entries. Every method is atomic, and safe to call from many threads and from every
 * server that shares the store.
 *
 * <p>A store that cannot answer throws {@link dev.sluice.result.ToolException} with the code {@code unavailable}, so
 * that the calls which need it fail closed.
 */
public interface StateStore extends AutoCloseable {
    /** Returns a store that lives as long as this process and is shared with no other. */
    static StateStore inMemory() {
        return new MemoryStateStore();
    }

    /** Returns how much of a counter has been taken on a day. Days before yesterday may be forgotten. */
    long taken(String counter, LocalDate day);

    /** Takes as much of {@code wanted} as keeps the day's total within {@code limit}, and returns that amount. */
    long take(String counter, LocalDate day, long wanted, long limit);

    /** Stores an entry unless its key is in use, and returns whether it did. */
    boolean create(String kind, String key, String value);

    Optional<String> read(String kind, String key);

    /** Replaces an entry if it still holds {@code expected}, and returns whether it did. */
    boolean replace(String kind, String key, String expected, String value);

    /** Removes an entry, if there is one. */
    void remove(String kind, String key);

    /** Returns the entries of a kind, by key. */
    Map<String, String> list(String kind);

    @Override
    default void close() {}
}
