package dev.sluice.jdbc.internal.engine.sqlite;

import dev.sluice.jdbc.internal.relation.Family;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.MaskSql;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Pattern;

/** How policy is applied on SQLite. */
final class SqlitePolicy implements PolicyDialect {
    private static final Set<String> TOTAL_FUNCTIONS =
            Words.setOf("lower upper length trim substr coalesce ifnull date datetime julianday unixepoch");
    private static final Pattern NAMES_IN_OPERATION =
            Pattern.compile("(?s)((?<=^USING INDEX|^MATERIALIZE|^CO-ROUTINE|^RIGHT-JOIN|^SCAN|^SEARCH)| ON) .*");

    @Override
    public Syntax syntax() {
        return SqliteSyntax.INSTANCE;
    }

    @Override
    public Set<Quirk> quirks() {
        return Set.of(Quirk.SAFE_COMPARISONS, Quirk.SEARCHES_NAME_COLUMNS);
    }

    @Override
    public Relations relations(Session session) {
        return new SqliteRelations(session);
    }

    @Override
    public MaskSql masks() {
        return new Masks();
    }

    /** An offset forbids flattening, and a limit forbids pushing conditions down. */
    @Override
    public String fence() {
        return "LIMIT -1 OFFSET 0";
    }

    @Override
    public String inlineHint() {
        return "NOT MATERIALIZED";
    }

    @Override
    public Set<String> totalFunctions() {
        return TOTAL_FUNCTIONS;
    }

    @Override
    public String planOperation(String operation) {
        return NAMES_IN_OPERATION.matcher(operation).replaceFirst("");
    }

    /** Each mask ends in a cast, which gives it a text column's affinity. */
    private static final class Masks implements MaskSql {
        @Override
        public String text(String value, Family family) {
            return asText(value);
        }

        @Override
        public String redact(String text) {
            return asText(MaskSql.super.redact(text));
        }

        @Override
        public String last4(String text) {
            return asText("CASE WHEN length(%1$s) < 8 THEN '***' ELSE '***' || substr(%1$s, -4) END".formatted(text));
        }

        /** Trimming every character but the @ from the right finds the last one. */
        @Override
        public String emailDomain(String text) {
            return asText(("CASE WHEN instr(%1$s, '@') = 0 THEN '***'"
                            + " ELSE '***' || substr(%1$s, length(rtrim(%1$s, replace(%1$s, '@', '')))) END")
                    .formatted(text));
        }

        @Override
        public String hash(String text, HashKey key) {
            return asText("substr(" + SqliteHmac.NAME + "(x'" + key.hex() + "', " + text + "), 1, 32)");
        }

        @Override
        public String computed(String text, String expression) {
            return asText(MaskSql.super.computed(text, expression));
        }

        @Override
        public void prepareHash(Session session) throws SQLException {
            SqliteHmac.register(session.connection());
        }

        private static String asText(String value) {
            return "CAST(" + value + " AS TEXT)";
        }
    }
}
