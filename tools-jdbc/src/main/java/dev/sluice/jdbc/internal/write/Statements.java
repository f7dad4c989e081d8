package dev.sluice.jdbc.internal.write;

import static org.jooq.impl.DSL.val;

import dev.sluice.jdbc.internal.catalog.Jooq;
import dev.sluice.jdbc.internal.dialect.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Query;
import org.jooq.Record;
import org.jooq.Table;
import org.jooq.conf.ParamType;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The SQL of a change. No text of the caller's is in it: names come from the catalog, and values are bound. */
final class Statements {
    /** Keeps a condition well within every engine's limits on parameters and on nesting. */
    private static final int KEYS_AT_A_TIME = 200;

    private final Dialect engine;
    private final DSLContext sql;
    private final Table<Record> table;
    private final List<String> key;

    /** SQL with a {@code ?} for each parameter. */
    record Bound(String sql, List<@Nullable Object> parameters) {
        @Override
        public String toString() {
            return sql;
        }
    }

    Statements(Target target) {
        Jooq.silence();
        this.engine = target.engine();
        this.sql = DSL.using(target.dialect().family());
        this.table = DSL.table(engine.quote(target.real().name()));
        this.key = target.key();
    }

    /** Splits keys into as many as one statement takes. */
    static List<List<List<Object>>> batches(List<List<Object>> keys) {
        return IntStream.iterate(0, first -> first < keys.size(), first -> first + KEYS_AT_A_TIME)
                .mapToObj(first -> keys.subList(first, Math.min(keys.size(), first + KEYS_AT_A_TIME)))
                .toList();
    }

    String select(List<String> columns) {
        return sql.select(fields(columns)).from(table).getSQL();
    }

    String selectNothing(List<String> columns) {
        return sql.select(fields(columns))
                .from(table)
                .where(DSL.falseCondition())
                .getSQL();
    }

    String selectWhole(List<List<Object>> keys) {
        return sql.selectFrom(table).where(among(keys)).getSQL(ParamType.INLINED);
    }

    /** Spells the keys out, since this joins a row filter in which a driver would take any {@code ?} for a parameter. */
    String condition(List<List<Object>> keys) {
        return sql.renderInlined(among(keys));
    }

    Bound insert(Map<String, @Nullable Object> row) {
        return bound(
                row.isEmpty()
                        ? sql.insertInto(table).defaultValues()
                        : sql.insertInto(table).set(assignments(row)));
    }

    Bound insertReturningKey(Map<String, @Nullable Object> row) {
        Bound insert = insert(row);
        return new Bound(insert.sql() + " returning " + sql.render(DSL.list(fields(key))), insert.parameters());
    }

    Bound update(Map<String, @Nullable Object> values, List<List<Object>> keys) {
        return bound(sql.update(table).set(assignments(values)).where(among(keys)));
    }

    Bound delete(List<List<Object>> keys) {
        return bound(sql.deleteFrom(table).where(among(keys)));
    }

    private Condition among(List<List<Object>> keys) {
        return DSL.or(keys.stream().map(this::is).toList());
    }

    private Condition is(List<Object> values) {
        return DSL.and(IntStream.range(0, key.size())
                .mapToObj(part -> field(key.get(part)).eq(val(values.get(part))))
                .toList());
    }

    private Map<Field<Object>, Field<?>> assignments(Map<String, @Nullable Object> values) {
        Map<Field<Object>, Field<?>> assignments = new LinkedHashMap<>();
        values.forEach((column, value) -> assignments.put(field(column), val(value)));
        return assignments;
    }

    private List<Field<Object>> fields(List<String> columns) {
        return columns.stream().map(this::field).toList();
    }

    /** On SQLite jOOQ quotes only the keywords that it knows, so the quoting is ours. */
    private Field<Object> field(String column) {
        return DSL.field(engine.quote(column));
    }

    private static Bound bound(Query query) {
        return new Bound(query.getSQL(ParamType.FORCE_INDEXED), new ArrayList<>(query.getBindValues()));
    }
}
