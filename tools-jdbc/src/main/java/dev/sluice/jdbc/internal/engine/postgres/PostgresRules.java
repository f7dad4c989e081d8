package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.guard.NameList;
import dev.sluice.jdbc.internal.guard.Refusals;
import dev.sluice.jdbc.internal.guard.SqlRules;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a read may name on PostgreSQL. */
public final class PostgresRules implements SqlRules {
    private static final NameList CREDENTIALS = new NameList("""
            pg_authid pg_shadow pg_user_mapping pg_user_mappings pg_subscription pg_hba_file_rules pg_file_settings
            pg_ident_file_mappings user_mapping_options _pg_user_mappings pg_toast_*
            """);
    private static final NameList ACTIVITY = new NameList("""
            pg_stat_activity pg_stat_statements pg_stat_monitor pg_qualstats* pg_store_plans pg_show_plans
            pg_prepared_statements pg_cursors pg_backend_memory_contexts
            """);

    private static final NameList SAMPLES = new NameList("pg_stats pg_statistic");

    /** ANALYZE samples the tables of credentials like any other, and a superuser is shown what it kept. */
    private static final String SAMPLED_CREDENTIALS = """
            SELECT 1 FROM pg_catalog.pg_stats
            WHERE schemaname = 'pg_catalog' AND tablename IN ('pg_authid', 'pg_user_mapping', 'pg_subscription')
              AND attname IN ('rolpassword', 'umoptions', 'subconninfo') AND null_frac < 1
              AND (most_common_vals IS NOT NULL OR histogram_bounds IS NOT NULL OR most_common_elems IS NOT NULL)
            """;

    private static final String BUILT_IN_TABLES =
            "SELECT relname FROM pg_catalog.pg_class WHERE relname = ANY (?::name[]) AND oid < "
                    + Routine.FIRST_USER_OID;

    private final PostgresFunctions functions = new PostgresFunctions();

    @Override
    public Syntax syntax() {
        return PostgresSyntax.INSTANCE;
    }

    @Override
    public void checkTables(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        // By token, so that these stay closed even in a place that the reader does not know.
        for (Token token : query.tokens()) {
            if (token.isName() && CREDENTIALS.contains(token.value())) {
                throw Refusals.credentials(token.value());
            }
            if (token.isName() && clearance.shared() && ACTIVITY.contains(token.value())) {
                throw Refusals.othersActivity(token.value());
            }
        }
        if (clearance.restricted()) {
            refuseSystemTables(query, lookup);
        } else {
            refuseSampledCredentials(query, lookup);
        }
    }

    private static void refuseSampledCredentials(Query query, Lookup lookup) throws SQLException {
        Optional<Token> samples = query.tokens().stream()
                .filter(token -> token.isName() && SAMPLES.contains(token.value()))
                .findFirst();
        if (samples.isPresent() && !lookup.rows(SAMPLED_CREDENTIALS).isEmpty()) {
            throw Refusals.sampledCredentials(samples.get().value());
        }
    }

    private static void refuseSystemTables(Query query, Lookup lookup) throws SQLException {
        Set<String> suspects = new HashSet<>();
        for (TableReference table : query.storedTables()) {
            Name name = table.name();
            String schema = name.qualifier().orElse("");
            if (schema.startsWith("pg_") || schema.equals("information_schema")) {
                throw Refusals.closedCatalog(name.toString());
            }
            if (!name.isQualified() && name.simple().startsWith("pg_")) {
                suspects.add(name.simple());
            }
        }
        if (!suspects.isEmpty()) {
            List<List<String>> builtIn = lookup.rows(BUILT_IN_TABLES, (Object) suspects.toArray(String[]::new));
            if (!builtIn.isEmpty()) {
                throw Refusals.closedCatalog(builtIn.get(0).get(0));
            }
        }
    }

    @Override
    public void checkFunctions(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        functions.check(query, clearance, lookup);
    }
}
