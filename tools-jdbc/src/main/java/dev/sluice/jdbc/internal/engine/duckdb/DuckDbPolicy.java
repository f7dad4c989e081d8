package dev.sluice.jdbc.internal.engine.duckdb;

import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.relation.AttributeUses;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.MaskSql;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Syntax;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.regex.Pattern;

/** How policy is applied on DuckDB. */
public final class DuckDbPolicy implements PolicyDialect {
    private static final Pattern NUMBER = Pattern.compile("U?\\w*INT(?:EGER)?|FLOAT|DOUBLE|DECIMAL\\(\\d+,\\d+\\)");
    private static final Pattern TIME = Pattern.compile("DATE|TIME[\\w ]*");

    private final Function<Session, Relations> relations;
    private final boolean computesColumnsLate;
    private final Function<AttributeUses, Optional<String>> ownFaults;

    /**
     * Returns the policy of a database or a folder.
     *
     * @param computesColumnsLate true of DuckDB's generated columns. A folder's tables are views, which compute
     *     beneath a filter
     * @param ownFaults says what else is wrong with a rule there
     */
    public DuckDbPolicy(
            Function<Session, Relations> relations,
            boolean computesColumnsLate,
            Function<AttributeUses, Optional<String>> ownFaults) {
        this.ownFaults = ownFaults;
        this.computesColumnsLate = computesColumnsLate;
        this.relations = relations;
    }

    /** Returns a column as policy sees it. */
    public static Field field(TableColumn column, boolean key) {
        return new Field(
                column.name(),
                column.type(),
                family(column.type()),
                key,
                true,
                column.generated() ? column.defaultValue() : null);
    }

    private static Comparability family(String type) {
        return switch (type) {
            case "VARCHAR" -> Comparability.TEXT;
            case "BOOLEAN", "UUID", "BLOB" -> Comparability.SCALAR;
            default ->
                NUMBER.matcher(type).matches()
                        ? Comparability.NUMBER
                        : TIME.matcher(type).matches() ? Comparability.TIME : Comparability.UNKNOWN;
        };
    }

    @Override
    public Syntax syntax() {
        return DuckDbSyntax.INSTANCE;
    }

    @Override
    public Relations relations(Session session) {
        return relations.apply(session);
    }

    @Override
    public MaskSql masks() {
        return new Masks();
    }

    /** DuckDB's statistics, and the casts that it pushes into a scan, pass through every barrier. */
    @Override
    public Optional<BinaryOperator<String>> copying() {
        return Optional.of((name, select) -> DuckDbTransaction.COPY + name + " AS " + select);
    }

    @Override
    public boolean computesColumnsLate() {
        return computesColumnsLate;
    }

    @Override
    public boolean castsFieldsInScans() {
        return true;
    }

    @Override
    public String cte(String name, String columns, String select) {
        return name + " AS NOT MATERIALIZED (" + select + ")";
    }

    @Override
    public boolean keysPointToOneRow() {
        return true;
    }

    @Override
    public Optional<String> faultIn(AttributeUses rule) {
        return ownFaults.apply(rule).or(rule::textBesideNumber).or(rule::longNumberBesideFloat);
    }

    /** A cast to text keeps a column's collation. */
    @Override
    public String sortKey(String column) {
        return "encode(CAST(" + column + " AS VARCHAR))";
    }

    @Override
    public boolean nestsCtes() {
        return true;
    }

    @Override
    public Optional<String> textAndType(String expression) {
        return Optional.of("CAST(%1$s AS VARCHAR), typeof(%1$s)".formatted(expression));
    }

    /** It plans over the copies, in which there is nothing hidden to read. */
    @Override
    public boolean plansWithoutReading() {
        return true;
    }

    private static final class Masks implements MaskSql {
        @Override
        public String text(String value, Comparability family) {
            return "CAST(" + value + " AS VARCHAR)";
        }

        @Override
        public String last4(String text) {
            return "CASE WHEN length(%1$s) < 8 THEN '***' ELSE '***' || right(%1$s, 4) END".formatted(text);
        }

        @Override
        public String emailDomain(String text) {
            return "('***' || CASE WHEN regexp_full_match(%1$s, '%2$s') THEN regexp_extract(%1$s, '@.*') ELSE left(%1$s, 0) END)"
                    .formatted(text, EMAIL_ADDRESS);
        }

        @Override
        public String hash(String text, HashKey key) {
            return "left(sha256(unhex('%s') || unhex(sha256(unhex('%s') || encode(%s)))), 32)"
                    .formatted(key.outerHex(), key.innerHex(), text);
        }
    }
}
