package dev.sluice.jdbc.internal.engine.files;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.sluice.jdbc.internal.engine.files.RawTable.CellKind;
import dev.sluice.jdbc.internal.engine.files.StagingWriter.PartWriter;
import dev.sluice.jdbc.internal.sql.Words;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Takes a table's rows out of a sheet. Every line that is not blank becomes a row, is named in a note, or fails it. */
final class RowExtractor {
    /** What programs print after the rows. */
    private static final Pattern FOOTER = Pattern.compile("(?s)```.*|\\(\\d+ rows?.*\\)|\\x1A");

    /** What people write below a table: a sentence, a source or a footnote, and not a name alone. */
    private static final Pattern REMARK = Pattern.compile("(?s)#\\D.*|\\*.*|.*(?:: |©).*|\\S+(?: \\S+){3}.*|.* .*\\.");

    private static final int LONGEST_REMARKS = 100;

    /** Opens the sheet at its first line. */
    interface Opener {
        SheetLine.Cursor open() throws IOException;
    }

    /** How many values a row may have. */
    enum Widths {
        /** As many as the header. */
        EXACT,
        AT_MOST,
        /** Any number, since each stands in its own column whatever the others do. */
        ANY
    }

    private final DataFile file;
    private final TableLayout layout;
    private final Opener opener;
    private final Widths widths;
    private final int width;
    private final Map<String, List<Long>> linesByNote = new LinkedHashMap<>();

    RowExtractor(DataFile file, TableLayout layout, Opener opener, Widths widths) {
        this.file = file;
        this.layout = layout;
        this.opener = opener;
        this.widths = widths;
        this.width = layout.first().cells().size();
    }

    /** Adding up takes time, so it is done, in a second reading, only if some row is labelled as a total. */
    void stage(StagingWriter staging) throws IOException {
        if (!stage(staging, null)) {
            stage(staging, new TotalRows(file.options()));
        }
    }

    /** Returns false, having kept nothing, if it meets a row labelled as a total and is not adding up. */
    private boolean stage(StagingWriter staging, @Nullable TotalRows totals) throws IOException {
        linesByNote.clear();
        boolean mayHaveTotals = !file.options().is("totals", "false");
        try (DataLines rows = new DataLines(opener.open());
                PartWriter part = staging.part(file, layout.labels())) {
            for (SheetLine row = rows.next(), following; row != null; row = following) {
                following = rows.next();
                if (totals == null && mayHaveTotals && TotalRows.isLabelled(row)) {
                    return false;
                }
                if (totals != null && totals.isTotal(row, following == null)) {
                    note("A row of totals was left out", row);
                } else {
                    write(row, part);
                }
            }
            part.keep(layout, notes());
            return true;
        }
    }

    private void write(SheetLine row, PartWriter part) throws IOException {
        if ((widths != Widths.ANY && row.length() > width)
                || (widths == Widths.EXACT && row.cells().size() < width)) {
            throw new UnreadableFile("a row has " + row.length() + " values for " + width + " columns (line "
                    + row.number() + "). Put quotes around values that hold the separator.");
        }
        if (widths != Widths.ANY && row.cells().size() < layout.first().length()) {
            note("A row has too few values, so its last columns are null", row);
        }
        part.startRow(row.number());
        for (int i = 0; i < row.cells().size(); i++) {
            if (!row.cell(i).isEmpty()) {
                part.cell(i, row.cell(i), row.numeric().get(i) ? CellKind.NUMBER : CellKind.TEXT);
            }
        }
        part.endRow();
    }

    private void note(String what, SheetLine line) {
        List<Long> lines = linesByNote.computeIfAbsent(what, added -> new ArrayList<>());
        if (lines.size() < 4) {
            lines.add(line.number());
        }
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (layout.titled()) {
            notes.add("What stands above the table's start (line "
                    + layout.first().number() + ") was left out as a title.");
        }
        if (!layout.hasHeader() && !file.options().has("header")) {
            notes.add("The first row looks like data, so the columns are numbered.");
        }
        linesByNote.forEach((what, lines) -> notes.add(what + " (line "
                + lines.stream().limit(3).map(String::valueOf).collect(joining(", "))
                + (lines.size() > 3 ? " and more)." : ").")));
        return notes;
    }

