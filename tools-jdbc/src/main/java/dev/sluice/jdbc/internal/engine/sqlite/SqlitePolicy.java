package dev.sluice.jdbc.internal.engine.sqlite;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.repair.EngineRepairs;
import dev.sluice.jdbc.internal.policy.rewrite.Splice;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.Literal;
import dev.sluice.jdbc.internal.relation.MaskSql;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.FunctionCall;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How policy is applied on SQLite. */
final class SqlitePolicy implements PolicyDialect, EngineRepairs {
    private static final Pattern NAMES_IN_OPERATION =
            Pattern.compile("(?s)((?<=^USING INDEX|^MATERIALIZE|^CO-ROUTINE|^RIGHT-JOIN|^SCAN|^SEARCH)| ON) .*");

    @Override
    public Syntax syntax() {
        return SqliteSyntax.INSTANCE;
    }

    @Override
    public Relations relations(Session session) {
        return new SqliteRelations(session);
    }

    @Override
    public MaskSql masks() {
        return new Masks();
    }

    @Override
    public String planOperation(String operation) {
        return NAMES_IN_OPERATION.matcher(operation).replaceFirst("");
    }

    /** An offset forbids flattening, and a limit forbids pushing conditions down. */
    @Override
    public String barrier(String select, long mostRows, List<Comparability> columns, Query around) {
        return select + " LIMIT " + (mostRows == Long.MAX_VALUE ? -1 : mostRows) + " OFFSET 0";
    }

    /** The text that {@code MATCH} looks for may name any column of a search index, and cannot pass a barrier. */
    @Override
    public boolean needsBarrier(Query query, TableReference reference, Relation table) {
        return table.kind() == Relation.Kind.DERIVED
                && query.tokens().stream().anyMatch(token -> token.value().equalsIgnoreCase("match"));
    }

    @Override
    public void refuseWaysPastSubqueries(Query query, List<String> openColumns) {
        LooseWords.refuseTruthsAsNames(query, openColumns);
        // These take the number of any open cursor of a search index, even of one behind a barrier.
        for (FunctionCall call : query.calls()) {
            String name = Words.lower(call.name().simple());
            if (name.matches("highlight|snippet|bm25|fts5.*")) {
                throw new ToolException(
                        ErrorCode.UNSUPPORTED_SQL,
                        "This account's policy cannot be applied to a query that calls " + Texts.quote(name)
                                + " and reads a table with rules. Ask for the two in separate queries.");
            }
        }
    }

    @Override
    public List<String> ambiguousSurroundings(Session session) throws SQLException {
        return LooseWords.ambiguousSurroundings(session);
    }

    @Override
    public String passedAs(String column) {
        return TruthColumns.passedAs(column);
    }

    @Override
    public void mend(ResolvedQuery resolved, Splice splice, Function<TableUse, Optional<String>> alias) {
        TruthColumns.rename(resolved, splice);
    }

    @Override
    public List<String> relabel(Query query, List<String> labels) {
        return labels.stream().map(TruthColumns::label).toList();
    }

    @Override
    public boolean computesColumnsLate() {
        return true;
    }

    @Override
    public String cte(String name, String columns, String select) {
        return name + " AS NOT MATERIALIZED (" + select + ")";
    }

    @Override
    public boolean nestsCtes() {
        return true;
    }

    @Override
    public boolean correlatesSubqueries() {
        return true;
    }

    /** Any two values can be compared. */
    @Override
    public boolean comparesSafely(Field column, Literal literal) {
        return true;
    }

    @Override
    public String indexName(Index index, boolean showsEveryColumn) {
        return showsEveryColumn ? index.name() : index.name().replaceFirst("^(sqlite_autoindex_.*)_\\d+$", "$1");
    }

    @Override
    public boolean comparesSafely(Field one, Field other) {
        return true;
    }

    @Override
    public Optional<String> textAndType(String expression) {
        return Optional.of(
                "CAST(%1$s AS TEXT), replace(typeof(%1$s), 'text', '%2$s')".formatted(expression, UNTYPED_TEXT));
    }

    @Override
    public String sortKey(String column) {
        return "quote(" + column + ")";
    }

    /** A quoted text ends at its first NUL. */
    @Override
    public List<String> sortKeys(String column, Comparability family) {
        return Stream.concat(PolicyDialect.super.sortKeys(column, family).stream(), Stream.of("hex(" + column + ")"))
                .toList();
    }

    @Override
    public boolean plansWithoutReading() {
        return true;
    }

    /** Each mask ends in a cast, which gives it a text column's affinity. */
    private static final class Masks implements MaskSql {
        @Override
        public String text(String value, Comparability family) {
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

        /** There is no regular expression that a host's connection is sure to have, so patterns rule each fault out. */
        @Override
        public String emailDomain(String text) {
            return asText(
                    ("CASE WHEN %1$s GLOB '?*@?*.?*' AND %1$s NOT GLOB '* *' AND %1$s NOT GLOB '*@*[^A-Za-z0-9.-]*'"
                                    + " AND %1$s NOT GLOB '@*' AND %1$s NOT GLOB '*@.*' AND %1$s NOT GLOB '*@*..*' AND %1$s NOT GLOB '*.'"
                                    + " AND instr(%1$s, char(0)) = 0"
                                    + " THEN '***' || substr(%1$s, instr(%1$s, '@')) WHEN %1$s IS NOT NULL THEN '***' END")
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
