package dev.sluice.jdbc.internal.engine.duckdb;

import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.relation.Family;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.MaskSql;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Syntax;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** How policy is applied on DuckDB. */
public final class DuckDbPolicy implements PolicyDialect {
    private static final Pattern NUMBER = Pattern.compile("U?\\w*INT(?:EGER)?|FLOAT|DOUBLE|DECIMAL\\(\\d+,\\d+\\)");
    private static final Pattern TIME = Pattern.compile("DATE|TIME[\\w ]*");

    private final Function<Session, Relations> relations;

    public DuckDbPolicy(Function<Session, Relations> relations) {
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

    private static Family family(String type) {
        return switch (type) {
            case "VARCHAR" -> Family.TEXT;
            case "BOOLEAN", "UUID", "BLOB" -> Family.SCALAR;
            default ->
                NUMBER.matcher(type).matches()
                        ? Family.NUMBER
                        : TIME.matcher(type).matches() ? Family.TIME : Family.UNKNOWN;
        };
    }

    @Override
    public Syntax syntax() {
        return DuckDbSyntax.INSTANCE;
    }

    @Override
    public Set<Quirk> quirks() {
        return Set.of(Quirk.READS_WHILE_PLANNING);
    }

    @Override
    public Relations relations(Session session) {
        return relations.apply(session);
    }

    @Override
    public MaskSql masks() {
        return new Masks();
    }

    /** No condition is moved beneath a limit. */
    @Override
    public String fence() {
        return "LIMIT " + (1L << 61);
    }

    @Override
    public String inlineHint() {
        return "NOT MATERIALIZED";
    }

    private static final class Masks implements MaskSql {
        @Override
        public String text(String value, Family family) {
            return "CAST(" + value + " AS VARCHAR)";
        }

        @Override
        public String last4(String text) {
            return "CASE WHEN length(%1$s) < 8 THEN '***' ELSE '***' || right(%1$s, 4) END".formatted(text);
        }

        @Override
        public String emailDomain(String text) {
            return "('***' || regexp_extract(" + text + ", '@[^@]*$'))";
        }

        @Override
        public String hash(String text, HashKey key) {
            return "left(sha256(unhex('%s') || unhex(sha256(unhex('%s') || encode(%s)))), 32)"
                    .formatted(key.outerHex(), key.innerHex(), text);
        }
    }
}