    /** The lines below the header, less blank ones, repeats of the header, and remarks after the last row. */
    private final class DataLines implements SheetLine.Cursor {
        private final SheetLine.Cursor lines;
        private final Deque<SheetLine> ahead = new ArrayDeque<>();
        private final SheetLine header = layout.asWritten();
        private final Optional<SheetLine> groupNames = layout.above().stream()
                .filter(line -> line.number() == header.number() - 1 && !header.equals(layout.first()))
                .filter(line -> line.indent() > header.indent()
                        || Set.copyOf(line.filled()).size() > 1)
                .findFirst();
        private final Set<String> headerNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

        DataLines(SheetLine.Cursor lines) {
            this.lines = lines;
            if (layout.hasHeader()) {
                headerNames.addAll(header.filled());
            }
        }

        @Override
        public @Nullable SheetLine next() throws IOException {
            if (ahead.isEmpty()) {
                readToNextRow();
            }
            return ahead.poll();
        }

        /** What looks like a remark is held back, and is a row after all if another row follows. */
        private void readToNextRow() throws IOException {
            long firstRow = layout.first().number() + (layout.hasHeader() ? 1 : 0);
            boolean apart = false;
            for (SheetLine line = lines.next(); line != null; line = lines.next()) {
                if (line.number() < firstRow) {
                    continue;
                }
                if (line.isBlank()) {
                    apart = true;
                } else if (line.number() == layout.unitsLine()) {
                    note("A line of units was left out", line);
                } else if (isRepeatedHeader(line) || repeatsGroupNames(line)) {
                    note("A repeated header was left out", line);
                } else if (isReorderedHeader(line) || reordersGroupNames(line)) {
                    throw new UnreadableFile("the header comes again with its columns in another order (line "
                            + line.number() + "). Save what follows as a file of its own.");
                } else {
                    ahead.add(line);
                    if (!isRemark(line, apart) || ahead.size() > LONGEST_REMARKS) {
                        return;
                    }
                }
            }
            ahead.forEach(remark -> note("A remark was left out", remark));
            ahead.clear();
        }

        private boolean isRepeatedHeader(SheetLine line) {
            return layout.hasHeader()
                    && line.cell(0).equals(header.cell(0))
                    && header.filled().size() > 1
                    && line.cells()
                            .subList(0, line.length())
                            .equals(header.cells().subList(0, header.length()));
        }

        /** A name that is merged over several columns stands in the first of them alone. */
        private boolean repeatsGroupNames(SheetLine line) {
            return groupNames
                    .filter(names -> IntStream.range(0, Math.max(names.length(), line.length()))
                            .allMatch(i -> line.cell(i)
                                    .equals(i > 0 && names.cell(i).equals(names.cell(i - 1)) ? "" : names.cell(i))))
                    .isPresent();
        }

        private boolean reordersGroupNames(SheetLine line) {
            return groupNames
                    .filter(names -> folded(names).equals(folded(line)))
                    .isPresent();
        }

        private static Set<String> folded(SheetLine line) {
            return line.filled().stream().map(Words::fold).collect(toSet());
        }

        /** Its rows would show values under other columns' names, and so past their own columns' rules. */
        private boolean isReorderedHeader(SheetLine line) {
            int names = 0;
            int others = 0;
            boolean moved = false;
            for (int i = 0; i < line.cells().size() && others < 3; i++) {
                if (headerNames.contains(line.cell(i))) {
                    names++;
                    moved |= !line.cell(i).equalsIgnoreCase(header.cell(i));
                } else if (!line.cell(i).isEmpty()) {
                    others++;
                }
            }
            return moved
                    && names >= Math.max(2, headerNames.size() - 1)
                    && Set.copyOf(line.filled()).size() >= names;
        }

        private boolean isRemark(SheetLine line, boolean apart) {
            if (line.length() != line.indent() + 1 || layout.first().filled().size() < 2) {
                return false;
            }
            String text = line.cell(line.indent());
            return FOOTER.matcher(text).matches()
                    || (apart && REMARK.matcher(text).matches());
        }

        @Override
        public void close() throws IOException {
            lines.close();
        }
    }
}
