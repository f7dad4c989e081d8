package dev.sluice.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A row that did not fit, measured value by value so that its largest values can be cut and the rest kept whole. */
final class OversizedRow {
    static final String MARK = "…[cut]";

    /** The mark and the two quotes around a cut value. */
    private static final int MARK_BYTES = MARK.getBytes(UTF_8).length + 2;

    /** Below this, a cut value says nothing, and numbers and dates would be cut too. */
    private static final int SMALLEST_SHARE = 40;

    private final List<? extends @Nullable Object> row;
    private final int[] sizes;

    /** Measures each value, giving up on it just past {@code capacity} bytes. */
    OversizedRow(List<? extends @Nullable Object> row, int capacity) throws IOException {
        this.row = row;
        this.sizes = new int[row.size()];
        for (int i = 0; i < sizes.length; i++) {
            BoundedBuffer spelling = new BoundedBuffer(capacity);
            sizes[i] = spell(row.get(i), spelling) ? spelling.size() : capacity + 1;
        }
    }

    boolean fitsIn(int bytes) {
        return Arrays.stream(sizes).asLongStream().sum() + punctuation() <= bytes;
    }

    /** Returns the row with its largest values cut to equal shares of the room, unless the shares are too small. */
    Optional<List<@Nullable Object>> cutTo(int bytes) throws IOException {
        int share = largestShare(bytes - punctuation());
        if (share < SMALLEST_SHARE) {
            return Optional.empty();
        }
        List<@Nullable Object> cut = new ArrayList<>(row);
        for (int i = 0; i < sizes.length; i++) {
            if (sizes[i] > share) {
                cut.set(i, prefix(beginning(row.get(i), share), share - MARK_BYTES) + MARK);
            }
        }
        return Optional.of(cut);
    }

    /** The brackets, the commas between values, and the comma before the row. */
    private int punctuation() {
        return sizes.length + 2;
    }

    private int largestShare(int room) {
        int[] ascending = sizes.clone();
        Arrays.sort(ascending);
        int left = room;
        for (int i = 0; i < ascending.length; i++) {
            int share = left / (ascending.length - i);
            if (ascending[i] > share) {
                return share;
            }
            left -= ascending[i];
        }
        return room;
    }

    /** Returns text that begins as the value does, and has at least {@code length} bytes if the value has. */
    private static String beginning(@Nullable Object value, int length) throws IOException {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof JsonText json) {
            return json.text();
        } else if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(Arrays.copyOf(bytes, Math.min(bytes.length, length)));
        }
        BoundedBuffer buffer = new BoundedBuffer(length);
        spell(value, buffer);
        String spelling = new String(buffer.array(), 0, buffer.size(), UTF_8);
        return spelling.startsWith("\"") ? spelling.substring(1) : spelling;
    }

    /** Returns the longest start of the text whose JSON spelling has at most this many bytes. */
    private static String prefix(String text, int bytes) {
        int end = 0;
        int left = bytes;
        while (end < text.length()) {
            int character = text.codePointAt(end);
            left -= spelledSize(character);
            if (left < 0) {
                break;
            }
            end += Character.charCount(character);
        }
        return text.substring(0, end);
    }

    /** Errs on the large side for what is escaped. */
    private static int spelledSize(int character) {
        if (character < 0x20 || character >= Character.MIN_SURROGATE) {
            return Character.isBmpCodePoint(character) ? 6 : 12;
        } else if (character == '"' || character == '\\') {
            return 2;
        }
        return character < 0x80 ? 1 : character < 0x800 ? 2 : 3;
    }

    private static boolean spell(@Nullable Object value, BoundedBuffer buffer) throws IOException {
        try {
            Values values = new Values(buffer);
            values.append("", value);
            values.close();
            return true;
        } catch (BoundedBuffer.Full full) {
            return false;
        }
    }
}
