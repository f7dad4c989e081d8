package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Literal;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A value in an operator's SQL that can be had without failing, and what may safely be done with it.
 *
 * @param type a column of its type
 * @param literal present for a constant, to which an engine may give the type of whatever it meets
 */
record Operand(Field type, Optional<Literal> literal) {
    static final Operand NULL = computed("null", Comparability.SCALAR);
    static final Operand TRUTH = computed("boolean", Comparability.SCALAR);
    static final Operand INTEGER = computed("integer", Comparability.NUMBER);
    static final Operand TEXT = computed("text", Comparability.TEXT);

    private static Operand computed(String type, Comparability family) {
        return of(new Field("", type, family, false, true, null));
    }

    static Operand of(Field column) {
        return new Operand(column, Optional.empty());
    }

    static Operand of(Literal literal) {
        Operand own = literal.quoted()
                ? TEXT
                : switch (literal.kind()) {
                    case INTEGER -> INTEGER;
                    case BOOLEAN -> TRUTH;
                    case DECIMAL -> computed("numeric", Comparability.NUMBER);
                    case DATE -> computed("date", Comparability.TIME);
                    case TIMESTAMP ->
                        computed(literal.hasZone() ? "timestamp with time zone" : "timestamp", Comparability.TIME);
                    case OTHER -> computed("uuid", Comparability.SCALAR);
                };
        return new Operand(own.type, Optional.of(literal));
    }

    /** Tells whether some values can be compared, as in a list after {@code IN}, where an engine may give all one type. */
    static boolean compareSafely(List<Operand> operands, PolicyDialect dialect) {
        List<Operand> columns = operands.stream()
                .filter(each -> each.literal.isEmpty() && !each.equals(NULL))
                .toList();
        return columns.isEmpty()
                ? common(operands, dialect).isPresent()
                : common(columns, dialect).isPresent()
                        && operands.stream()
                                .flatMap(each -> each.literal.stream())
                                .allMatch(constant -> columns.stream()
                                        .allMatch(column -> dialect.comparesSafely(column.type, constant)));
    }

    /** Returns the one type that some values are given, as by {@code UNION}, unless that or comparing them could fail. */
    static Optional<Operand> common(List<Operand> operands, PolicyDialect dialect) {
        List<Field> types = operands.stream()
                .filter(each -> !each.equals(NULL))
                .map(Operand::type)
                .distinct()
                .toList();
        boolean safe = types.stream()
                .allMatch(one ->
                        one.family().isSafe() && types.stream().allMatch(other -> dialect.comparesSafely(one, other)));
        // An integer takes another number's type, and a constant a column's.
        Optional<Field> widest = types.stream()
                .min(Comparator.comparing(Field::isInteger)
                        .thenComparing(type -> type.name().isEmpty()));
        return safe ? Optional.of(widest.map(Operand::of).orElse(NULL)) : Optional.empty();
    }

    /** Tells whether it can stand as a condition. Some engines convert a text to one. */
    boolean isTruth(PolicyDialect dialect) {
        return type.equals(TRUTH.type) || compareSafely(List.of(this, of(Literal.TRUE)), dialect);
    }

    boolean isText(PolicyDialect dialect) {
        return common(List.of(this, TEXT), dialect).isPresent();
    }
}
