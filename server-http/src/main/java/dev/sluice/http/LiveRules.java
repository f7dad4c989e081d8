package dev.sluice.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The rules in force. A request keeps those that it began under, which are closed when the last such request ends. */
final class LiveRules implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LiveRules.class);

    private final ScheduledExecutorService background =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "sluice-reload"));
    private volatile Lease current;
    private volatile Runnable refresh = () -> {};

    LiveRules(Rules rules) {
        this.current = new Lease(rules);
    }

    /**
     * Runs {@code refresh} before each lease, so that no request is judged by rules that are already out of date, and
     * every second, so that an idle server too reports a broken file.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
    void keepFresh(Runnable refresh) {
        this.refresh = refresh;
        background.scheduleWithFixedDelay(refresh, 1, 1, SECONDS);
    }

    Lease lease() {
        refresh.run();
        while (true) {
            Lease lease = current;
            if (lease.holders.getAndUpdate(holders -> holders == 0 ? 0 : holders + 1) > 0) {
                return lease;
            }
        }
    }

    /** Returns the rules in force, which only the one thread that replaces them may use without a lease. */
    Rules current() {
        return current.rules;
    }

    void replace(Rules rules) {
        Lease previous = current;
        current = new Lease(rules);
        previous.close();
    }

    /** Call it once no more requests can come. */
    @Override
    public void close() {
        background.shutdown();
        try {
            if (!background.awaitTermination(10, SECONDS)) {
                LOG.warn("A reload is still under way");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        current.rules.close();
    }

    /** Keeps one set of rules open. Being the current one counts as a holder. */
    final class Lease implements AutoCloseable {
        private final Rules rules;
        private final AtomicInteger holders = new AtomicInteger(1);

        private Lease(Rules rules) {
            this.rules = rules;
        }

        Rules rules() {
            return rules;
        }

        @Override
        public void close() {
            if (holders.decrementAndGet() > 0) {
                return;
            }
            try {
                background.execute(rules::close); // Closing pools takes time, which no request should wait for.
            } catch (RejectedExecutionException stopping) {
                rules.close();
            }
        }
    }
}
