package dev.sluice.jdbc.internal.guard;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * What a catalog said in the last ten seconds. After that, or when it grows large, everything is forgotten and asked
 * again. Thread-safe.
 */
public final class Recall<V> {
    static final Duration LIFETIME = Duration.ofSeconds(10);
    static final int MOST_ENTRIES = 10_000;

    private final LongSupplier nanoClock;
    private Map<String, V> entries = new ConcurrentHashMap<>();
    private long since;

    public Recall() {
        this(System::nanoTime);
    }

    Recall(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
        this.since = nanoClock.getAsLong();
    }

    /** Returns the entries to read and add to. Take them before asking the catalog, so that no answer is kept late. */
    public synchronized Map<String, V> entries() {
        long now = nanoClock.getAsLong();
        if (now - since > LIFETIME.toNanos() || entries.size() > MOST_ENTRIES) {
            entries = new ConcurrentHashMap<>();
            since = now;
        }
        return entries;
    }
}
