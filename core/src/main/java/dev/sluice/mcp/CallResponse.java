package dev.sluice.mcp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP response to one request. A quick call gets one JSON body. A servlet learns that its client has gone only
 * from a write that fails, so a slow call sends filler while it runs: white space before the JSON, or comments in an
 * event stream.
 */
final class CallResponse implements AutoCloseable {
    static final String APPLICATION_JSON = "application/json";
    static final String TEXT_EVENT_STREAM = "text/event-stream";

    private static final int HEARTBEAT_MILLIS = 250;
    private static final ScheduledExecutorService TIMER = Threads.timer("sluice-heartbeat-timer");
    /** A write can block, and must not hold up the timer that all calls share. */
    private static final Executor HEARTBEATS = Threads.onDemand("sluice-heartbeat", 512);

    private static final byte[] SPACE = " ".getBytes(US_ASCII);
    private static final byte[] COMMENT = ":\n\n".getBytes(US_ASCII);
    private static final byte[] EVENT_START = "event: message\ndata: ".getBytes(US_ASCII);
    private static final byte[] EVENT_END = "\n\n".getBytes(US_ASCII);

    private final HttpServletResponse response;
    private final boolean asEvents;
    private final ReentrantLock lock = new ReentrantLock();
    private @Nullable Future<?> heartbeat;
    private Runnable onClientGone = () -> {};
    private boolean started;
    private boolean closed;

    CallResponse(HttpServletResponse response, boolean asEvents) {
        this.response = response;
        this.asEvents = asEvents;
    }

    /** Starts watching for the client to go away. Call it before any work starts. */
    void watch(Runnable onClientGone) {
        this.onClientGone = onClientGone;
        this.heartbeat = TIMER.scheduleWithFixedDelay(
                () -> HEARTBEATS.execute(this::beat), HEARTBEAT_MILLIS, HEARTBEAT_MILLIS, MILLISECONDS);
    }

    /** Sends a notification ahead of the reply, if the response is of a kind that can carry one. */
    void sendNotification(byte[] message) {
        if (asEvents) {
            stream(EVENT_START, message, EVENT_END);
        }
    }

    void sendReply(int status, byte[] message) throws IOException {
        close();
        if (!started) {
            // Without a length, the reply ends only once the servlet returns, and so after the request has left its
            // quota.
            response.setStatus(status);
            response.setContentType(APPLICATION_JSON);
            response.getOutputStream().write(message);
        } else if (asEvents) {
            write(EVENT_START, message, EVENT_END);
        } else {
            write(message);
        }
    }

    static void sendWhole(HttpServletResponse response, int status, byte[] message) throws IOException {
        response.setStatus(status);
        response.setContentType(APPLICATION_JSON);
        response.setContentLength(message.length);
        response.getOutputStream().write(message);
    }

    /** From here on no other thread touches the response, which the container is about to reuse. */
    @Override
    public void close() {
        if (heartbeat != null) {
            heartbeat.cancel(false);
        }
        lock.lock();
        try {
            closed = true;
        } finally {
            lock.unlock();
        }
    }

    private void beat() {
        if (!lock.isLocked()) {
            stream(asEvents ? COMMENT : SPACE);
        }
    }

    private void stream(byte[]... parts) {
        lock.lock();
        try {
            if (!closed) {
                start();
                write(parts);
            }
        } catch (IOException clientGone) {
            closed = true;
            onClientGone.run();
        } finally {
            lock.unlock();
        }
    }

    private void start() {
        if (!started) {
            started = true;
            response.setContentType(asEvents ? TEXT_EVENT_STREAM : APPLICATION_JSON);
            response.setHeader("X-Accel-Buffering", "no");
        }
    }

    private void write(byte[]... parts) throws IOException {
        OutputStream output = response.getOutputStream();
        for (byte[] part : parts) {
            output.write(part);
        }
        output.flush();
    }
}
