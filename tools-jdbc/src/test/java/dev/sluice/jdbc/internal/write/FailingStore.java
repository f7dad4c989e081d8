package dev.sluice.jdbc.internal.write;

import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.state.StateStore;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;

/** A store that is down whenever an entry is to be replaced by one that holds a word. */
record FailingStore(StateStore store, String word) implements StateStore {
    @Override
    public boolean replace(String kind, String key, String expected, String value) {
        if (value.contains(word)) {
            throw new ToolException(ErrorCode.UNAVAILABLE, "The store is down.");
        }
        return store.replace(kind, key, expected, value);
    }

    @Override
    public long taken(String counter, LocalDate day) {
        return store.taken(counter, day);
    }

    @Override
    public long take(String counter, LocalDate day, long wanted, long limit) {
        return store.take(counter, day, wanted, limit);
    }

    @Override
    public boolean create(String kind, String key, String value) {
        return store.create(kind, key, value);
    }

    @Override
    public Optional<String> read(String kind, String key) {
        return store.read(kind, key);
    }

    @Override
    public void remove(String kind, String key) {
        store.remove(kind, key);
    }

    @Override
    public Map<String, String> list(String kind) {
        return store.list(kind);
    }
}
