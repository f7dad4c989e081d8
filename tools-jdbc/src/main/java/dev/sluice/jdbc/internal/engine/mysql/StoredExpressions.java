package dev.sluice.jdbc.internal.engine.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/** Reads the expressions in MySQL's information schema, which gives each byte of their UTF-8 as a character. */
final class StoredExpressions {
    private StoredExpressions() {}

    /** Returns the expression of a default, an index or a generated column as it was written. */
    static String decode(String reported) {
        return ISO_8859_1.newEncoder().canEncode(reported)
                ? new String(reported.getBytes(ISO_8859_1), UTF_8)
                : reported;
    }
}
