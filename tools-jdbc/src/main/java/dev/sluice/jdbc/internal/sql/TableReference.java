package dev.sluice.jdbc.internal.sql;

import java.util.List;
import java.util.Optional;

/**
 * A place where a query reads a table, a view or an entry of a WITH list by name.
 *
 * @param span the name, the alias and all modifiers: what to replace in order to read something else there
 * @param commonTable the WITH entry that the name means by the engine's scoping; empty for a real table
 */
public record TableReference(
        Name name,
        Place place,
        Span span,
        Optional<Alias> alias,
        List<Modifier> modifiers,
        Optional<CommonTable> commonTable) {
    public TableReference {
        modifiers = List.copyOf(modifiers);
    }

    /** Returns the name by which the rest of the query knows it: its alias, or else the table's own. */
    public Token knownAs() {
        return alias.map(Alias::name).orElse(name.last());
    }

    public boolean has(Modifier.Kind kind) {
        return modifiers.stream().anyMatch(modifier -> modifier.kind() == kind);
    }

    /** Where a reference stands, which decides what may stand there instead. */
    public enum Place {
        /** An item of a FROM clause, or the source of a PIVOT statement. {@code (query) AS alias} fits. */
        FROM,
        /** {@code TABLE t}, whose span includes the keyword. {@code SELECT * FROM ...} fits. */
        TABLE_QUERY,
        /** An operand, as in {@code x IN t} or {@code SUMMARIZE t}. A name or {@code (query)} fits, with no alias. */
        OPERAND
    }

    /** Something that only a stored table takes. */
    public record Modifier(Kind kind, Span span) {
        /** The kinds of modifier. */
        public enum Kind {
            /** The keyword {@code ONLY}, before the name. */
            ONLY,
            /** {@code PARTITION (...)}, between the name and the alias. */
            PARTITION,
            /** A past state, such as {@code FOR SYSTEM_TIME ALL}, {@code FOR VERSION AS OF 1} or {@code AT (...)}. */
            PERIOD,
            /** {@code USE INDEX (...)}, {@code INDEXED BY i} and their kin, after the alias. */
            INDEX_HINT,
            /** {@code TABLESAMPLE ...}, after the alias. */
            SAMPLE
        }
    }
}
