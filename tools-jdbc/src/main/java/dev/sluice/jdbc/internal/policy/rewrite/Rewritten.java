package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.policy.fence.Source;
import dev.sluice.jdbc.internal.policy.fence.Sources;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The SQL that runs in place of a caller's, and the way back from it to the caller's own words. */
public final class Rewritten {
    /** Engines cut a label that they take from the text at about this length. */
    private static final int CUT_LABEL = 250;

    private final Sources sources;
    private final Splice splice;
    private final FreshNames names;
    private final String sql;
    private final String searchable;
    private final Span preamble;
    private final Span rules;
    private final TypedLabels typed;
    private final boolean filtersAtScan;
    private final Map<String, Optional<String>> trueNames = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Rewritten(Sources sources, Splice splice, FreshNames names, Preamble.Extent extent, boolean filtersAtScan) {
        this.sources = sources;
        this.splice = splice;
        this.names = names;
        this.sql = splice.apply();
        this.searchable = splice.applyWithoutSecrets();
        this.preamble = extent.whole();
        this.rules = extent.rules();
        this.typed = new TypedLabels(sources);
        this.filtersAtScan = filtersAtScan;
        for (Source source : sources.all()) {
            source.columns()
                    .forEach(column -> trueNames.computeIfAbsent(column.name(), name -> trueName(source, column)));
        }
        List<Token> tokens = sources.query().tokens();
        for (int i = 1; i < tokens.size(); i++) {
            if (tokens.get(i - 1).is("AS")) {
                trueNames.replace(tokens.get(i).value(), Optional.empty());
            }
        }
    }

    public String sql() {
        return sql;
    }

    /** Returns the caller's query and what it reads. */
    public Sources sources() {
        return sources;
    }

    /** Tells whether any rule went into the SQL. */
    public boolean holdsRules() {
        return sources.all().stream().anyMatch(source -> !source.exposure().isOpen());
    }

    public boolean filtersRows() {
        return sources.all().stream().anyMatch(source -> source.exposure().isFiltered());
    }

    /** Tells whether every row filter can be applied where its table is scanned, with no other table's help. */
    public boolean filtersAtScan() {
        return filtersAtScan;
    }

    /** Returns the caller's own position for one in the SQL that ran, both in characters from 1. */
    public Optional<Integer> position(int reported) {
        int offset = offsetOf(reported);
        if (offset >= preamble.start() && offset < preamble.end()) {
            return Optional.empty();
        }
        return Optional.of(caller().codePointCount(0, splice.originOf(offset).start()) + 1);
    }

    /** Tells whether a position in the SQL that ran lies in a rule. The caller's own conditions are copied near them. */
    public boolean isInRule(int reported) {
        int offset = offsetOf(reported);
        return offset >= rules.start() && offset < rules.end();
    }

    private int offsetOf(int reported) {
        return sql.offsetByCodePoints(0, Math.max(0, Math.min(reported - 1, sql.codePointCount(0, sql.length()))));
    }

    /** Returns the caller's own text for a piece of the SQL that ran, unless it is part of a rule or not there. */
    public Optional<String> quotation(String piece) {
        int at = searchable.indexOf(piece, preamble.end());
        if (at < 0) {
            return Optional.empty();
        }
        return Optional.of(caller().substring(
                        splice.originOf(at).start(),
                        splice.originOf(at + piece.length()).end()));
    }

    /** Puts the caller's names back in place of those that were made up. */
    public String restore(String text) {
        return names.restore(text);
    }

    /** Returns the label that the column at a place, counted from zero, would have had without the rewriting. */
    public String label(int place, String reported) {
        return typed.of(place, label(reported));
    }

    private String label(String reported) {
        Optional<String> ofColumn = trueNames.get(reported);
        if (ofColumn != null) {
            return ofColumn.orElse(reported);
        }
        int at = searchable.indexOf(reported, preamble.end());
        if (at < 0) {
            return restore(reported);
        }
        Span start = splice.originOf(at);
        Span end = splice.originOf(at + reported.length());
        if (reported.length() >= CUT_LABEL) {
            return longLabel(start.start(), end.start(), reported.length()).orElseGet(() -> restore(reported));
        }
        return start.start() == start.end() && end.start() == end.end() && start.start() < end.end()
                ? caller().substring(start.start(), end.end())
                : restore(reported);
    }

    /** SQLite labels {@code rowid} with the name of the key that it stands for. */
    private static Optional<String> trueName(Source source, ShownColumn column) {
        return Optional.ofNullable(column.field().computedFrom())
                .filter(name -> source.columns().stream().map(ShownColumn::name).anyMatch(name::equals));
    }

    /** A label that stops before its item's end was cut, and the caller's own would have been at the same length. */
    private Optional<String> longLabel(int start, int stop, int length) {
        return sources.query().blocks().stream()
                .flatMap(block -> block.select().stream())
                .filter(item -> item.start() == start)
                .findFirst()
                .map(item -> caller().substring(
                                start, stop < item.end() ? Math.min(item.end(), start + length) : item.end()));
    }

    private String caller() {
        return sources.query().sql();
    }
}
