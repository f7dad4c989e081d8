package dev.sluice.jdbc.internal.sql;

import dev.sluice.jdbc.internal.sql.TableReference.Modifier;
import dev.sluice.jdbc.internal.sql.TableReference.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads one table by name with all that belongs to it, or the alias of any other FROM item. */
final class TableReader {
    private final QueryReader reader;
    private final Tokens tokens;
    private final CteScope scope;
    private final int start;
    private final List<Modifier> modifiers = new ArrayList<>();

    private int at;
    private Optional<Alias> alias = Optional.empty();
    private Optional<TableReference> reference = Optional.empty();

    /** The start is the first token of what a reference's span will cover. */
    TableReader(QueryReader reader, CteScope scope, int start) {
        this.reader = reader;
        this.tokens = reader.tokens;
        this.scope = scope;
        this.start = start;
        if (hasLeadingAlias(tokens, start)) {
            alias = Optional.of(new Alias(tokens.get(start), Optional.empty()));
        }
    }

    static boolean hasLeadingAlias(Tokens tokens, int start) {
        return tokens.has(Trait.FROM_FIRST) && tokens.isNamePart(start) && tokens.is(start + 1, ":");
    }

    Optional<Alias> alias() {
        return alias;
    }

    Optional<TableReference> reference() {
        return reference;
    }

    /** Reads the reference that begins at an index, and returns the index after it. */
    int read(int from, Place place) {
        at = from;
        Name name = name();
        if (place == Place.FROM) {
            if (tokens.is(at, "PARTITION", "(")) {
                modifier(Modifier.Kind.PARTITION, tokens.after(at + 1));
            }
            period();
            readAlias(at);
            period();
            indexHints();
            sample();
        }
        TableReference found = new TableReference(
                name, place, tokens.span(start, at), alias, modifiers, scope.find(name, tokens.syntax()));
        reader.found.tables.add(found);
        reference = Optional.of(found);
        return at;
    }

    private Name name() {
        boolean inherits = tokens.has(Trait.TABLE_INHERITANCE);
        if (inherits && tokens.is(at, "ONLY")) {
            modifier(Modifier.Kind.ONLY, at + 1);
        }
        boolean parenthesised = tokens.is(at, "(");
        int first = parenthesised ? at + 1 : at;
        int end = tokens.afterName(first);
        if (!tokens.isNamePart(first) || tokens.is(end, ".") || (parenthesised && end != tokens.partner(at))) {
            throw tokens.unsupported(first, "This is not the name of a table. Write table, or schema.table.");
        }
        at = parenthesised || (inherits && tokens.is(end, "*")) ? end + 1 : end;
        return tokens.name(first);
    }

    /** Reads the alias at an index, if one stands there, and returns the index after it. */
    int readAlias(int from) {
        at = from;
        if (tokens.is(at, "AS", "(")) {
            at = reader.expressions.columns(at + 1, scope);
        } else if (tokens.is(at, "AS") ? tokens.isNamePart(at + 1) : isBareAlias()) {
            at += tokens.is(at, "AS") ? 1 : 0;
            Token name = tokens.get(at++);
            int open = at;
            if (tokens.is(open, "(")) {
                at = reader.expressions.columns(open, scope);
            }
            alias = Optional.of(new Alias(name, at > open ? Optional.of(tokens.span(open, at)) : Optional.empty()));
        }
        return at;
    }

    private boolean isBareAlias() {
        boolean suffix = tokens.is(at, "INDEXED", "BY")
                || tokens.is(at, "MATCH_RECOGNIZE", "(")
                || (tokens.is(at, "PIVOT", "(") && tokens.is(at + 3, "("))
                || (tokens.is(at, "TABLESAMPLE") && tokens.is(at + 2, "(") && tokens.isPlainName(at + 1));
        return tokens.isNamePart(at) && !tokens.isReserved(at) && !suffix && !reader.keywords.beginsClause(at);
    }

    private void period() {
        if (tokens.is(at, "AT", "(") && tokens.has(Trait.FROM_FIRST)) {
            modifier(Modifier.Kind.PERIOD, tokens.after(at + 1));
        } else if (tokens.is(at, "FOR", "SYSTEM_TIME") && tokens.is(at + 2, "ALL")) {
            modifier(Modifier.Kind.PERIOD, at + 3);
        } else if (tokens.is(at, "FOR") && tokens.isReserved(at) && !tokens.is(at + 1, "READ")) {
            // Its expression has no end that can be told from an alias, so both are left to the rest of the item.
            modifier(Modifier.Kind.PERIOD, at + 1);
        }
    }

    private void indexHints() {
        if (tokens.is(at, "INDEXED", "BY") && tokens.isNamePart(at + 2)) {
            modifier(Modifier.Kind.INDEX_HINT, at + 3);
        } else if (tokens.is(at, "NOT", "INDEXED")) {
            modifier(Modifier.Kind.INDEX_HINT, at + 2);
        }
        while ((tokens.is(at, "USE") || tokens.is(at, "FORCE") || tokens.is(at, "IGNORE"))
                && (tokens.is(at + 1, "INDEX") || tokens.is(at + 1, "KEY"))) {
            int list = at + 2;
            if (tokens.is(list, "FOR")) {
                list += tokens.is(list + 1, "JOIN") ? 2 : 3;
            }
            if (!tokens.is(list, "(")) {
                throw tokens.unsupported(at, "This index hint cannot be read. Write it as USE INDEX (name).");
            }
            modifier(Modifier.Kind.INDEX_HINT, tokens.after(list));
        }
    }

    private void sample() {
        if (!tokens.is(at, "TABLESAMPLE")) {
            return;
        }
        int end = at + 1;
        if (tokens.get(end).kind() == Token.Kind.NUMBER) {
            end += tokens.is(end + 1, "%") || tokens.is(end + 1, "PERCENT") || tokens.is(end + 1, "ROWS") ? 2 : 1;
        } else if (tokens.get(end).isName()) {
            end = tokens.afterName(end);
        }
        if (tokens.is(end, "(")) {
            end = tokens.after(end);
        }
        modifier(Modifier.Kind.SAMPLE, tokens.is(end, "REPEATABLE", "(") ? tokens.after(end + 1) : end);
    }

    /** Records a modifier up to an index. What it has in parentheses may hold anything, a subquery too. */
    private void modifier(Modifier.Kind kind, int end) {
        modifiers.add(new Modifier(kind, tokens.span(at, end)));
        while (at < end) {
            at = tokens.opensGroup(at) ? reader.group(at, scope) : at + 1;
        }
    }
}
