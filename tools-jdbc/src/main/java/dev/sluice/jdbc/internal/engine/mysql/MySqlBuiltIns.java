package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.guard.NameList;

/** The built-in functions of MySQL and MariaDB. Neither has a catalog that tells what they do, so they are listed. */
final class MySqlBuiltIns {
    static final NameList WITH_EFFECTS = new NameList("""
            load_file get_lock release_lock release_all_locks nextval setval master_pos_wait source_pos_wait
            master_gtid_wait wait_for_executed_gtid_set wait_until_sql_thread_after_gtids wsrep_sync_wait_upto_gtid
            binlog_gtid_pos des_encrypt des_decrypt sys_exec sys_eval sys_get sys_set asynchronous_connection_failover_*
            group_replication_* innodb_redo_log_* innodb_set_* keyring_* audit_log_* audit_api_* version_tokens_*
            service_get_* service_release_locks spider_*
            """);

    static final NameList DESCRIBING = new NameList("""
            connection_id found_rows row_count last_insert_id lastval is_free_lock is_used_lock roles_graphml
            ps_current_thread_id ps_thread_id statement_digest statement_digest_text decode_histogram wsrep_last_*
            """);

    /** Those that compute, and the types and keywords that parentheses may follow. */
    static final NameList COMPUTING = new NameList("""
            abs acos asin atan atan2 ceil ceiling conv cos cot crc32 crc32c degrees exp floor ln log log10 log2 mod pi pow
            power radians rand round sign sin sqrt tan trunc truncate bit_count greatest least

            avg bit_and bit_or bit_xor count group_concat grouping max median min std stddev stddev_pop stddev_samp sum
            var_pop var_samp variance any_value cume_dist dense_rank first_value lag last_value lead nth_value ntile
            percent_rank percentile_cont percentile_disc rank row_number rownum

            adddate addtime add_months convert_tz curdate curtime date datediff date_add date_format date_sub day dayname
            dayofmonth dayofweek dayofyear extract from_days from_unixtime get_format hour last_day makedate maketime
            microsecond minute month monthname months_between now period_add period_diff quarter second sec_to_time
            str_to_date subdate subtime sysdate time timediff timestamp timestampadd timestampdiff time_format
            time_to_sec to_char to_date to_days to_number to_seconds unix_timestamp utc_date utc_time utc_timestamp week
            weekday weekofyear year yearweek

            ascii bin bit_length char_length character_length chr concat concat_ws concat_operator_oracle elt export_set
            extractvalue field find_in_set format format_bytes format_pico_time from_base64 hex instr lcase length
            lengthb locate lower lpad lpad_oracle ltrim ltrim_oracle make_set mid natural_sort_key oct octet_length ord
            position quote regexp_instr regexp_like regexp_replace regexp_substr replace_oracle reverse rpad rpad_oracle
            rtrim rtrim_oracle sformat soundex space strcmp substr substr_oracle substring substring_index to_base64 trim
            trim_oracle ucase unhex updatexml upper weight_string

            cast coalesce decode decode_oracle ifnull isnull nullif nvl nvl2 name_const benchmark sleep charset
            coercibility collation current_role database schema schemas session_user system_user user version
            icu_version

            aes_decrypt aes_encrypt compress encode encrypt etag kdf md5 old_password password random_bytes sha sha1 sha2
            uncompress uncompressed_length validate_password_strength xxh3 xxh32 bin_to_uuid is_uuid sys_guid uuid
            uuid_short uuid_to_bin uuid_v4 uuid_v7 inet_aton inet_ntoa inet6_aton inet6_ntoa is_ipv4 is_ipv4_compat
            is_ipv4_mapped is_ipv6 gtid_subset gtid_subtract

            json_array json_arrayagg json_array_append json_array_insert json_array_intersect json_compact json_contains
            json_contains_path json_depth json_detailed json_equals json_exists json_extract json_insert json_key_value
            json_keys json_length json_loose json_merge json_merge_patch json_merge_preserve json_normalize json_object
            json_objectagg json_object_filter_keys json_object_to_array json_overlaps json_pretty json_query json_quote
            json_remove json_replace json_schema_valid json_schema_validation_report json_search json_set
            json_storage_free json_storage_size json_table json_type json_unquote json_valid json_value column_add
            column_check column_create column_delete column_exists column_get column_json column_list

            distance from_vector string_to_vector to_vector vector_dim vector_to_string vec_distance* vec_fromtext
            vec_totext

            st_* mbr* geomcollection geometrycollection linestring multilinestring multipoint multipolygon point polygon
            area asbinary astext aswkb aswkt boundary buffer centroid contains convexhull crosses dimension disjoint
            endpoint envelope equals exteriorring geomcollfrom* geometrycollectionfrom* geometryfrom* geomfrom* geometryn
            geometrytype glength interiorringn intersects isclosed isempty isring issimple linefrom* linestringfrom*
            mlinefrom* mpointfrom* mpolyfrom* multilinestringfrom* multipointfrom* multipolygonfrom* numgeometries
            numinteriorrings numpoints overlaps pointfrom* pointn pointonsurface polyfrom* polygonfrom* srid startpoint
            touches within x y

            bigint binary bit blob char character datetime dec decimal double enum fixed float int integer mediumint
            nchar numeric nvarchar precision real smallint text tinyint varbinary varchar varying vector int1 int2 int3
            int4 int8 float4 float8 middleint varcharacter day_second

            against analyse any columns cube escape lateral of over qualify rollup row rows sets some sql_buffer_result
            sql_cache sql_no_cache transaction value
            """);

    private MySqlBuiltIns() {}
}
