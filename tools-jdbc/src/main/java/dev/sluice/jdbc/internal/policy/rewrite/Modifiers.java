package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.TableReference.Modifier;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Moves what only a stored table takes, such as {@code ONLY}, from a caller's reference to the table itself. What would
 * reach past the rules is refused. An index hint changes no answer, and is dropped.
 */
record Modifiers(Query query, TableUse table, PolicyDialect dialect) {
    private static final Set<String> SAMPLE_WORDS =
            Words.setOf("TABLESAMPLE SYSTEM BERNOULLI RESERVOIR REPEATABLE PERCENT ROWS % ( )");

    /**
     * Returns the FROM item that reads the table's real rows.
     *
     * @throws ToolException if a modifier could show something hidden
     */
    String onStoredTable(RuledTable rules) {
        moved(Modifier.Kind.PERIOD, token -> false);
        // Which partition or child holds a row would tell of the value that put it there. One of MariaDB's may hold
        // the past of a row that is hidden by now.
        String partitions = moved(
                Modifier.Kind.PARTITION,
                token -> table.exposure().showsEveryColumn()
                        && !table.exposure().isFiltered()
                        && !token.is("SELECT")
                        && (!token.is("(") || query.before(token.start()).is("PARTITION")));
        moved(Modifier.Kind.ONLY, token -> !table.exposure().hidesPartitions());
        String only = table.reference().has(Modifier.Kind.ONLY) ? "ONLY " : "";
        return rules.from(only, partitions, dialect.copying().isPresent() ? "" : sample());
    }

    /** Returns what follows the alias of the stand-in. A sample of so many rows must be drawn from the visible ones. */
    String onStandIn() {
        return dialect.copying().isPresent() ? sample() : "";
    }

    private String sample() {
        return moved(
                Modifier.Kind.SAMPLE, token -> token.kind() == Token.Kind.NUMBER || SAMPLE_WORDS.contains(token.key()));
    }

    private String moved(Modifier.Kind kind, Predicate<Token> harmless) {
        StringBuilder text = new StringBuilder();
        for (Modifier modifier : table.reference().modifiers()) {
            List<Token> tokens = modifier.kind() == kind ? query.tokens(modifier.span()) : List.of();
            if (!tokens.stream().allMatch(harmless)) {
                throw new ToolException(
                        ErrorCode.UNSUPPORTED_SQL,
                        "This account's policy cannot be applied to a table that is read with "
                                + Texts.quote(query.text(modifier.span()))
                                + ". Leave that out, and use WHERE instead.");
            }
            tokens.forEach(token -> text.append(' ').append(token.text()));
        }
        return text.toString();
    }
}
