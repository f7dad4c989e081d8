package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.sql.FromItem;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.QueryReader;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.SelectItem;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.result.ToolException;
import java.util.List;
import java.util.Optional;

/** Finds the columns that a view takes straight from a table, in a definition as the server prints it. */
final class ViewColumns {
    /** A column of a table, or of another view. */
    record Source(TableName table, String column) {}

    private ViewColumns() {}

    /** Returns the source of each of a view's columns, in order, or none at all unless the view is a single SELECT. */
    static List<Optional<Source>> of(String definition) {
        Query query;
        try {
            query = QueryReader.read(definition, MySqlSyntax.INSTANCE);
        } catch (ToolException unreadable) {
            return List.of();
        }
        return query.blocks().stream()
                .limit(1)
                .filter(first -> first.span().start() == 0
                        && query.blocks().stream()
                                .allMatch(block -> first.span().contains(block.span())))
                .flatMap(select -> SelectItem.allOf(query, select).stream()
                        .map(item -> query.name(item.value()).flatMap(name -> source(name, select, query))))
                .toList();
    }

    /**
     * A condition on the far side of an outer join makes it an inner one, in which a key may single out a row. The server
     * prints a right join as a left one, so the near side is what stands before the first.
     */
    private static Optional<Source> source(Name column, SelectBlock select, Query query) {
        int firstOuterJoin = query.tokens().stream()
                .filter(token -> token.is("LEFT") && query.from(token.end()).is("JOIN"))
                .mapToInt(Token::start)
                .min()
                .orElse(Integer.MAX_VALUE);
        List<List<String>> tables = select.allItems().stream()
                .map(FromItem::table)
                .flatMap(Optional::stream)
                .filter(table -> table.span().start() < firstOuterJoin)
                .filter(table ->
                        column.qualifier().equals(Optional.of(table.knownAs().value())))
                .map(table -> table.name().values())
                .toList();
        return tables.size() == 1 && tables.get(0).size() == 2
                ? Optional.of(new Source(
                        new TableName(tables.get(0).get(0), tables.get(0).get(1)), column.simple()))
                : Optional.empty();
    }
}
