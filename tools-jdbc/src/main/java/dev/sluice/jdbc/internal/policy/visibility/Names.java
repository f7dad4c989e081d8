package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns that can be named at one place in an operator's SQL. Engines differ on how a name is sought, so this gives
 * every column that one could mean, or none.
 *
 * @param near those of the innermost SELECT or join
 * @param outer those of all the queries around it
 */
record Names(List<Column> near, List<Column> outer) {
    static final Names NONE = new Names(List.of(), List.of());

    /** A column of a table, which is called by its alias if it has one. */
    record Column(String table, String name, Operand value) {}

    /** Returns the names inside a subquery that stands here. */
    Names inside(List<Column> own) {
        return new Names(own, all().toList());
    }

    Names with(List<Column> more) {
        return new Names(Stream.concat(near.stream(), more.stream()).toList(), outer);
    }

    Stream<Column> all() {
        return Stream.concat(near.stream(), outer.stream());
    }

    boolean has(String column, Syntax syntax) {
        return all().anyMatch(each -> syntax.columnKey(each.name()).equals(syntax.columnKey(column)));
    }

    /** A bare name that no near column has could be a label, a system column or a function, and so means nothing. */
    List<Operand> meanings(Name name, Syntax syntax) {
        String key = syntax.columnKey(name.simple());
        String table = Words.fold(name.qualifier().orElse(""));
        // It could be a field of a structure.
        if (name.isQualified()
                && all().anyMatch(column -> Words.fold(column.name()).equals(table)
                        && !column.value().type().family().isSafe())) {
            return List.of();
        }
        return (name.isQualified()
                        ? all().filter(column -> Words.fold(column.table()).equals(table))
                        : near.stream())
                .filter(column -> syntax.columnKey(column.name()).equals(key))
                .map(Column::value)
                .distinct()
                .toList();
    }
}
