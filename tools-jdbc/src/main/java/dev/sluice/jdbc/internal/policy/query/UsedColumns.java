package dev.sluice.jdbc.internal.policy.query;

import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.SelectItem;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Which of a table's columns a query could be asking for, judged by its words alone. In doubt, all of them. */
final class UsedColumns {
    private static final Set<String> TAKE_ALL = Words.setOf("NATURAL COLUMNS # PIVOT PIVOT_WIDER PIVOT_LONGER UNPIVOT");
    private static final String NOTHING = "";

    private final Query query;

    /** Each word outside the references to tables, with the words that follow it after a dot, or with nothing. */
    private final Map<String, Set<String>> words = new HashMap<>();

    private final Set<Span> underPlainStars = new HashSet<>();
    private boolean takesAll;

    UsedColumns(Query query) {
        this.query = query;
        Set<Token> ofTables = new HashSet<>();
        for (TableReference table : query.tables()) {
            ofTables.addAll(table.name().parts());
            table.alias().ifPresent(alias -> ofTables.add(alias.name()));
        }
        for (Token token : query.tokens()) {
            takesAll |= TAKE_ALL.contains(token.key()) || isStar(token);
            if (query.syntax().mayName(token) && !ofTables.contains(token)) {
                Token next = query.from(token.end());
                words.computeIfAbsent(Words.fold(token.value()), word -> new HashSet<>())
                        .add(next.is(".") ? Words.fold(query.from(next.end()).value()) : NOTHING);
            }
        }
        query.blocks().forEach(this::survey);
    }

    /** After an operand it multiplies, and in {@code count(*)} it names no column. */
    private boolean isStar(Token token) {
        Token before = query.before(token.start());
        return token.is("*")
                && (before.is("(")
                        ? !query.before(before.start()).is("COUNT")
                        : before.kind() == Token.Kind.SYMBOL || query.syntax().isReserved(before));
    }

    private void survey(SelectBlock block) {
        List<SelectItem> stars = SelectItem.allOf(query, block).stream()
                .filter(item -> item.isStar(query))
                .toList();
        takesAll |= block.select().isEmpty()
                || !stars.isEmpty()
                || block.allItems().stream()
                        .anyMatch(
                                item -> !item.nested().isEmpty() && item.alias().isPresent());
        boolean bare = stars.stream().anyMatch(star -> star.starredTable(query).isEmpty());
        if (block.from().stream()
                .noneMatch(item -> item.natural()
                        || (bare && (item.using().isPresent() || item.name().isEmpty())))) {
            block.from().forEach(item -> item.table().ifPresent(table -> underPlainStars.add(table.span())));
        }
    }

    /**
     * Returns the columns that a subquery in a table's place may offer. One that {@code *} skips, such as {@code rowid},
     * is among them only if it is named, and if the stars over its table can be spelled out without it.
     */
    List<ShownColumn> offered(TableReference table, Exposure exposure) {
        boolean skippable = underPlainStars.contains(table.span()) || !(takesAll || isReadWhole(table));
        return exposure.columns().stream()
                .filter(column -> column.field().listed() || (skippable && isNamed(column)))
                .toList();
    }

    /** Returns those of a table's columns that the query may read. */
    List<ShownColumn> read(TableReference table, List<ShownColumn> offered) {
        Set<String> columns =
                offered.stream().map(column -> Words.fold(column.name())).collect(Collectors.toSet());
        // A table's name that no column follows is its whole row, or a function's argument as in t.to_json.
        boolean wholeRow = !columns.containsAll(
                words.getOrDefault(Words.fold(table.knownAs().value()), Set.of()));
        return takesAll || wholeRow || isReadWhole(table)
                ? offered
                : offered.stream().filter(this::isNamed).toList();
    }

    private static boolean isReadWhole(TableReference table) {
        return table.place() != TableReference.Place.FROM
                || table.alias().flatMap(Alias::columns).isPresent();
    }

    private boolean isNamed(ShownColumn column) {
        return words.containsKey(Words.fold(column.name()));
    }
}
