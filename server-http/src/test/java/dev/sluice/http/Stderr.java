package dev.sluice.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/** Collects the log until it is closed. */
final class Stderr implements AutoCloseable {
    private final PrintStream original = System.err;
    private final ByteArrayOutputStream collected = new ByteArrayOutputStream();

    Stderr() {
        System.setErr(new PrintStream(collected, true, UTF_8));
    }

    String text() {
        return collected.toString(UTF_8);
    }

    @Override
    public void close() {
        System.setErr(original);
    }
}
