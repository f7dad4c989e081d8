package dev.sluice.mcp;

import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Takes in what is left of a refused request. Many clients read nothing until they have sent everything, and would see
 * a broken connection in place of the refusal. Strangers are refused too, so this gets few threads and little time.
 */
final class UnreadBodies {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Semaphore threads = new Semaphore(8);

    /** Call it once the refusal has been sent. */
    void discard(HttpServletRequest request) {
        if (!threads.tryAcquire()) {
            return;
        }
        try {
            InputStream body = request.getInputStream();
            byte[] buffer = new byte[8192];
            long start = System.nanoTime();
            while (body.read(buffer) >= 0 && System.nanoTime() - start < PATIENCE_NANOS) {}
        } catch (IOException stalledOrGone) {
            // The container closes the connection, which is all that is left to do.
        } finally {
            threads.release();
        }
    }
}
