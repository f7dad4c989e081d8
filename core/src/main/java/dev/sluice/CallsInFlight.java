package dev.sluice;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** The calls that have arrived and are not yet audited. */
final class CallsInFlight {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

    private final Set<CallControl> calls = new HashSet<>();
    private boolean stopped;

    synchronized void add(CallControl call) {
        calls.add(call);
        if (stopped) {
            call.cancel();
        }
    }

    synchronized void remove(CallControl call) {
        calls.remove(call);
        if (stopped) {
            notifyAll();
        }
    }

    synchronized void cancelAll() {
        stopped = true;
        calls.forEach(CallControl::cancel);
        long end = System.nanoTime() + LONGEST_WAIT.toNanos();
        try {
            while (!calls.isEmpty() && end - System.nanoTime() > 0) {
                NANOSECONDS.timedWait(this, end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
