package dev.sluice.mcp;

import static dev.sluice.mcp.MessageWriter.object;

import dev.sluice.CallControl;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One request on its way to an answer: reports its progress if the client asked, and can be stopped. Thread-safe. */
final class Exchange {
    private final Request request;
    private final Consumer<byte[]> notifications;
    private final CallControl control = new CallControl(this::report);
    private volatile boolean withdrawn;
    private boolean answered;
    private long reports;

    Exchange(Request request, Consumer<byte[]> notifications) {
        this.request = request;
        this.notifications = notifications;
    }

    Request request() {
        return request;
    }

    /** Returns the reply, or null if the client no longer wants one. No notification follows it. */
    @Nullable
    Reply answer(Dispatcher dispatcher) {
        Reply reply = dispatcher.answer(request, control);
        synchronized (this) {
            answered = true;
        }
        return withdrawn ? null : reply;
    }

    /** Stops the work, and tells the client that it was stopped. */
    void cancel() {
        control.cancel();
    }

    /** Stops the work at the client's wish, after which the protocol allows no further message about it. */
    void withdraw() {
        withdrawn = true;
        cancel();
    }

    private synchronized void report(String message) {
        Object token = request.progressToken();
        if (token != null && !answered && !withdrawn) {
            notifications.accept(MessageWriter.notification(
                    "notifications/progress",
                    object("progressToken", token, "progress", ++reports, "message", message)));
        }
    }
}
