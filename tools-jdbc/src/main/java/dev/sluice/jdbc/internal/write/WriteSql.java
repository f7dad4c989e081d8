package dev.sluice.jdbc.internal.write;

import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.engine.Engine;
import dev.sluice.jdbc.internal.catalog.TableName;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The queries of a change to one table. They write values as literals and do not bind them, since they may hold a row
 * filter, in which a driver would take any {@code ?} for a parameter.
 */
record WriteSql(Engine engine, TableName table, List<String> key) {
    /** Keeps a condition well within every engine's limits on parameters and on nesting. */
    private static final int KEYS_AT_A_TIME = 200;

    /** Splits keys into as many as one statement takes. */
    static List<List<List<Object>>> batches(List<List<Object>> keys) {
        return IntStream.iterate(0, first -> first < keys.size(), first -> first + KEYS_AT_A_TIME)
                .mapToObj(first -> keys.subList(first, Math.min(keys.size(), first + KEYS_AT_A_TIME)))
                .toList();
    }

    String select(Collection<String> columns) {
        return "SELECT " + names(columns) + " FROM " + engine.quote(table);
    }

    String selectNothing(Collection<String> columns) {
        return select(columns) + " WHERE 1 = 0";
    }

    String selectWhole() {
        return "SELECT * FROM " + engine.quote(table);
    }

    /** Returns the condition, in parentheses, that some columns hold one of these tuples of parameters. */
    String among(List<String> columns, List<List<Object>> tuples) {
        return among(columns, tuples, this::literal);
    }

    String literal(@Nullable Object parameter) {
        if (parameter == null) {
            return "NULL";
        } else if (parameter instanceof byte[] bytes) {
            return "x'" + HexFormat.of().formatHex(bytes) + "'";
        } else if (parameter instanceof Double number) {
            return number.isInfinite()
                    ? (number < 0 ? "-9e999" : "9e999")
                    : String.format(Locale.ROOT, "%.17e", new BigDecimal(number));
        }
        return engine.syntax().literal(parameter);
    }

    /** As {@link #among(List, List)}, with each value written by this function. */
    String among(List<String> columns, List<List<Object>> tuples, Function<Object, String> spelling) {
        return tuples.stream()
                .map(tuple -> IntStream.range(0, columns.size())
                        .mapToObj(part -> engine.quote(columns.get(part)) + " = " + spelling.apply(tuple.get(part)))
                        .collect(joining(" AND ")))
                .collect(joining(" OR ", "(", ")"));
    }

    String names(Collection<String> columns) {
        return columns.stream().map(engine::quote).collect(joining(", "));
    }
}
