package dev.sluice.jdbc.internal.engine.h2;

import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.policy.repair.EngineRepairs;
import dev.sluice.jdbc.internal.relation.AttributeUses;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.Literal;
import dev.sluice.jdbc.internal.relation.MaskSql;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** How policy is applied on H2: by the cautious defaults, in H2's spelling. */
record H2Policy(Syntax syntax, boolean ignoresCase) implements PolicyDialect, EngineRepairs {
    @Override
    public Relations relations(Session session) {
        return new H2Relations(session, syntax, ignoresCase);
    }

    /** H2 moves no condition into a subquery that has a limit. Not every mode has the word LIMIT. */
    @Override
    public String barrier(String select, long mostRows, List<Comparability> columns, Query around) {
        return select + " FETCH FIRST " + mostRows + " ROWS ONLY";
    }

    @Override
    public boolean needsBarrier(Query query, TableReference reference, Relation table) {
        return true;
    }

    /** Beside a date, a text is read as one, which may have no {@code T} in it. */
    @Override
    public boolean comparesSafely(Field column, Literal literal) {
        return PolicyDialect.super.comparesSafely(column, literal)
                && !(column.family() == Comparability.TIME
                        && literal.quoted()
                        && literal.sql().contains("T"));
    }

    /** A name that H2 made up ends in as many digits as it took to differ from all others. */
    @Override
    public String indexName(Index index, boolean showsEveryColumn) {
        return index.name().replaceFirst("(?i)(?<=^PRIMARY_KEY|^CONSTRAINT_INDEX|^INDEX)_\\p{XDigit}+$", "");
    }

    /** To seek a value in an index, H2 converts it to the column's type, which may be too narrow. */
    @Override
    public boolean comparesSafely(Field one, Field other) {
        return one.family() == other.family()
                && (one.family() == Comparability.TEXT || one.type().equals(other.type()));
    }

    /** Texts compare under the database's collation, which may ignore case. */
    @Override
    public String sortKey(String column) {
        return "STRINGTOUTF8(CAST(" + column + " AS VARCHAR))";
    }

    /** Bytes that are no valid text all have one text. H2 can sort a value of any type, and none fails to. */
    @Override
    public List<String> sortKeys(String column, Comparability family) {
        return List.of(sortKey(column), column);
    }

    /** These are its codes for a missing schema and a missing domain. */
    @Override
    public boolean tellsOfSchema(String state, Query query) {
        return state.equals("90079") || state.equals("90120");
    }

    @Override
    public boolean keysPointToOneRow() {
        return true;
    }

    @Override
    public Optional<String> faultIn(AttributeUses rule) {
        return rule.textBesideNumber().or(rule::longNumberBesideFloat);
    }

    @Override
    public boolean nestsCtes() {
        return true;
    }

    /** H2 labels a subquery with its own rendering of it, which could show a rule. It numbers a long one like this. */
    @Override
    public List<String> relabel(Query query, List<String> labels) {
        return IntStream.range(0, labels.size())
                .mapToObj(i -> labels.get(i).contains("SELECT\n") ? "C" + (i + 1) : labels.get(i))
                .toList();
    }

    @Override
    public MaskSql masks() {
        return new Masks();
    }

    /** None has an empty string, which is null in Oracle's mode, or joins a null, which some modes pass over. */
    private static final class Masks implements MaskSql {
        @Override
        public String text(String value, Comparability family) {
            return "CAST(" + value + " AS VARCHAR)";
        }

        @Override
        public String last4(String text) {
            return "CASE WHEN CHAR_LENGTH(%1$s) >= 8 THEN '***' || RIGHT(%1$s, 4) ELSE %2$s END"
                    .formatted(text, redact(text));
        }

        /** In Java's expressions {@code $} also matches before a last line break. */
        @Override
        public String emailDomain(String text) {
            return "CASE WHEN REGEXP_LIKE(%1$s, '%2$s') THEN '***' || SUBSTRING(%1$s FROM LOCATE('@', %1$s)) ELSE %3$s END"
                    .formatted(text, EMAIL_ADDRESS.replace("$", "\\z"), redact(text));
        }

        @Override
        public String hash(String text, HashKey key) {
            String hmac = digest(key.outerHex(), digest(key.innerHex(), "STRINGTOUTF8(" + text + ")"));
            return "CASE WHEN " + text + " IS NOT NULL THEN LOWER(LEFT(RAWTOHEX(" + hmac + "), 32)) END";
        }

        private static String digest(String padHex, String bytes) {
            return "HASH('SHA-256', X'" + padHex + "' || " + bytes + ")";
        }
    }
}
