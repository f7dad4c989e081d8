package dev.sluice.jdbc.internal.engine.duckdb;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stops a query that keeps growing once the process holds twice DuckDB's memory limit outside the Java heap. Some
 * aggregates, such as {@code median}, are not counted against that limit. It sees nothing but on Linux.
 */
final class MemoryWatch implements AutoCloseable {
    private static final Path STATUS = Path.of("/proc/self/status");
    private static final Pattern RESIDENT = Pattern.compile("RssAnon:\\s*(\\d+) kB");
    private static final long CEILING = 2 * Sandbox.MEMORY_BYTES;
    private static final long SLACK = 64 << 20;
    private static final Executor SOON = CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS, Runnable::run);

    private final Statement statement;
    private long least = Long.MAX_VALUE;
    private boolean closed;
    private boolean fired;

    private MemoryWatch(Statement statement) {
        this.statement = statement;
    }

    static MemoryWatch over(Statement statement) {
        MemoryWatch watch = new MemoryWatch(statement);
        SOON.execute(watch::look);
        return watch;
    }

    synchronized boolean hasFired() {
        return fired;
    }

    private synchronized void look() {
        try {
            if (closed) {
                return;
            }
            long held = bytesOutsideHeap();
            least = Math.min(least, held);
            if (held > CEILING && held > least + SLACK) {
                fired = true;
                statement.cancel();
            }
            SOON.execute(this::look);
        } catch (IOException | SQLException nothingToWatch) {
            closed = true;
        }
    }

    private static long bytesOutsideHeap() throws IOException {
        Matcher resident = RESIDENT.matcher(Files.readString(STATUS, StandardCharsets.ISO_8859_1));
        return resident.find()
                ? (Long.parseLong(resident.group(1)) << 10)
                        - Runtime.getRuntime().totalMemory()
                : 0;
    }

    @Override
    public synchronized void close() {
        closed = true;
    }
}
