package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.policy.fence.Source;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Moves what only a stored table takes, such as {@code ONLY}, from a caller's reference to the table itself. What
 * would reach past the rules is dropped or refused.
 */
final class Modifiers {
    private static final Set<String> HINT_WORDS =
            Words.setOf("USE FORCE IGNORE INDEX KEY FOR JOIN ORDER GROUP BY INDEXED NOT PRIMARY");
    private static final Set<String> SAMPLE_WORDS =
            Words.setOf("TABLESAMPLE SYSTEM BERNOULLI RESERVOIR REPEATABLE PERCENT ROWS % ( )");

    private final Query query;
    private final Catalog visible;

    Modifiers(Query query, Catalog visible) {
        this.query = query;
        this.visible = visible;
    }

    /**
     * Returns the FROM item that reads a source's real rows.
     *
     * @throws ToolException if a modifier could show something hidden
     */
    String from(Source source, RuledTable table) throws SQLException {
        String beforeTable = "";
        String beforeAlias = "";
        String afterAlias = "";
        for (TableReference.Modifier modifier : source.reference().modifiers()) {
            List<Token> tokens = query.tokens(modifier.span());
            switch (modifier.kind()) {
                case ONLY -> beforeTable = "ONLY ";
                // Which partition holds a row would tell of the value that it is partitioned by.
                case PARTITION ->
                    beforeAlias = moved(
                            modifier,
                            source.exposure().showsEveryColumn()
                                    && tokens.stream().skip(2).noneMatch(token -> token.is("(") || token.is("SELECT")));
                case SAMPLE ->
                    afterAlias = moved(
                            modifier,
                            tokens.stream()
                                    .allMatch(token ->
                                            token.kind() == Token.Kind.NUMBER || SAMPLE_WORDS.contains(token.key())));
                case INDEX_HINT -> requireIndexes(source, tokens);
                case PERIOD -> throw unsupported(modifier.span());
            }
        }
        return table.from(beforeTable, beforeAlias, afterAlias);
    }

    /** Refuses a period on a subquery or a WITH entry, which MariaDB passes down to the tables that it reads. */
    void requirePeriodsOnTables(List<Source> sources) {
        Set<Integer> onTables = sources.stream()
                .flatMap(source -> source.reference().modifiers().stream())
                .map(modifier -> modifier.span().start())
                .collect(Collectors.toSet());
        List<Token> tokens = query.tokens();
        for (int i = 1; i < tokens.size(); i++) {
            Token before = tokens.get(i - 1);
            if (before.is("FOR") && tokens.get(i).is("SYSTEM_TIME") && !onTables.contains(before.start())) {
                throw unsupported(new Span(before.start(), tokens.get(i).end()));
            }
        }
    }

    /** Makes plain comments of the optimizer's hints, which can name a hidden index and have rows come in its order. */
    void dropHints(Splice splice) {
        for (Span hint : query.hints()) {
            if (!splice.touches(hint)) {
                splice.replace(hint, query.text(hint).replace("/*+", "/* "));
            }
        }
    }

    private String moved(TableReference.Modifier modifier, boolean harmless) {
        if (!harmless) {
            throw unsupported(modifier.span());
        }
        return " " + query.text(modifier.span());
    }

    private ToolException unsupported(Span modifier) {
        return new ToolException(
                ErrorCode.UNSUPPORTED_SQL,
                "This account's policy cannot be applied to a table that is read with "
                        + Texts.quote(query.text(modifier)) + ". Leave that out, and use WHERE instead.");
    }

    /** A hint changes no answer, so it is dropped. A hidden index still answers as a missing one does. */
    private void requireIndexes(Source source, List<Token> hint) throws SQLException {
        List<Index> indexes =
                visible.describe(source.exposure().name()).map(Table::indexes).orElse(List.of());
        for (Token token : hint) {
            if (token.isName()
                    && !HINT_WORDS.contains(token.value().toUpperCase(Locale.ROOT))
                    && indexes.stream().noneMatch(index -> index.name().equalsIgnoreCase(token.value()))) {
                throw new ToolException(
                        ErrorCode.SQL_ERROR,
                        "There is no index " + Texts.quote(token.value()) + ". describe_table lists them.");
            }
        }
    }
}
