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
import java.util.Optional;

/** What a read may name on PostgreSQL. */
public final class PostgresRules implements SqlRules {
    private static final NameList CREDENTIALS = new NameList("""
            pg_authid pg_shadow pg_user_mapping pg_user_mappings pg_subscription pg_hba_file_rules pg_file_settings
            user_mapping_options _pg_user_mappings pg_toast_*
            """);
    private static final NameList ACTIVITY = new NameList("""
            pg_stat_activity pg_stat_statements pg_stat_monitor pg_qualstats* pg_store_plans pg_show_plans
            pg_prepared_statements pg_cursors pg_backend_memory_contexts
            """);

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
            for (TableReference table : query.storedTables()) {
                if (isSystem(table.name(), lookup)) {
                    throw Refusals.closedCatalog(table.name().toString());
                }
            }
        }
    }

    private static boolean isSystem(Name table, Lookup lookup) throws SQLException {
        Optional<String> schema = table.qualifier();
        if (schema.isPresent()) {
            return schema.get().startsWith("pg_") || schema.get().equals("information_schema");
        }
        return table.simple().startsWith("pg_")
                && !lookup.rows(
                                "SELECT 1 FROM pg_catalog.pg_class WHERE relname = CAST(? AS pg_catalog.name) AND oid < "
                                        + Routine.FIRST_USER_OID,
                                table.simple())
                        .isEmpty();
    }

    @Override
    public void checkFunctions(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        functions.check(query, clearance, lookup);
    }
}
