package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.engine.postgres.Routine.Origin;
import dev.sluice.jdbc.internal.engine.postgres.Routine.Volatility;
import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.NameList;
import dev.sluice.jdbc.internal.guard.Refusals;

/** Decides on one function. Its declared volatility decides, except where it is known to mislead. */
final class RoutineJudge {
    /** Declared stable or immutable, although they run SQL from a string, reach outside or use something up. */
    private static final NameList MISLEADING = new NameList("""
            table_to_xml* schema_to_xml* database_to_xml* txid_current pg_current_xact_id crosstab* connectby
            xpath_table xslt_process dblink* http http_* pgr_* pg_file_* pg_logdir_ls fmgr_* st_mapalgebra* _st_mapalgebra
            _st_valuecount st_valuecount st_valuepercent standardize_address
            """);

    /** Declared volatile, although they only compute or describe. */
    private static final NameList HARMLESS = new NameList("""
            random random_normal array_sample array_shuffle gen_random_uuid uuidv4 uuidv7 clock_timestamp timeofday
            pg_sleep pg_sleep_for pg_sleep_until lo_get currval lastval current_query pg_sequence_last_value
            pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_database_size pg_tablespace_size
            pg_partition_tree pg_partition_ancestors pg_blocking_pids pg_safe_snapshot_blocking_pids pg_lock_status
            pg_prepared_xact pg_get_multixact_members pg_get_shmem_allocations pg_control_* pg_current_wal_*
            pg_get_wal_replay_pause_state pg_get_wal_resource_managers pg_get_wal_summarizer_state pg_get_wait_events
            pg_get_sequence_data pg_get_loaded_modules pg_get_backend_memory_contexts pg_replication_origin_progress
            pg_last_* pg_is_in_recovery pg_is_wal_replay_paused pg_jit_available pg_notification_queue_usage
            pg_xact_commit_timestamp* pg_xact_status txid_status pg_stat_get_* pg_stat_have_stats
            pg_collation_actual_version pg_database_collation_actual_version pg_show_replication_origin_status
            uuid_generate_* gen_random_bytes gen_salt pgp_sym_encrypt* pgp_pub_encrypt* normal_rand st_generatepoints
            postgis_full_version pgstattuple* pgstatindex pgstatginindex pgstathashindex pg_relpages pg_freespace
            pg_buffercache_pages pg_buffercache_summary pg_buffercache_usage_counts pg_visibility pg_visibility_map*
            pg_stat_statements pg_stat_statements_info ssl_* hypertable_size hypertable_detailed_size
            hypertable_index_size chunks_detailed_size approximate_row_count time_bucket_gapfill locf interpolate
            fips_mode st_clusterkmeans st_symmetricdifference st_rotation st_setbandnodatavalue st_setvalue
            st_asrasteragg st_srid st_simplify geometry
            """);

    private static final NameList ACTIVITY = new NameList("""
            pg_stat_get_activity pg_stat_get_backend_activity pg_stat_statements pg_prepared_statement pg_cursor
            pg_get_backend_memory_contexts
            """);

    private static final NameList DESCRIBING = new NameList("""
            pg_* _pg_* has_* txid_* xid* mxid_age to_reg* acl* makeaclitem current_query current_setting currval lastval
            inet_client_* inet_server_* row_security_active oidvectortypes pgstat* ssl_* postgis_* hypertable_* st_estimatedextent
            satisfies_hash_partition regcollation*
            """);
    private static final NameList COMPUTING = new NameList("""
            pg_typeof pg_size_pretty pg_size_bytes pg_sleep* pg_lsn pg_wal_lsn_diff pg_timezone_* pg_client_encoding
            """);

    /** The extensions whose compiled functions read no table of a user's. Of any other, only the signatures are known. */
    private static final NameList COMPUTING_EXTENSIONS = new NameList("""
            btree_gin btree_gist citext cube earthdistance fuzzystrmatch hstore intagg intarray isn ltree pg_trgm pgcrypto
            postgis postgis_sfcgal seg tablefunc unaccent uuid-ossp vector
            """);

    /** PostGIS's overloads for rasters and topologies, and TimescaleDB's buckets. They read no table of a user's. */
    private static final NameList SELF_CONTAINED = new NameList("""
            st_srid geometrytype st_geometrytype st_intersection st_summary st_symmetricdifference st_rotation
            st_setbandnodatavalue st_setvalue st_asrasteragg time_bucket time_bucket_gapfill locf interpolate
            """);

    private RoutineJudge() {}

    /** Refuses a function that the account may not call. */
    static void check(Routine routine, Clearance clearance) {
        String name = routine.name();
        if (clearance.allows(routine.schema(), name)) {
            return;
        }
        if (routine.origin() == Origin.USER) {
            checkUsers(routine, clearance);
            return;
        }
        if (MISLEADING.contains(name) || (routine.volatility() == Volatility.VOLATILE && !HARMLESS.contains(name))) {
            throw Refusals.hasEffects(routine.calledBy());
        }
        if (clearance.hidesStatements() && ACTIVITY.contains(name)) {
            throw Refusals.othersActivity(name);
        }
        if (clearance.restricted()) {
            checkRestricted(routine);
        }
    }

    private static void checkUsers(Routine routine, Clearance clearance) {
        if (clearance.restricted()) {
            throw Refusals.bypassesPolicy(routine.calledBy());
        }
        if (routine.volatility() == Volatility.VOLATILE) {
            throw Refusals.notKnownToRead(routine.calledBy());
        }
    }

    private static void checkRestricted(Routine routine) {
        boolean describes = DESCRIBING.contains(routine.name()) || routine.namesObjects();
        if (describes && !COMPUTING.contains(routine.name())) {
            throw Refusals.describesSystem(routine.calledBy());
        }
        if (routine.origin() == Origin.EXTENSION && !SELF_CONTAINED.contains(routine.name()) && mayRead(routine)) {
            throw Refusals.bypassesPolicy(
                    routine.schema().equals("topology") ? "topology." + routine.name() : routine.calledBy());
        }
    }

    /** A function that takes a text may paste it into SQL, whatever it is declared to be. Operators are trusted further. */
    private static boolean mayRead(Routine routine) {
        boolean immutable = routine.volatility() == Volatility.IMMUTABLE;
        if (COMPUTING_EXTENSIONS.contains(routine.extension())
                || !routine.calledBy().equals(routine.name())) {
            return !immutable && !routine.compiled();
        }
        // A raster's functions share their names with a geometry's, and take a table only as their first argument.
        return !immutable
                || (routine.extension().equals("postgis_raster") ? routine.firstText() == 1 : routine.firstText() > 0);
    }
}
