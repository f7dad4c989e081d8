package dev.sluice.jdbc.internal.compare;

import dev.sluice.jdbc.internal.sql.Words;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells whether two columns have the same type, from the names that their catalogs give. */
final class Types {
    /** MariaDB stores JSON as {@code longtext}, and both it and MySQL store a boolean as {@code tinyint(1)}. */
    private static final List<Set<String>> FAMILIES = List.of(
            Words.setOf("""
                    tinyint smallint mediumint int integer bigint hugeint int2 int4 int8 year tinyint(1)
                    utinyint usmallint uinteger ubigint uhugeint"""),
            Words.setOf("boolean bool tinyint(1) bit(1)"),
            Words.setOf("decimal numeric number dec"),
            Words.setOf("real float double float4 float8"),
            Words.setOf("char character varchar nchar nvarchar text tinytext mediumtext longtext clob citext enum"),
            Words.setOf("bytea binary varbinary blob tinyblob mediumblob longblob"),
            Words.setOf("json jsonb longtext"),
            Words.setOf("timestamp timestamptz datetime timestamp_s timestamp_ms timestamp_ns"),
            Words.setOf("time timetz"),
            Words.setOf("row struct"));

    /** The types whose parameters say which values fit. Others' are a display width or a precision of seconds. */
    private static final Set<String> SIZED =
            Words.setOf("decimal numeric dec char character varchar nchar nvarchar binary varbinary bit enum");

    private static final Pattern ARRAY = Pattern.compile("(?s)array\\((.*)\\)|(.*)\\[\\d*]");
    private static final Pattern NAME = Pattern.compile("(?s)(\\w*)[^(]*(?:(\\(.*\\)).*)?");
    private static final Pattern DISPLAY_WIDTH = Pattern.compile("^(?!tinyint\\(1\\))(\\w*int)\\(\\d+\\)");

    private Types() {}

    /** Compares two types of one engine, which are the same however they were typed. */
    static boolean same(String first, String second) {
        return tidy(first).equals(tidy(second));
    }

    /**
     * Compares types of two engines. They are alike if they hold the same kind of value, unless both give a length,
     * a scale or labels, and those differ. A column with no type, as SQLite allows, is like any other.
     */
    static boolean alike(String first, String second) {
        Type left = Type.of(tidy(first));
        Type right = Type.of(tidy(second));
        return first.isBlank() || second.isBlank() || left.isLike(right);
    }

    /** What follows a quote is an enum's labels or a field's name, whose case and spaces count. */
    private static String tidy(String type) {
        int labels = type.contains("'") ? type.indexOf('\'') : type.length();
        String name = type.substring(0, labels).strip().toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
        return DISPLAY_WIDTH
                        .matcher(name.replaceAll(" ?([(,]) ?| (\\))", "$1$2"))
                        .replaceFirst("$1")
                + type.substring(labels).replace("', '", "','");
    }

    private record Type(String name, String parameters, int dimensions) {
        static Type of(String spelling) {
            int dimensions = 0;
            String element = spelling;
            for (Matcher array = ARRAY.matcher(element); array.matches(); array.reset(element)) {
                element = array.group(1) != null ? array.group(1) : array.group(2);
                dimensions++;
            }
            Matcher parts = NAME.matcher(element);
            return parts.matches() && !parts.group(1).isEmpty()
                    ? new Type(parts.group(1), parts.group(2) == null ? "" : parts.group(2), dimensions)
                    : new Type(element, "", dimensions);
        }

        boolean isLike(Type other) {
            boolean related =
                    name.equals(other.name) || FAMILIES.stream().anyMatch(family -> isIn(family) && other.isIn(family));
            boolean bothSized = isSized() && other.isSized() && name.equals("enum") == other.name.equals("enum");
            return related && dimensions == other.dimensions && (!bothSized || size().equals(other.size()));
        }

        private boolean isIn(Set<String> family) {
            return family.contains(name) || family.contains(name + parameters);
        }

        private boolean isSized() {
            return SIZED.contains(name) && !parameters.isEmpty();
        }

        private String size() {
            return parameters.replace(",0)", ")");
        }
    }
}
