package dev.sluice.jdbc.internal.engine.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the expressions in MySQL's information schema, which escapes them as it would a string, names and all, and gives each byte of their UTF-8 as a character. */
final class StoredExpressions {
    private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\'nrZ])");

    private StoredExpressions() {}

    /** Returns the expression of a default, an index or a generated column as it was written. */
    static String decode(String reported) {
        String text = ISO_8859_1.newEncoder().canEncode(reported)
                ? new String(reported.getBytes(ISO_8859_1), UTF_8)
                : reported;
        return ESCAPE.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group(1)) {
                            case "n" -> "\n";
                            case "r" -> "\r";
                            case "Z" -> "\032";
                            default -> escape.group(1);
                        }));
    }
}
