package dev.sluice.stdio;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CountDownLatch;

/**
 * Until it is closed, meets Ctrl-C or SIGTERM by stopping the work and waiting a moment for it, so that no query is
 * left running in an engine and no call is left out of the audit trail.
 */
final class OnSignal implements AutoCloseable {
    private static final int GRACE_SECONDS = 3;

    private final CountDownLatch closed = new CountDownLatch(1);

    OnSignal(Runnable stop) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stopAndWait(stop), "sluice-stop"));
    }

    private void stopAndWait(Runnable stop) {
        if (closed.getCount() == 0) {
            return;
        }
        stop.run();
        try {
            closed.await(GRACE_SECONDS, SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
