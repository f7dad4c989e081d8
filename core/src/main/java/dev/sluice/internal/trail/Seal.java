package dev.sluice.internal.trail;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.internal.text.Sha256;
import java.io.ByteArrayOutputStream;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The end of every line: {@code ,"prev":"…","hash":"…"}}. {@code prev} is the hash of the line before, and {@code hash}
 * the SHA-256 of this line's bytes up to the comma before it.
 */
record Seal(String previous, String hash) {
    static final int FORMAT_VERSION = 1;

    /** What the first line of a file has for {@code prev}. */
    static final String ORIGIN = "0".repeat(64);

    private static final Pattern FORM = Pattern.compile(",\"prev\":\"([0-9a-f]{64})\",\"hash\":\"([0-9a-f]{64})\"}");
    private static final int HASH_LENGTH = hashField(ORIGIN).length();

    static final int LENGTH = previousField(ORIGIN).length() + HASH_LENGTH;

    /** Writes a JSON object to an empty {@code line} with the format version and a seal, and returns its hash. */
    static String write(byte[] object, String previous, ByteArrayOutputStream line) {
        line.writeBytes(("{\"v\":" + FORMAT_VERSION + ",").getBytes(ISO_8859_1));
        line.write(object, 1, object.length - 2);
        line.writeBytes(previousField(previous).getBytes(ISO_8859_1));
        String hash = Sha256.hex(line.toByteArray());
        line.writeBytes((hashField(hash) + "\n").getBytes(ISO_8859_1));
        return hash;
    }

    /** Returns the seal at the end of a line that is read as ISO-8859-1, unless the line is torn. */
    static Optional<Seal> of(String line) {
        Matcher seal = FORM.matcher(line).region(Math.max(0, line.length() - LENGTH), line.length());
        return seal.matches() ? Optional.of(new Seal(seal.group(1), seal.group(2))) : Optional.empty();
    }

    boolean covers(String line) {
        return hash.equals(Sha256.hex(line.getBytes(ISO_8859_1), line.length() - HASH_LENGTH));
    }

    private static String previousField(String previous) {
        return ",\"prev\":\"" + previous + "\"";
    }

    private static String hashField(String hash) {
        return ",\"hash\":\"" + hash + "\"}";
    }
}
