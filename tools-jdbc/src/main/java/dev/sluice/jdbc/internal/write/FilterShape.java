package dev.sluice.jdbc.internal.write;

import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.QueryReader;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the text of a row filter proves about how a write can move it. In doubt each answer is no, which costs time. */
final class FilterShape {
    private static final Set<String> UNNAMED_COLUMNS = Words.setOf("* natural rowid _rowid_ _rowid oid ctid xmin xmax");
    private static final Set<String> REVERSING = Words.setOf(
            "NOT ! XOR EXCEPT LEFT RIGHT FULL ALL LIMIT OFFSET FETCH CASE GROUP HAVING OVER DISTINCT TABLE");
    private static final Set<String> BEFORE_CONDITION = Words.setOf("( AND OR WHERE ON SELECT");
    private static final Set<String> AFTER_CONDITION = Words.setOf(") AND OR WHERE JOIN UNION");

    private static final Pattern CLOCK = Pattern.compile(
            "(?i)now|today|tomorrow|yesterday|(current|utc)_(date|time|timestamp)"
                    + "|localtime(stamp)?|cur(date|time)|sysdate|unixepoch|(unix|clock|statement|transaction)_timestamp");

    /** The functions that take the present moment for an argument that is left out. */
    private static final Set<String> CLOCK_BY_DEFAULT =
            Words.setOf("age timeofday date time datetime julianday strftime");

    private final Query query;

    FilterShape(String filter, Syntax syntax) {
        this.query = QueryReader.read("SELECT " + filter, syntax);
    }

    /** Tells whether it reads no column but those that it names: none by a star, by position, or in a whole row. */
    boolean namesAllThatItReads(Table written) {
        List<TableReference> tables = query.tables();
        Set<String> rowNames = tables.stream()
                .flatMap(
                        table -> Stream.concat(Stream.of(table.name().last()), table.alias().map(Alias::name).stream()))
                .map(name -> Words.fold(name.value()))
                .collect(Collectors.toSet());
        boolean namesJoin = query.blocks().stream()
                .flatMap(block -> block.allItems().stream())
                .anyMatch(item -> !item.nested().isEmpty() && item.alias().isPresent());
        return !namesJoin
                && !passesRowToFunction(written)
                && query.tokens().stream().noneMatch(token -> UNNAMED_COLUMNS.contains(Words.lower(token.value())))
                && tables.stream()
                        .allMatch(table -> table.place() == TableReference.Place.FROM
                                && table.alias().flatMap(Alias::columns).isEmpty())
                && query.names().stream()
                        .noneMatch(
                                name -> rowNames.contains(Words.fold(name.last().value())));
    }

    /** On PostgreSQL, {@code t.f} is {@code f(t)} if the table has no such column. */
    private boolean passesRowToFunction(Table written) {
        Set<String> columns =
                written.columnNames().stream().map(query.syntax()::columnKey).collect(Collectors.toSet());
        Set<String> aliases = query.tables().stream()
                .filter(table ->
                        table.name().simple().equalsIgnoreCase(written.name().name()))
                .map(table -> Words.fold(table.knownAs().value()))
                .collect(Collectors.toSet());
        return query.names().stream()
                .filter(name -> name.qualifier()
                        .map(Words::fold)
                        .filter(aliases::contains)
                        .isPresent())
                .anyMatch(name -> !columns.contains(query.syntax().columnKey(name.simple())));
    }

    /** Tells whether it may become true of a row with no write at all. */
    boolean readsClock() {
        return query.tokens().stream()
                        .flatMap(FilterShape::words)
                        .anyMatch(word -> CLOCK.matcher(word).matches())
                || query.calls().stream()
                        .anyMatch(call -> CLOCK_BY_DEFAULT.contains(
                                Words.lower(call.name().simple())));
    }

    /** A text with a digit or a bracket may be a time, a range or an array, as {@code 'today 09:00'} is. */
    private static Stream<String> words(Token token) {
        return token.value().matches("(?s).*[\\d(\\[{].*")
                ? Stream.of(token.value().split("[\\s\\d:+,\"()\\[\\]{}]+"))
                : Stream.of(token.value().strip());
    }

    /** Tells whether more rows in the tables that it reads can only make it true of more, as with joins and EXISTS. */
    boolean isMonotonic() {
        Deque<Token> open = new ArrayDeque<>();
        for (Token token : query.tokens()) {
            if (REVERSING.contains(token.key())) {
                return false;
            } else if (token.is("(")) {
                open.push(token);
            } else if (token.is(")") && !isTakenAsItIs(open.pop(), token)) {
                return false;
            }
        }
        return query.calls().isEmpty();
    }

    /** Parentheses with a subquery in them must stand as a whole condition, and not in a comparison such as {@code = 0}. */
    private boolean isTakenAsItIs(Token opening, Token closing) {
        if (query.blocks().stream()
                .map(SelectBlock::span)
                .noneMatch(block -> block.start() > opening.start() && block.start() < closing.start())) {
            return true;
        }
        Token before = query.before(opening.start());
        Token after = query.from(closing.end());
        boolean isSubquery = query.from(opening.end()).is("SELECT")
                || query.from(opening.end()).is("WITH");
        boolean begins = before.is("EXISTS")
                ? BEFORE_CONDITION.contains(query.before(before.start()).key())
                : isSubquery ? before.is("IN") : BEFORE_CONDITION.contains(before.key());
        return begins && (after.kind() == Token.Kind.NONE || AFTER_CONDITION.contains(after.key()));
    }
}
