package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.policy.visibility.Names.Column;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Literal;
import dev.sluice.jdbc.internal.relation.Literals;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Judges whether an operator's filter or view could fail on some row. If it could, a caller who chose which rows it
 * meets would learn their values from the failures.
 *
 * <p>It is taken to, unless this reader can read every token of it. The reader knows a small language, in which each
 * value has a known type and nothing computes: columns, constants and comparisons, with joins, subqueries, sorting and
 * a few functions that take any text. What compares safely is the dialect's to say, as it is for a caller's conditions.
 */
final class Fallibility {
    private static final Set<String> COMPARING = Words.setOf("= == <> != < <= > >= <=>");
    private static final Set<String> TEXT_TYPES = Set.of("text", "varchar", "character varying", "bpchar");

    private final Query query;
    private final Map<TableReference, List<Field>> tables;
    private final PolicyDialect dialect;
    private final Literals literals;
    private final Set<String> castConstants = new LinkedHashSet<>();
    private final Set<Field> named = new HashSet<>();
    private Token next;

    /** Ends the reading at the first thing that is not known to be safe. */
    private static final class Unknown extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** A view among the tables must have been judged already, and has its columns as stored ones. */
    Fallibility(Query query, Map<TableReference, List<Field>> tables, PolicyDialect dialect, Literals literals) {
        this.query = query;
        this.tables = tables;
        this.dialect = dialect;
        this.literals = literals;
        this.next = query.from(0);
    }

    boolean mayFail() {
        try {
            query(Names.NONE);
            return next.kind() != Token.Kind.NONE || mayOverflowASort() || !literals.canCompute(castConstants);
        } catch (Unknown unknown) {
            return true;
        }
    }

    /** Any sort carries along every column that is named. One of the operator's own may have any of them as a key. */
    private boolean mayOverflowASort() {
        List<Field> columns = List.copyOf(named);
        boolean sorts =
                query.tokens().stream().anyMatch(token -> token.key().matches("BY|DISTINCT|UNION|EXCEPT|INTERSECT"));
        return dialect.keyForWideRows(columns, sorts ? columns : List.of()).isPresent();
    }

    private List<Column> query(Names around) {
        List<Column> result = next.is("(") ? inParentheses(() -> query(around)) : select(around);
        while (accept("UNION", "EXCEPT", "INTERSECT")) {
            accept("ALL", "DISTINCT");
            List<Column> other = next.is("(") ? inParentheses(() -> query(around)) : select(around);
            require(other.size() == result.size());
            for (int i = 0; i < result.size(); i++) {
                Operand value =
                        common(List.of(result.get(i).value(), other.get(i).value()));
                result.set(i, new Column("", result.get(i).name(), value));
            }
        }
        return result;
    }

    /** The FROM clause is read before the select list, which needs its names. */
    private List<Column> select(Names around) {
        SelectBlock block = known(query.blocks().stream()
                .filter(each ->
                        each.span().start() == next.start() && !each.select().isEmpty())
                .findFirst());
        require(accept("SELECT"));
        boolean distinct = accept("DISTINCT");
        Token list = next;
        Token afterList =
                query.from(block.select().get(block.select().size() - 1).end());
        next = afterList;
        Names names = around.inside(accept("FROM") ? from(around) : List.of());
        Token afterFrom = next;
        next = list;
        List<Column> result = new ArrayList<>();
        commaSeparated(() -> selected(names)).forEach(result::addAll);
        require(next.equals(afterList) && (!distinct || result.stream().allMatch(each -> sorts(each.value()))));
        next = afterFrom;
        if (accept("WHERE")) {
            condition(names);
        }
        Names withLabels = names.with(result);
        if (accept("GROUP") && accept("BY")) {
            require(commaSeparated(() -> sortKey(withLabels, result)).stream().allMatch(Fallibility::sorts));
        }
        if (accept("HAVING")) {
            condition(withLabels);
        }
        if (accept("ORDER") && accept("BY")) {
            require(commaSeparated(() -> sortKey(withLabels, result)).stream().allMatch(Fallibility::sorts));
        }
        require(!accept("LIMIT") || take().text().matches("\\d{1,9}"));
        return result;
    }

    private List<Column> selected(Names names) {
        if (accept("*")) {
            names.near().forEach(each -> named.add(each.value().type()));
            // USING moves columns, and leaves some out.
            require(query.tokens().stream().noneMatch(token -> token.is("USING"))
                    && names.near().stream()
                            .allMatch(each -> each.value().type().stored()));
            return names.near().stream()
                    .filter(each -> each.value().type().listed())
                    .map(each -> new Column("", each.name(), each.value()))
                    .toList();
        }
        int start = next.start();
        Operand value = expression(names);
        Optional<Name> bare = query.name(new Span(start, next.start()));
        String label = alias().or(() -> bare.map(Name::simple)).orElse("");
        // Once selected, a constant has a type of its own.
        return List.of(new Column("", label, Operand.of(value.type())));
    }

    private Optional<String> alias() {
        boolean isNamed = accept("AS") || (next.isName() && !query.syntax().isReserved(next));
        return isNamed ? Optional.of(take().value()) : Optional.empty();
    }

