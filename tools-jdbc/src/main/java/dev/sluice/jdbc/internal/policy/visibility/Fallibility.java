package dev.sluice.jdbc.internal.policy.visibility;

import static dev.sluice.jdbc.internal.policy.visibility.Cursor.known;
import static dev.sluice.jdbc.internal.policy.visibility.Cursor.require;

import dev.sluice.jdbc.internal.policy.visibility.Cursor.Unknown;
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
    private final Cursor in;
    private boolean aggregates;

    /** A view among the tables must have been judged already, and has its columns as stored ones. */
    Fallibility(Query query, Map<TableReference, List<Field>> tables, PolicyDialect dialect, Literals literals) {
        this.query = query;
        this.tables = tables;
        this.dialect = dialect;
        this.literals = literals;
        this.in = new Cursor(query);
    }

    boolean mayFail() {
        try {
            query(Names.NONE);
            return in.next().kind() != Token.Kind.NONE || mayOverflowASort() || !literals.canCompute(castConstants);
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
        List<Column> result = in.at("(") ? in.inParentheses(() -> query(around)) : select(around);
        while (in.accept("UNION", "EXCEPT", "INTERSECT")) {
            in.accept("ALL", "DISTINCT");
            List<Column> other = in.at("(") ? in.inParentheses(() -> query(around)) : select(around);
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
                        each.span().start() == in.offset() && !each.select().isEmpty())
                .findFirst());
        in.expect("SELECT");
        boolean aggregatesAround = aggregates;
        aggregates = false;
        boolean distinct = in.accept("DISTINCT");
        int list = in.offset();
        in.moveTo(block.select().get(block.select().size() - 1).end());
        int afterList = in.offset();
        Names names = around.inside(in.accept("FROM") ? from(around) : List.of());
        int afterFrom = in.offset();
        in.moveTo(list);
        List<Column> result = new ArrayList<>();
        in.commaSeparated(() -> selected(names)).forEach(result::addAll);
        require(in.offset() == afterList && (!distinct || result.stream().allMatch(each -> sorts(each.value()))));
        in.moveTo(afterFrom);
        if (in.accept("WHERE")) {
            condition(names);
        }
        Names withLabels = names.with(result);
        boolean groups = in.accept("GROUP") && in.accept("BY");
        if (groups) {
            require(in.commaSeparated(() -> sortKey(withLabels, result)).stream()
                    .allMatch(Fallibility::sorts));
        }
        if (in.accept("HAVING")) {
            condition(withLabels);
        }
        if (in.accept("ORDER") && in.accept("BY")) {
            require(in.commaSeparated(() -> sortKey(withLabels, result)).stream()
                    .allMatch(Fallibility::sorts));
        }
        require(!in.accept("LIMIT") || in.take().text().matches("\\d{1,9}"));
        // With no groups it stands for one value, which a planner may compute and hold against a caller's condition.
        require(groups || !aggregates);
        aggregates = aggregatesAround;
        return result;
    }

    private List<Column> selected(Names names) {
        if (in.accept("*")) {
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
        int start = in.offset();
        Operand value = expression(names);
        Optional<Name> bare = query.name(in.since(start));
        String label = alias().or(() -> bare.map(Name::simple)).orElse("");
        // Once selected, a constant has a type of its own.
        return List.of(new Column("", label, Operand.of(value.type())));
    }

    private Optional<String> alias() {
        boolean isNamed =
                in.accept("AS") || (in.next().isName() && !query.syntax().isReserved(in.next()));
        return isNamed ? Optional.of(in.take().value()) : Optional.empty();
    }

    private Operand sortKey(Names names, List<Column> result) {
        Operand key = operand(names);
        if (key.literal().isPresent()) {
            String place = key.literal().get().sql();
            require(place.matches("[1-9]\\d?") && Integer.parseInt(place) <= result.size());
            key = result.get(Integer.parseInt(place) - 1).value();
        }
        in.accept("ASC", "DESC");
        require(!in.accept("NULLS") || in.accept("FIRST", "LAST"));
        return key;
    }

    private static boolean sorts(Operand value) {
        return value.type().family().isSafe();
    }

    private List<Column> from(Names around) {
        List<Column> columns = new ArrayList<>();
        do {
            columns.addAll(joins(around.inside(columns)));
        } while (in.accept(","));
        return columns;
    }

    private List<Column> joins(Names around) {
        List<Column> columns = new ArrayList<>(item(around));
        while (in.accept("INNER", "CROSS", "LEFT", "RIGHT", "FULL") || in.at("JOIN")) {
            in.accept("OUTER");
            in.expect("JOIN");
            columns.addAll(item(around.inside(columns)));
            Names joined = around.inside(columns);
            if (in.accept("ON")) {
                condition(joined);
            } else if (in.accept("USING")) {
                require(in.inParentheses(() -> in.commaSeparated(() -> column(joined))).stream()
                        .allMatch(Fallibility::sorts));
            }
        }
        return columns;
    }

    private List<Column> item(Names around) {
        if (!in.at("(")) {
            return table();
        } else if (!in.second().is("SELECT")) {
            return in.inParentheses(() -> joins(around));
        }
        List<Column> result = in.inParentheses(() -> query(around));
        String alias = known(alias());
        return result.stream()
                .map(each -> new Column(alias, each.name(), each.value()))
                .toList();
    }

    private List<Column> table() {
        TableReference table = known(tables.keySet().stream()
                .filter(each -> each.name().span().start() == in.offset())
                .findFirst());
        require(table.modifiers().isEmpty()
                && table.alias().flatMap(Alias::columns).isEmpty());
        in.moveTo(table.span().end());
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
        if (!in.at("AND", "OR")) {
            return first;
        }
        require(first.isTruth(dialect));
        while (in.accept("AND", "OR")) {
            require(negation(names).isTruth(dialect));
        }
        return Operand.TRUTH;
    }

    private Operand negation(Names names) {
        if (!in.accept("NOT")) {
            return comparison(names);
        }
        require(comparison(names).isTruth(dialect));
        return Operand.TRUTH;
    }

    private Operand comparison(Names names) {
        Operand left = operand(names);
        List<Operand> compared = new ArrayList<>(List.of(left));
        if (in.accept("IS")) {
            in.accept("NOT");
            require(in.accept("NULL") || (in.accept("TRUE", "FALSE") && left.isTruth(dialect)));
            return Operand.TRUTH;
        }
        boolean negated = in.accept("NOT");
        if (in.accept("LIKE", "ILIKE", "~~", "~~*", "!~~", "!~~*")) {
            require(left.isText(dialect)
                    && operand(names).literal().filter(Literal::isPlainPattern).isPresent());
            return Operand.TRUTH;
        } else if (in.accept("IN")) {
            compared.addAll(in.at("(") ? list(names) : only(table()));
        } else if (in.accept("BETWEEN")) {
            compared.add(operand(names));
            in.expect("AND");
            compared.add(operand(names));
        } else if (COMPARING.contains(in.next().key())) {
            in.take();
            compared.addAll(in.accept("ANY", "ALL") ? array(names) : List.of(operand(names)));
        } else {
            require(!negated);
            return left;
        }
        require(Operand.compareSafely(compared, dialect));
        return Operand.TRUTH;
    }

    private List<Operand> list(Names names) {
        return isSubquery()
                ? only(in.inParentheses(() -> query(names)))
                : in.inParentheses(() -> in.commaSeparated(() -> operand(names)));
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
        } else if (in.accept("ARRAY")) {
            in.expect("[");
            List<Operand> values = in.commaSeparated(() -> operand(names));
            in.expect("]");
            return List.of(common(values));
        }
        List<Operand> values = in.inParentheses(() -> array(names));
        require(!in.accept("::")
                || (TEXT_TYPES.contains(typeName())
                        && in.accept("[")
                        && in.accept("]")
                        && values.get(0).isText(dialect)));
        return values;
    }

    private Operand operand(Names names) {
        int start = in.offset();
        Operand value = primary(names);
        while (in.at("::", "->", "->>")) {
            if (in.at("::")) {
                value = cast(value, start, names);
            } else {
                Token operator = in.take();
                require(dialect.holdsParsedJson(value.type()) && in.take().kind() == Token.Kind.STRING);
                require(!in.accept("::") || typeName().equals("text"));
                value = operator.is("->") ? value : Operand.TEXT;
            }
        }
        return value;
    }

    /** Any plain value but a time can become a text. A constant can take a column's type, if the engine proves to let it. */
    private Operand cast(Operand value, int start, Names names) {
        String sql = query.text(in.since(start));
        in.take();
        int typeStart = in.offset();
        String type = typeName();
        if (TEXT_TYPES.contains(type)) {
            require(sorts(value) && value.type().family() != Comparability.TIME);
            return value.literal().filter(Literal::quoted).isPresent() ? value : Operand.TEXT;
        }
        require(value.equals(Operand.NULL) || value.literal().isPresent());
        castConstants.add("CAST(" + sql + " AS " + query.text(in.since(typeStart)) + ")");
        return known(names.all()
                .map(column -> Operand.of(column.value().type().asStored()))
                .filter(column -> Words.lower(column.type().type()).equals(type) && sorts(column))
                .findFirst());
    }

    private String typeName() {
        int start = in.offset();
        do {
            require(in.take().isName());
        } while (in.accept(".") || in.next().key().matches("VARYING|PRECISION|WITH(OUT)?|TIME|ZONE"));
        return Words.lower(query.text(in.since(start)));
    }

    private Operand primary(Names names) {
        if (in.accept("NULL")) {
            return Operand.NULL;
        } else if (in.accept("!")) {
            require(!in.at("!") && primary(names).isTruth(dialect));
            return Operand.TRUTH;
        } else if (in.accept("EXISTS")) {
            in.inParentheses(() -> query(names));
            return Operand.TRUTH;
        } else if (in.at("(")) {
            return in.inParentheses(() -> expression(names));
        }
        Optional<Span> constant = literals.constantAt(query, in.next());
        if (constant.isPresent() && !(in.next().isName() && names.has(in.next().value(), query.syntax()))) {
            in.moveTo(constant.get().end());
            return Operand.of(known(literals.standingIn(query, constant.get())));
        } else if (in.second().is("(")) {
            String function = in.take().key();
            return in.inParentheses(() -> call(function, names));
        }
        return column(names);
    }

    private Operand call(String function, Names names) {
        switch (function) {
            case "CAST" -> {
                int start = in.offset();
                Operand value = operand(names);
                require(in.at("AS"));
                return cast(value, start, names);
            }
            case "LOWER", "UPPER", "LCASE", "UCASE", "TRIM", "LENGTH" -> {
                require(operand(names).isText(dialect));
                return function.equals("LENGTH") ? Operand.INTEGER : Operand.TEXT;
            }
            case "COUNT", "COUNT_STAR" -> {
                aggregates = true;
                in.accept("DISTINCT");
                require(in.at(")") || in.accept("*") || sorts(operand(names)));
                return Operand.INTEGER;
            }
            case "MIN", "MAX" -> {
                aggregates = true;
                return common(List.of(operand(names)));
            }
            case "COALESCE", "IFNULL" -> {
                return common(in.commaSeparated(() -> operand(names)));
            }
            default -> throw new Unknown();
        }
    }

    /** A virtual column is computed when it is read. */
    private Operand column(Names names) {
        int start = in.offset();
        do {
            in.take();
        } while (in.accept("."));
        List<Operand> meanings = names.meanings(known(query.name(in.since(start))), query.syntax());
        require(!meanings.isEmpty()
                && meanings.stream().allMatch(each -> each.type().stored()));
        meanings.forEach(each -> named.add(each.type()));
        return meanings.size() == 1 ? meanings.get(0) : common(meanings);
    }

    private Operand common(List<Operand> values) {
        return known(Operand.common(values, dialect));
    }

    private boolean isSubquery() {
        Token first = in.next();
        while (first.is("(")) {
            first = query.from(first.end());
        }
        return first.is("SELECT");
    }
}
