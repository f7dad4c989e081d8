package dev.sluice.jdbc.internal.policy;

import dev.sluice.jdbc.internal.relation.Relation;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * How lately a role's rules were found sound, which is all that policy remembers between calls. It vouches only for
 * the relations that it has met, so a table that was renamed from under its rule is not trusted under its new name.
 * Thread-safe.
 */
final class Standing {
    private static final long SHORTEST_NANOS = Duration.ofSeconds(1).toNanos();

    /** However many rules there are, checking them takes no more than this share of the time. */
    private static final int REST_PER_WORK = 20;

    private static final int MOST_RELATIONS = 200_000;

    private final Set<Relation> met = ConcurrentHashMap.newKeySet();
    private volatile long until = System.nanoTime();

    boolean isFresh() {
        return System.nanoTime() - until < 0;
    }

    boolean hasMet(Collection<Relation> relations) {
        return met.containsAll(relations);
    }

    void meet(Collection<Relation> relations) {
        if (met.size() > MOST_RELATIONS) {
            met.clear();
        }
        met.addAll(relations);
    }

    /** Records that a check which began at the given {@link System#nanoTime} has passed. */
    void renew(long began) {
        long now = System.nanoTime();
        until = now + Math.min(60 * SHORTEST_NANOS, Math.max(SHORTEST_NANOS, (now - began) * REST_PER_WORK));
    }

    void revoke() {
        until = System.nanoTime();
    }
}