    private Operand sortKey(Names names, List<Column> result) {
        Operand key = operand(names);
        if (key.literal().isPresent()) {
            String place = key.literal().get().sql();
            require(place.matches("[1-9]\\d?") && Integer.parseInt(place) <= result.size());
            key = result.get(Integer.parseInt(place) - 1).value();
        }
        accept("ASC", "DESC");
        require(!accept("NULLS") || accept("FIRST", "LAST"));
        return key;
    }

    private static boolean sorts(Operand value) {
        return value.type().family().isSafe();
    }

    private List<Column> from(Names around) {
        List<Column> columns = new ArrayList<>();
        do {
            columns.addAll(joins(around.inside(columns)));
        } while (accept(","));
        return columns;
    }

    private List<Column> joins(Names around) {
        List<Column> columns = new ArrayList<>(item(around));
        while (accept("INNER", "CROSS", "LEFT", "RIGHT", "FULL") || next.is("JOIN")) {
            accept("OUTER");
            require(accept("JOIN"));
            columns.addAll(item(around.inside(columns)));
            Names joined = around.inside(columns);
            if (accept("ON")) {
                condition(joined);
            } else if (accept("USING")) {
                require(inParentheses(() -> commaSeparated(() -> column(joined))).stream()
                        .allMatch(Fallibility::sorts));
            }
        }
        return columns;
    }

    private List<Column> item(Names around) {
        if (!next.is("(")) {
            return table();
        } else if (!query.from(next.end()).is("SELECT")) {
            return inParentheses(() -> joins(around));
        }
        List<Column> result = inParentheses(() -> query(around));
        String alias = known(alias());
        return result.stream()
                .map(each -> new Column(alias, each.name(), each.value()))
                .toList();
    }

    private List<Column> table() {
        TableReference table = known(tables.keySet().stream()
                .filter(each -> each.name().span().start() == next.start())
                .findFirst());
        require(table.modifiers().isEmpty()
                && table.alias().flatMap(Alias::columns).isEmpty());
        next = query.from(table.span().end());
        return tables.getOrDefault(table, List.of()).stream()
                .map(field -> new Column(table.knownAs().value(), field.name(), Operand.of(field)))
                .toList();
    }

    private void condition(Names names) {
        require(expression(names).isTruth(dialect));
    }

    /** How AND, OR and NOT group does not matter, since all that stands between them must be a truth. */
    private Operand expression(Names names) {
        Operand first = negation(names);
        if (!next.is("AND") && !next.is("OR")) {
            return first;
        }
        require(first.isTruth(dialect));
        while (accept("AND", "OR")) {
            require(negation(names).isTruth(dialect));
        }
        return Operand.TRUTH;
    }

    private Operand negation(Names names) {
        if (!accept("NOT")) {
            return comparison(names);
        }
        require(comparison(names).isTruth(dialect));
        return Operand.TRUTH;
    }

    private Operand comparison(Names names) {
        Operand left = operand(names);
        List<Operand> compared = new ArrayList<>(List.of(left));
        if (accept("IS")) {
            accept("NOT");
            require(accept("NULL") || (accept("TRUE", "FALSE") && left.isTruth(dialect)));
            return Operand.TRUTH;
        }
        boolean negated = accept("NOT");
        if (accept("LIKE", "ILIKE", "~~", "~~*", "!~~", "!~~*")) {
            require(left.isText(dialect)
                    && operand(names).literal().filter(Literal::isPlainPattern).isPresent());
            return Operand.TRUTH;
        } else if (accept("IN")) {
            compared.addAll(next.is("(") ? list(names) : only(table()));
        } else if (accept("BETWEEN")) {
            compared.add(operand(names));
            require(accept("AND"));
            compared.add(operand(names));
        } else if (COMPARING.contains(next.key())) {
            take();
            compared.addAll(accept("ANY", "ALL") ? array(names) : List.of(operand(names)));
        } else {
            require(!negated);
            return left;
        }
        require(Operand.compareSafely(compared, dialect));
        return Operand.TRUTH;
    }

    private List<Operand> list(Names names) {
        return isSubquery()
                ? only(inParentheses(() -> query(names)))
                : inParentheses(() -> commaSeparated(() -> operand(names)));
    }

    private static List<Operand> only(List<Column> columns) {
        List<Operand> values = columns.stream()
                .map(Column::value)
                .filter(each -> each.type().listed())
                .toList();
        require(values.size() == 1 && values.get(0).type().stored());
        return values;
    }

    /** A view has {@code IN} in this form, as in {@code = ANY ((ARRAY['a', 'b'])::text[])}. */
    private List<Operand> array(Names names) {
        if (isSubquery()) {
            return list(names);
        } else if (accept("ARRAY")) {
            require(accept("["));
            List<Operand> values = commaSeparated(() -> operand(names));
            require(accept("]"));
            return List.of(common(values));
        }
        List<Operand> values = inParentheses(() -> array(names));
        require(!accept("::")
                || (TEXT_TYPES.contains(typeName())
                        && accept("[")
                        && accept("]")
                        && values.get(0).isText(dialect)));
        return values;
    }

