package dev.sluice.mcp;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Splits a stream at line feeds. However long a line is, only its start is kept, so memory stays bounded. */
final class LineReader {
    private final InputStream input;
    private final int keptBytes;
    private final byte[] buffer = new byte[16 * 1024];
    private int position;
    private int filled;

    LineReader(InputStream input, int keptBytes) {
        this.input = input;
        this.keptBytes = keptBytes;
    }

    /** Returns the next line without its line feed, or null at the end of input. */
    byte @Nullable [] next() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        while (position < filled || fill()) {
            int start = position;
            while (position < filled && buffer[position] != '\n') {
                position++;
            }
            line.write(buffer, start, Math.min(position - start, keptBytes - line.size()));
            if (position < filled) {
                position++;
                return line.toByteArray();
            }
        }
        return line.size() == 0 ? null : line.toByteArray();
    }

    private boolean fill() throws IOException {
        position = 0;
        filled = input.read(buffer);
        return filled > 0;
    }
}
