package dev.sluice;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.internal.text.Texts;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.tool.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** Stops one call when its time is up or its caller cancels. Started and closed on the thread that runs the call. */
final class Deadline implements AutoCloseable {
    private static final int GRACE_SECONDS = 1;
    private static final ScheduledThreadPoolExecutor TIMER = timer();

    /** Stopping a query can block on the network, and must not hold up the timer or the one who cancels. */
    private static final Executor STOPPERS = Executors.newCachedThreadPool(Deadline::daemon);

    private final Duration timeout;
    private final long startedNanos = System.nanoTime();
    private final Thread caller = Thread.currentThread();
    private final List<Hook> hooks = new ArrayList<>(2);
    private volatile @Nullable ErrorCode reason;
    private @Nullable Future<?> alarm;
    private boolean interrupted;
    private boolean closed;

    private Deadline(Duration timeout) {
        this.timeout = timeout;
    }

    static Deadline start(Duration timeout, CallControl control) {
        Deadline deadline = new Deadline(timeout);
        deadline.arm();
        control.onCancel(() -> deadline.stop(ErrorCode.CANCELLED));
        return deadline;
    }

    long startedNanos() {
        return startedNanos;
    }

    Duration remaining() {
        return Duration.ofNanos(Math.max(0, timeout.toNanos() - (System.nanoTime() - startedNanos)));
    }

    /** @throws ToolException {@code timeout} or {@code cancelled} */
    void check() {
        if (reason == ErrorCode.CANCELLED) {
            throw cancelled();
        }
        if (reason != null || System.nanoTime() - startedNanos >= timeout.toNanos()) {
            throw new ToolException(
                    ErrorCode.TIMEOUT,
                    "The call was stopped at its limit of " + Texts.seconds(timeout)
                            + ". Ask for less work: filter on indexed columns, or join and sort fewer rows.");
        }
    }

    static ToolException cancelled() {
        return new ToolException(ErrorCode.CANCELLED, "The call was cancelled.");
    }

    synchronized Call.Registration onStop(Runnable action) {
        Hook hook = new Hook(action);
        if (reason == null) {
            hooks.add(hook);
        } else {
            STOPPERS.execute(hook::run);
        }
        return hook;
    }

    synchronized void interruptCaller() {
        if (!closed) {
            interrupted = true;
            caller.interrupt();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        disarm();
        if (interrupted) {
            // The thread goes on to the audit trail and to other calls, which our interrupt must not reach.
            Thread.interrupted();
        }
    }

    private synchronized void arm() {
        if (TIMER.getQueue().isEmpty()) {
            // The timer's thread is woken whenever a task comes first in its queue. Behind this one, few calls do.
            Future<?> unused = TIMER.schedule(() -> {}, 1, SECONDS);
        }
        alarm = TIMER.schedule(() -> stop(ErrorCode.TIMEOUT), timeout.toNanos(), NANOSECONDS);
    }

    private void disarm() {
        if (alarm != null) {
            alarm.cancel(false);
        }
    }

    private synchronized void stop(ErrorCode why) {
        if (closed || reason != null) {
            return;
        }
        reason = why;
        hooks.forEach(hook -> STOPPERS.execute(hook::run));
        disarm();
        alarm = TIMER.schedule(this::interruptCaller, GRACE_SECONDS, SECONDS);
    }

    private static ScheduledThreadPoolExecutor timer() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Deadline::daemon);
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(60, SECONDS);
        timer.allowCoreThreadTimeOut(true);
        return timer;
    }

    private static Thread daemon(Runnable work) {
        Thread thread = new Thread(work, "sluice-deadline");
        thread.setDaemon(true);
        return thread;
    }

    private static final class Hook implements Call.Registration {
        private @Nullable Runnable action;

        Hook(Runnable action) {
            this.action = action;
        }

        synchronized void run() {
            try {
                if (action != null) {
                    action.run();
                }
            } catch (RuntimeException failure) {
                // Logged as a fault. The interrupt that follows is what is left to stop the call.
                Failures.coded(failure);
            }
        }

        @Override
        public synchronized void close() {
            action = null;
        }
    }
}