    private Operand operand(Names names) {
        int start = next.start();
        Operand value = primary(names);
        while (next.is("::") || next.is("->") || next.is("->>")) {
            if (next.is("::")) {
                value = cast(value, start, names);
            } else {
                Token operator = take();
                require(dialect.holdsParsedJson(value.type()) && take().kind() == Token.Kind.STRING);
                require(!accept("::") || typeName().equals("text"));
                value = operator.is("->") ? value : Operand.TEXT;
            }
        }
        return value;
    }

    /** Any plain value but a time can become a text. A constant can take a column's type, if the engine proves to let it. */
    private Operand cast(Operand value, int start, Names names) {
        String sql = readSince(start);
        take();
        int typeStart = next.start();
        String type = typeName();
        if (TEXT_TYPES.contains(type)) {
            require(sorts(value) && value.type().family() != Comparability.TIME);
            return value.literal().filter(Literal::quoted).isPresent() ? value : Operand.TEXT;
        }
        require(value.equals(Operand.NULL) || value.literal().isPresent());
        castConstants.add("CAST(" + sql + " AS " + readSince(typeStart) + ")");
        return known(names.all()
                .map(column -> Operand.of(column.value().type().asStored()))
                .filter(column -> Words.lower(column.type().type()).equals(type) && sorts(column))
                .findFirst());
    }

    private String typeName() {
        int start = next.start();
        do {
            require(take().isName());
        } while (accept(".") || next.key().matches("VARYING|PRECISION|WITH(OUT)?|TIME|ZONE"));
        return Words.lower(readSince(start));
    }

    private String readSince(int start) {
        return query.text(new Span(start, query.before(next.start()).end()));
    }

    private Operand primary(Names names) {
        if (accept("NULL")) {
            return Operand.NULL;
        } else if (accept("!")) {
            require(!next.is("!") && primary(names).isTruth(dialect));
            return Operand.TRUTH;
        } else if (accept("EXISTS")) {
            inParentheses(() -> query(names));
            return Operand.TRUTH;
        } else if (next.is("(")) {
            return inParentheses(() -> expression(names));
        }
        Optional<Span> constant = literals.constantAt(query, next);
        if (constant.isPresent() && !(next.isName() && names.has(next.value(), query.syntax()))) {
            next = query.from(constant.get().end());
            return Operand.of(known(literals.standingIn(query, constant.get())));
        } else if (query.from(next.end()).is("(")) {
            String function = take().key();
            return inParentheses(() -> call(function, names));
        }
        return column(names);
    }

    private Operand call(String function, Names names) {
        switch (function) {
            case "CAST" -> {
                int start = next.start();
                Operand value = operand(names);
                require(next.is("AS"));
                return cast(value, start, names);
            }
            case "LOWER", "UPPER", "LCASE", "UCASE", "TRIM", "LENGTH" -> {
                require(operand(names).isText(dialect));
                return function.equals("LENGTH") ? Operand.INTEGER : Operand.TEXT;
            }
            case "COUNT", "COUNT_STAR" -> {
                accept("DISTINCT");
                require(next.is(")") || accept("*") || sorts(operand(names)));
                return Operand.INTEGER;
            }
            case "MIN", "MAX" -> {
                return common(List.of(operand(names)));
            }
            case "COALESCE", "IFNULL" -> {
                return common(commaSeparated(() -> operand(names)));
            }
            default -> throw new Unknown();
        }
    }

    /** A virtual column is computed when it is read. */
    private Operand column(Names names) {
        int start = next.start();
        do {
            take();
        } while (accept("."));
        List<Operand> meanings = names.meanings(known(query.name(new Span(start, next.start()))), query.syntax());
        require(!meanings.isEmpty()
                && meanings.stream().allMatch(each -> each.type().stored()));
        meanings.forEach(each -> named.add(each.type()));
        return meanings.size() == 1 ? meanings.get(0) : common(meanings);
    }

    private Operand common(List<Operand> values) {
        return known(Operand.common(values, dialect));
    }

    private boolean isSubquery() {
        Token first = next;
        while (first.is("(")) {
            first = query.from(first.end());
        }
        return first.is("SELECT");
    }

    private <T> T inParentheses(Supplier<T> reader) {
        require(accept("("));
        T read = reader.get();
        require(accept(")"));
        return read;
    }

    private <T> List<T> commaSeparated(Supplier<T> reader) {
        List<T> read = new ArrayList<>();
        do {
            read.add(reader.get());
        } while (accept(","));
        return read;
    }

    private boolean accept(String... keys) {
        boolean found = List.of(keys).contains(next.key());
        if (found) {
            take();
        }
        return found;
    }

    private Token take() {
        Token taken = next;
        next = query.from(taken.end());
        return taken;
    }

    private static void require(boolean isSafe) {
        if (!isSafe) {
            throw new Unknown();
        }
    }

    private static <T> T known(Optional<T> value) {
        return value.orElseThrow(Unknown::new);
    }
}
