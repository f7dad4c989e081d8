package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.repair.EngineRepairs;
import dev.sluice.jdbc.internal.policy.rewrite.Splice;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Literal;
import dev.sluice.jdbc.internal.relation.MaskSql;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.PolicyViews;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.relation.TransactionSettings;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** How policy is applied on PostgreSQL. */
final class PostgresPolicy implements PolicyDialect, EngineRepairs {
    private static final Set<String> AFTER_PATTERN = Words.setOf(") , AND OR THEN GROUP ORDER LIMIT UNION");

    /** The comparisons, and the operators that give no truth value and so are never tried on statistics. */
    private static final Set<String> PLAIN_OPERATORS = Words.setOf("= <> != < <= > >= + - * / % || -> ->> #> #>>");

    private static final Set<String> BOOKKEEPING = Words.setOf("xmin xmax cmin cmax tableoid");

    private static final String NO_SUCH_SCHEMA = "3F000";
    private static final String NO_SUCH_OBJECT = "42704";
    private static final String NO_SUCH_OPERATOR = "42883";

    private static final String ROW_SECURITY = "SELECT EXISTS (SELECT FROM pg_catalog.pg_class WHERE relrowsecurity)";

    private final Syntax syntax;

    PostgresPolicy(Syntax syntax) {
        this.syntax = syntax;
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public Relations relations(Session session) {
        return new PostgresRelations(session);
    }

    @Override
    public boolean securesRows(Session session) throws SQLException {
        return session.query(ROW_SECURITY, row -> row.getBoolean(1)).get(0);
    }

    @Override
    public MaskSql masks() {
        return new PostgresMasks();
    }

    /**
     * The planner looks through a plain barrier, and tries operators on the common values of the whole table. One that
     * fails as it runs would tell which values those are. Even {@code =} can, on a type such as a composite,
     * whose second field is compared only if the first is equal. It takes no statistics from a set operation.
     */
    @Override
    public String barrier(String select, long mostRows, List<Comparability> columns, Query around) {
        String limited = mostRows == Long.MAX_VALUE ? select : select + " LIMIT " + mostRows;
        boolean mayFail = columns.contains(Comparability.UNKNOWN) || mayFailOnAValue(around.tokens());
        return (mayFail ? "(" + limited + ") UNION ALL (" + select + " LIMIT 0)" : limited) + " OFFSET 0";
    }

    private static boolean mayFailOnAValue(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            boolean matches = token.isName() && token.value().endsWith("like");
            boolean unknown = token.is("SIMILAR")
                    || (token.isName() && token.value().contains("regex"))
                    || (token.isOperator() && !PLAIN_OPERATORS.contains(token.key()));
            if (unknown || (matches && !isPlainPattern(tokens.subList(i + 1, Math.min(i + 3, tokens.size()))))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isPlainPattern(List<Token> next) {
        return !next.isEmpty()
                && next.get(0).text().startsWith("'")
                && !next.get(0).text().contains("\\")
                && (next.size() == 1 || AFTER_PATTERN.contains(next.get(1).key()));
    }

    /** A foreign key stamps the row that it points to, so equal stamps would give a hidden table's rows away. */
    @Override
    public boolean mayReadBookkeeping(Query query) {
        return query.tokens().stream().anyMatch(token -> token.isName() && BOOKKEEPING.contains(token.value()));
    }

    @Override
    public Optional<TransactionSettings> settings() {
        return Optional.of(new Settings(syntax));
    }

    @Override
    public List<Name> fieldsOrCasts(Query query) {
        return Use.onValues(query).stream()
                .filter(name -> PostgresTypes.mayBeArrayType(name.simple()))
                .toList();
    }

    @Override
    public boolean tellsOfSchema(String state, Query query) {
        return state.equals(NO_SUCH_SCHEMA)
                || state.equals(NO_SUCH_OBJECT)
                || (state.equals(NO_SUCH_OPERATOR) && query.tokens().stream().anyMatch(token -> token.is("OPERATOR")));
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
    public boolean keysPointToOneRow() {
        return true;
    }

    @Override
    public boolean nestsCtes() {
        return true;
    }

    @Override
    public boolean correlatesSubqueries() {
        return true;
    }

    /** A literal gets its type, or is rejected, when the statement is parsed. A column is cast only to a wider type. */
    @Override
    public boolean comparesSafely(Field column, Literal literal) {
        return true;
    }

    /** An integer fits every other type of number. A decimal may be too large for a float. */
    @Override
    public boolean comparesSafely(Field one, Field other) {
        return PolicyDialect.super.comparesSafely(one, other)
                || (one.family() == other.family() && (one.isInteger() || other.isInteger()));
    }

    @Override
    public String indexName(Index index, boolean showsEveryColumn) {
        return index.name().replaceFirst("(?<=_idx|_key|_pkey|_excl)\\d+$", "");
    }

    @Override
    public boolean holdsParsedJson(Field column) {
        return column.type().equals("jsonb");
    }

    @Override
    public boolean estimatesThroughBarriers() {
        return true;
    }

    @Override
    public Optional<String> textAndType(String expression) {
        return Optional.of("CAST(%1$s AS pg_catalog.text), CAST(pg_catalog.pg_typeof(%1$s) AS pg_catalog.text)"
                .formatted(expression));
    }

    @Override
    public String sortKey(String column) {
        return "CAST(" + column + " AS pg_catalog.text) COLLATE pg_catalog.\"C\"";
    }

    @Override
    public boolean plansWithoutReading() {
        return true;
    }

    @Override
    public void mend(ResolvedQuery resolved, Splice splice, Function<TableUse, Optional<String>> alias) {
        new KeyGrouping(resolved, splice).mend(alias);
    }

    private record Settings(Syntax syntax) implements TransactionSettings {
        private static final Set<String> RESERVED = Words.setOf("""
                role session_authorization transaction_read_only default_transaction_read_only transaction_isolation
                standard_conforming_strings backslash_quote client_encoding timezone datestyle intervalstyle
                extra_float_digits bytea_output statement_timeout
                """);

        @Override
        public boolean isReserved(String name) {
            return RESERVED.contains(Words.lower(name)) || Words.lower(name).startsWith("sluice_");
        }

        @Override
        public String set(String name, String value) {
            return "SELECT pg_catalog.set_config(" + syntax.literal(name) + ", " + syntax.literal(value) + ", true)";
        }

        @Override
        public String assume(String role) {
            if (role.equals("none")) {
                throw new IllegalArgumentException("the role 'none' means the login itself");
            }
            return set("role", role);
        }

        @Override
        public PolicyViews views(Session session, String connection) throws SQLException {
            return PostgresViews.of(session, connection, syntax);
        }
    }
}
