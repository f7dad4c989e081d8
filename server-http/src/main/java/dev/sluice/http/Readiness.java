package dev.sluice.http;

import dev.sluice.result.ToolException;
import dev.sluice.state.StateStore;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** Tells whether a state store answers. Anyone may ask, so one probe runs at a time, and at most one a second. */
final class Readiness implements BooleanSupplier {
    private static final long FRESH_NANOS = Duration.ofSeconds(1).toNanos();

    private final StateStore state;
    private final Lock probing = new ReentrantLock();
    private long nextProbe = System.nanoTime();
    private volatile boolean ready = true;

    Readiness(StateStore state) {
        this.state = state;
    }

    @Override
    public boolean getAsBoolean() {
        if (probing.tryLock()) {
            try {
                if (System.nanoTime() - nextProbe >= 0) {
                    ready = probe();
                    nextProbe = System.nanoTime() + FRESH_NANOS;
                }
            } finally {
                probing.unlock();
            }
        }
        return ready;
    }

    private boolean probe() {
        try {
            state.read("probe", "ready");
            return true;
        } catch (ToolException down) {
            return false;
        }
    }
}
