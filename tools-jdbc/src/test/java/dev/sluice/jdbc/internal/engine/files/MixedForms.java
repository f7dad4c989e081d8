package dev.sluice.jdbc.internal.engine.files;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.engine.files.SavedForms.Form;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** One table, saved with a random mix of the habits of spreadsheets, exporters and people. */
final class MixedForms {
    private static final String TABLE =
            "zip:VARCHAR city:VARCHAR total:DECIMAL day:DATE [[01234, Zürich, 1234.50, 2026-01-15],"
                    + " [99501, Oslo; \"north\", east, -2.25, 2026-02-03], [00501, null, 1050000.00, 2026-12-01]]";
    private static final List<String> HEADER = List.of("zip", "city", "total", "day");
    private static final List<List<String>> ROWS = List.of(
            List.of("01234", "Zürich", "1_234.50", "2026-01-15"),
            List.of("99501", "Oslo; \"north\", east", "-2.25", "2026-02-03"),
            List.of("00501", "", "1_050_000.00", "2026-12-01"));

    private MixedForms() {}

    static Form csv(Random random) {
        String delimiter = one(random, ",", ";", "\t", "|");
        String marks = one(random, ".", ",", ",.", ".,", " ,", "\u00a0,", "'.");
        DateTimeFormatter days = DateTimeFormatter.ofPattern(
                one(random, "yyyy-MM-dd", "yyyy/M/d", "dd.MM.yyyy", "M/d/yyyy", "d-MMM-yyyy", "MMMM d, yyyy"),
                Locale.US);
        boolean quotesAll = random.nextInt(4) == 0;
        String between = delimiter + one(random, "", "", " ");
        String end = one(random, "", "", delimiter);
        String padding = one(random, "", delimiter.repeat(3));

        List<String> lines = new ArrayList<>();
        lines.add(line(HEADER, delimiter, between, quotesAll) + end);
        for (List<String> row : ROWS) {
            String total = row.get(2)
                    .replace(".", "!")
                    .replace("_", marks.substring(0, marks.length() - 1))
                    .replace("!", marks.substring(marks.length() - 1));
            lines.add(line(
                            List.of(row.get(0), row.get(1), total, days.format(LocalDate.parse(row.get(3)))),
                            delimiter,
                            between,
                            quotesAll)
                    + end);
        }
        if (random.nextInt(3) == 0) {
            lines.add(1 + random.nextInt(ROWS.size()), padding);
        }
        String above = one(
                random,
                "",
                "",
                "\n",
                "sep=" + delimiter + "\n",
                "Sales by city" + padding + "\n",
                "Sales, 2026" + "\n" + padding + "\n",
                "# exported by the shop\n# on 2026-12-02\n",
                "Report:" + delimiter + "Sales\nYear:" + delimiter + "2026\n\n");
        String below = one(random, "", "\n", "\n" + padding + "\n\n", "\n\nSource: the shop\n");
        return saved(random, above + String.join("\n", lines) + below);
    }

    private static String line(List<String> cells, String delimiter, String between, boolean quotesAll) {
        return cells.stream()
                .map(cell -> quotesAll || cell.contains(delimiter) || cell.contains("\"")
                        ? '"' + cell.replace("\"", "\"\"") + '"'
                        : cell)
                .collect(joining(between));
    }

    static Form jsonLines(Random random) {
        String form = one(
                random,
                "{\"zip\":\"%s\",\"city\":%s,\"total\":%s,\"day\":\"%s\"}",
                " {\n \"zip\" : \"%s\",\n \"city\" : %s,\n \"total\" : %s,\n \"day\" : \"%s\",\n }");
        String umlaut = one(random, "ü", "\\u00fc");
        List<String> records = ROWS.stream()
                .map(row -> form.formatted(
                        row.get(0),
                        row.get(1).isEmpty()
                                ? "null"
                                : '"' + row.get(1).replace("\"", "\\\"").replace("ü", umlaut) + '"',
                        row.get(2).replace("_", ""),
                        row.get(3)))
                .toList();
        return saved(
                random,
                one(
                        random,
                        String.join("\n", records),
                        String.join("\n\n", records) + "\n\n",
                        String.join("", records),
                        "// sales\n" + String.join("\n", records),
                        "[\n" + String.join(",\n", records) + "\n]\n"));
    }

    private static Form saved(Random random, String text) {
        String ended = text.replace("\n", one(random, "\n", "\r\n", "\r"));
        boolean marked = random.nextBoolean();
        return new Form(
                marked
                        ? ("\uFEFF" + ended).getBytes(one(random, UTF_8, UTF_8, UTF_16LE, UTF_16BE))
                        : ended.getBytes(UTF_8),
                TABLE,
                "");
    }

    @SafeVarargs
    private static <T> T one(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
