package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.internal.text.Texts;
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
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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

    private static final NameList SETTINGS = new NameList("pg_settings pg_show_all_settings current_setting");
    private static final Pattern ANOTHER_SETTING = Pattern.compile("(?i)\\('(?!primary_conninfo')[\\w.]+'[,)]");

    /** A replica's setting for reaching its primary, which only a privileged login is shown. */
    private static final String PASSWORD_IN_SETTINGS = """
            SELECT 1 FROM pg_catalog.pg_settings
            WHERE name = 'primary_conninfo' AND setting ~ 'password|://[^/]*:[^/]*@'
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
        refusePasswordInSettings(query.tokens(), lookup);
        if (clearance.restricted()) {
            refuseSystemTables(query, lookup);
        } else {
            refuseSampledCredentials(query, lookup);
        }
    }

    private static void refusePasswordInSettings(List<Token> tokens, Lookup lookup) throws SQLException {
        Optional<Token> settings = IntStream.range(0, tokens.size())
                .filter(i -> tokens.get(i).isName()
                        && SETTINGS.contains(tokens.get(i).value()))
                .filter(i -> !namesAnotherSetting(tokens.subList(i + 1, Math.min(i + 4, tokens.size()))))
                .mapToObj(tokens::get)
                .findFirst();
        if (settings.isPresent() && !lookup.rows(PASSWORD_IN_SETTINGS).isEmpty()) {
            throw new ToolException(
                    ErrorCode.FORBIDDEN,
                    Texts.quote(settings.get().value()) + " could show this login a password. Read one setting by its"
                            + " name, as in current_setting('work_mem').");
        }
    }

    private static boolean namesAnotherSetting(List<Token> next) {
        return ANOTHER_SETTING
                .matcher(next.stream().map(Token::text).collect(Collectors.joining()))
                .matches();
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
