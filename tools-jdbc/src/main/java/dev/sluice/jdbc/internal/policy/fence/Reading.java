package dev.sluice.jdbc.internal.policy.fence;

import dev.sluice.jdbc.internal.relation.Family;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the small part of SQL that cannot fail on any row: comparisons of columns and constants, joined by logic. It
 * is a list of what is allowed, so syntax that it does not know makes a reading fail. What it cannot judge alone, the
 * columns' types and the subqueries, it collects for its user.
 */
final class Reading {
    private static final Set<String> COMPARISONS = Words.setOf("= == <> != < <= > >=");
    private static final Set<String> TRUTHS = Words.setOf("NULL TRUE FALSE");
    private static final Set<String> LIKES = Words.setOf("LIKE ILIKE");
    private static final Set<String> AGGREGATES = Words.setOf("COUNT SUM MIN MAX AVG");
    private static final Set<String> TOTALS = Words.setOf("SUM AVG");
    private static final Set<String> NULL_FOR_NULL = Words.setOf("lower upper");
    private static final int LONGEST_PATTERN = 1_000;

    /** A subquery after {@code EXISTS}, or else after {@code IN}, unread. */
    record Subquery(List<Token> tokens, boolean exists) {}

    private final Cursor cursor;
    private final PolicyDialect dialect;
    private final List<Name> columns = new ArrayList<>();
    private final List<Subquery> subqueries = new ArrayList<>();
    private final List<List<Token>> aggregated = new ArrayList<>();
    private final Set<Family> constants = EnumSet.noneOf(Family.class);
    private boolean strict = true;
    private boolean addsUp;

    Reading(Cursor cursor, PolicyDialect dialect) {
        this.cursor = cursor;
        this.dialect = dialect;
    }

    List<Name> columns() {
        return columns;
    }

    List<Subquery> subqueries() {
        return subqueries;
    }

    /** Returns the arguments of the aggregates, unread. */
    List<List<Token>> aggregated() {
        return aggregated;
    }

    /** Tells whether one of the aggregates adds its values, which can overflow. */
    boolean addsUp() {
        return addsUp;
    }

    /** Returns the families of the values that are not columns. */
    Set<Family> constants() {
        return constants;
    }

    /** Tells whether the condition stands on its columns alone, and cannot hold when they are all null. */
    boolean isStrict() {
        return strict && subqueries.isEmpty() && aggregated.isEmpty();
    }

    /** A subquery may not be one of several alternatives: the others would decide, by a row, whether it runs. */
    boolean condition() {
        int before = subqueries.size();
        boolean chooses = false;
        do {
            while (cursor.take("NOT")) {
                strict = false;
                chooses |= cursor.peek().is("(");
            }
            if (!term()) {
                return false;
            }
            chooses |= cursor.peek().is("OR");
        } while (cursor.take("AND") || cursor.take("OR"));
        return !chooses || subqueries.size() == before;
    }

    private boolean term() {
        if (cursor.take("EXISTS")) {
            return subquery(true);
        }
        if (cursor.take("(")) {
            return condition() && cursor.take(")");
        }
        if (cursor.take("MATCH", "(")) {
            strict = false;
            return operands() && cursor.take(")", "AGAINST", "(") && fullTextSearch();
        }
        int before = columns.size();
        if (!operand()) {
            return false;
        }
        if (cursor.takeAny(COMPARISONS)) {
            boolean read = comparand();
            strict &= columns.size() > before;
            return read;
        }
        strict &= columns.size() > before;
        return test();
    }

    private boolean fullTextSearch() {
        boolean words = cursor.next().kind() == Token.Kind.STRING;
        return words
                && (cursor.take(")")
                        || cursor.take("IN", "BOOLEAN", "MODE", ")")
                        || cursor.take("IN", "NATURAL", "LANGUAGE", "MODE", ")"));
    }

    /** An array casts its elements to one type, which not every value of a column may fit. */
    private boolean comparand() {
        if (cursor.take("ANY", "(", "ARRAY", "[")) {
            int before = columns.size();
            return operands() && columns.size() == before && cursor.take("]", ")");
        }
        return operand();
    }

    private boolean test() {
        if (cursor.take("IS")) {
            strict &= cursor.take("NOT") && cursor.peek().is("NULL");
            return cursor.takeAny(TRUTHS);
        }
        boolean negated = cursor.take("NOT");
        if (cursor.take("BETWEEN")) {
            return operand() && cursor.take("AND") && operand();
        }
        if (cursor.take("IN")) {
            boolean query = cursor.peek(1).is("SELECT") || cursor.peek(1).is("WITH");
            return query ? subquery(false) : cursor.take("(") && operands() && cursor.take(")");
        }
        return cursor.takeAny(LIKES) ? pattern() : !negated;
    }

    /** PostgreSQL finds that a pattern ends in its escape character only when a value matches up to there. */
    private boolean pattern() {
        String text = cursor.next().text();
        constants.add(Family.TEXT);
        return text.startsWith("'") && !text.contains("\\") && text.length() < LONGEST_PATTERN;
    }

    private boolean subquery(boolean exists) {
        return cursor.peek().is("(") && subqueries.add(new Subquery(cursor.group(), exists));
    }

    private boolean operands() {
        do {
            if (!operand()) {
                return false;
            }
        } while (cursor.take(","));
        return true;
    }

    boolean operand() {
        Optional<Family> constant = Constants.read(cursor);
        if (constant.isPresent()) {
            constants.add(constant.get());
            return true;
        }
        Token first = cursor.peek();
        if (cursor.peek(1).is("(")) {
            return AGGREGATES.contains(first.key()) ? aggregate() : function();
        }
        return first.isName() && !dialect.syntax().isReserved(first) && columns.add(cursor.name());
    }

    /** With two arguments, SQLite's {@code min} and {@code max} are no aggregates. */
    private boolean aggregate() {
        addsUp |= TOTALS.contains(cursor.next().key());
        List<Token> argument = cursor.group();
        for (Cursor inside = new Cursor(argument); !inside.atEnd(); ) {
            if (inside.peek().is("(")) {
                inside.group();
            } else if (inside.next().is(",")) {
                return false;
            }
        }
        return aggregated.add(argument);
    }

    private boolean function() {
        String name = Words.lower(cursor.next().key());
        int before = columns.size();
        boolean read = dialect.totalFunctions().contains(name) && cursor.take("(") && operands() && cursor.take(")");
        strict &= columns.size() == before || NULL_FOR_NULL.contains(name);
        constants.add(Family.UNKNOWN);
        return read;
    }
}
