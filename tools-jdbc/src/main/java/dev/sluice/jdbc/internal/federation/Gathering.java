package dev.sluice.jdbc.internal.federation;

import dev.sluice.result.ToolException;
import dev.sluice.tool.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs the sources of one call side by side, and stops the rest when one fails. No source waits for another while it
 * holds a connection, so any number of them can share a pool of one.
 */
final class Gathering {
    private static final Executor THREADS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "sluice-federation");
        thread.setDaemon(true);
        return thread;
    });

    private final Call call;
    private final Workspace workspace;
    private final SourceCall sourceCall;
    private final Allowance allowance;
    private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();

    Gathering(Call call, Workspace workspace) {
        this.call = call;
        this.workspace = workspace;
        this.sourceCall = new SourceCall(call, THREADS);
        this.allowance = new Allowance(call.scope().limits());
    }

    /** Makes each source a table of the workspace, and returns what the caller should know about them. */
    List<String> load(List<SourceQuery> sources) {
        List<CompletableFuture<List<String>>> running = sources.stream()
                .map(source -> CompletableFuture.supplyAsync(() -> attempt(source), THREADS))
                .toList();
        List<String> notes = new ArrayList<>();
        try {
            // DuckDB starts here while the sources' engines are at work.
            workspace.open();
        } catch (RuntimeException | Error failure) {
            fail(failure);
        }
        running.forEach(source -> notes.addAll(await(source)));
        call.checkRunning();
        Throwable failure = firstFailure.get();
        if (failure != null) {
            throw failure instanceof ToolException known ? known : new IllegalStateException(failure);
        }
        return notes;
    }

    private List<String> await(CompletableFuture<List<String>> source) {
        try {
            return source.get();
        } catch (InterruptedException | ExecutionException failure) {
            fail(failure);
            return List.of();
        }
    }

    private List<String> attempt(SourceQuery source) {
        try {
            return source.database().read(sourceCall, reading -> {
                List<String> notes = new ArrayList<>(reading.select(
                        source.sql(),
                        allowance.rows() + 1,
                        (columns, rows) -> new SourceTable(source.name(), columns, rows).copyTo(workspace, allowance)));
                notes.addAll(reading.notes());
                return notes;
            });
        } catch (ToolException failure) {
            fail(SourceQuery.blame(source.name(), failure));
        } catch (RuntimeException | Error failure) {
            fail(failure);
        }
        return List.of();
    }

    private void fail(Throwable failure) {
        firstFailure.compareAndSet(null, failure);
        sourceCall.abandon();
    }
}
