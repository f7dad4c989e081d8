package dev.sluice.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.stream.Stream;

/** Prints Markdown a line at a time, so that a long run shows its progress, and remembers a broken promise. */
final class Report {
    private boolean broken;

    void heading(String text) {
        System.out.println("## " + text);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    void paragraph(String format, Object... values) {
        System.out.println("\n" + String.format(Locale.ROOT, format, values) + "\n");
    }

    void table(String... columns) {
        System.out.println();
        row((Object[]) columns);
        System.out.println("|---".repeat(columns.length) + "|");
    }

    void row(Object... cells) {
        System.out.println(Stream.of(cells).map(Report::cell).collect(joining(" | ", "| ", " |")));
    }

    /** Prints a row that says whether the promise was kept, and what was seen. */
    void promise(String promise, boolean kept, Object... seen) {
        broken |= !kept;
        row(Stream.concat(Stream.of(promise, kept ? "yes" : "**NO**"), Stream.of(seen))
                .toArray());
    }

    boolean allPromisesKept() {
        return !broken;
    }

    /** A figure gets about three digits, since no more would repeat. One that is not known is left empty. */
    static String cell(Object value) {
        if (value instanceof Double figure) {
            String format = figure < 10 ? "%.2f" : figure < 100 ? "%.1f" : "%,.0f";
            return figure.isNaN() ? "" : String.format(Locale.ROOT, format, figure);
        }
        return value instanceof Number count
                ? String.format(Locale.ROOT, "%,d", count.longValue())
                : value.toString().replaceAll("[|\\n]", " ");
    }
}
