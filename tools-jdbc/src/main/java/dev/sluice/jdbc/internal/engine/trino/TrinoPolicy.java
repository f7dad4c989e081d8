package dev.sluice.jdbc.internal.engine.trino;

import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.MaskSql;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Syntax;
import java.util.List;
import java.util.Optional;

/** How policy is applied on Trino. */
final class TrinoPolicy implements PolicyDialect {
    @Override
    public Syntax syntax() {
        return TrinoSyntax.INSTANCE;
    }

    @Override
    public Relations relations(Session session) {
        return new TrinoRelations(session);
    }

    @Override
    public MaskSql masks() {
        return new Masks();
    }

    @Override
    public boolean nestsCtes() {
        return true;
    }

    /**
     * Trino drops a limit on what it can prove to have fewer rows, as a view with a limit of its own has. It knows no
     * bound on what UNNEST gives. It also drops a subquery's ordering, unless that has a limit or an offset.
     */
    @Override
    public String barrier(String select, long mostRows, List<Comparability> columns, Query around) {
        return "SELECT shown.* FROM (%s %s) AS shown CROSS JOIN UNNEST(ARRAY[1]) LIMIT %d"
                .formatted(select, mostRows <= Integer.MAX_VALUE ? "LIMIT " + mostRows : "OFFSET 0", Long.MAX_VALUE);
    }

    /** Trino has no indexes, and its workers give rows in no steady order. */
    @Override
    public boolean sortsInsideBarriers() {
        return false;
    }

    @Override
    public Optional<String> textAndType(String expression) {
        return Optional.of("CAST(%1$s AS varchar), typeof(%1$s)".formatted(expression));
    }

    private static final class Masks implements MaskSql {
        @Override
        public String text(String value, Comparability family) {
            return "CAST(" + value + " AS varchar)";
        }

        /** Trino has no text for an array, a map or a row, so under any mask they are as good as redacted. */
        @Override
        public String text(String value, Field field) {
            if (field.type().startsWith("char(")) {
                return "rtrim(" + text(value, Comparability.TEXT) + ")";
            }
            return switch (field.type()) {
                case "varbinary" -> "to_hex(" + value + ")";
                case "json" -> "json_format(" + value + ")";
                default -> field.family() == Comparability.UNKNOWN ? redact(value) : text(value, field.family());
            };
        }

        @Override
        public String last4(String text) {
            return "concat('***', substr(%1$s, IF(length(%1$s) < 8, 0, -4)))".formatted(text);
        }

        @Override
        public String emailDomain(String text) {
            return "concat('***', substr(%1$s, IF(regexp_like(%1$s, '%2$s') AND strpos(%1$s, chr(10)) = 0, strpos(%1$s, '@'), 0)))"
                    .formatted(text, EMAIL_ADDRESS);
        }

        @Override
        public String hash(String text, HashKey key) {
            return "lower(substr(to_hex(hmac_sha256(to_utf8(%s), X'%s')), 1, 32))".formatted(text, key.hex());
        }
    }
}
