package dev.sluice.rest.internal.http;

import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A request body that can be sent once. A host's JVM may tell every {@code HttpClient} to resend any request whose
 * connection broke, and a question that arrives twice runs twice.
 */
final class SingleUseBody {
    private final AtomicBoolean taken = new AtomicBoolean();
    private final byte[] content;

    SingleUseBody(byte[] content) {
        this.content = content;
    }

    BodyPublisher publisher() {
        // A supplier that gives null fails the request.
        return BodyPublishers.fromPublisher(
                BodyPublishers.ofInputStream(() -> taken.getAndSet(true) ? null : new ByteArrayInputStream(content)),
                content.length);
    }

    /** Prevents any sending from now on, and returns whether some had begun. */
    boolean withdraw() {
        return taken.getAndSet(true);
    }
}
