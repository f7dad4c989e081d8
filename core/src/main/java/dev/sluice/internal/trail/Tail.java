package dev.sluice.internal.trail;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.text.Sha256;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.List;
import java.util.Optional;

/**
 * How a trail ends, found by reading backwards, so that a long trail costs no more than a short one.
 *
 * @param hash that of the last sealed line
 * @param torn the lines after it, read as ISO-8859-1
 * @param open whether the last line lacks its line break
 */
record Tail(String hash, List<String> torn, boolean open) {
    private static final int FIRST_WINDOW = 4096;
    private static final int LARGEST_WINDOW = 64 << 20;

    static Tail of(RandomAccessFile file, long size) throws IOException {
        for (int window = FIRST_WINDOW; window <= LARGEST_WINDOW; window *= 4) {
            byte[] bytes = new byte[(int) Math.min(window, size)];
            file.seek(size - bytes.length);
            file.readFully(bytes);
            Optional<Tail> tail = within(new String(bytes, ISO_8859_1), bytes.length == size);
            if (tail.isPresent()) {
                return tail.get();
            }
        }
        throw new IOException("the file does not end as an audit trail does");
    }

    private static Optional<Tail> within(String text, boolean wholeFile) {
        boolean open = !text.isEmpty() && !text.endsWith("\n");
        List<String> lines = text.lines().toList();
        for (int last = lines.size() - 1; last >= 0; last--) {
            Optional<Seal> seal = Seal.of(lines.get(last));
            if (seal.isPresent()) {
                return Optional.of(new Tail(seal.get().hash(), lines.subList(last + 1, lines.size()), open));
            }
        }
        return wholeFile ? Optional.of(new Tail(Seal.ORIGIN, lines, open)) : Optional.empty();
    }

    /** Returns the digest by which a later record vouches for torn lines. */
    static String digest(List<String> torn) {
        return Sha256.hex(String.join("\n", torn).getBytes(ISO_8859_1));
    }
}
