package dev.sluice.jdbc.internal.engine.mysql;

import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.catalog.CatalogVersion;
import dev.sluice.jdbc.internal.catalog.CatalogVersions;
import dev.sluice.jdbc.internal.catalog.Fingerprint;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells versions of the information schema apart by checksums, since the server counts no changes.
 *
 * <p>Reading every column takes ten times as long as reading the tables, so two things are left out. Of the databases
 * that no call has asked about, which may be any number of other people's, only the names of tables count. And an old
 * InnoDB table counts by its {@code create_time}, which every ALTER renews. That has only whole seconds, and may be
 * taken when a long ALTER starts, so a table that was changed within a day is read in full.
 */
final class MySqlVersions implements CatalogVersions {
    private static final int MOST_NAMED_TABLES = 200;

    private static final String USERS = "NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')";
    private static final String WHO = "CURRENT_USER(), DATABASE(), @@lower_case_table_names";
    private static final String IS_RECENT =
            "table_type <> 'VIEW' AND NOT COALESCE(engine = 'InnoDB' AND create_time < NOW() - INTERVAL 1 DAY, FALSE)";

    private static final String IS_OWN_GRANT =
            "privilege_type = 'SELECT' AND REPLACE(CAST(grantee AS BINARY), CHAR(39), '') = CAST(CURRENT_USER() AS BINARY)";

    /** A login that is not granted a whole database may be shown more columns at any time, with no ALTER. */
    private static final String SCHEMAS = """
            SELECT schema_name, schema_name = DATABASE(),
              EXISTS (SELECT 1 FROM information_schema.user_privileges WHERE %1$s)
              OR EXISTS (SELECT 1 FROM information_schema.schema_privileges
                WHERE %1$s AND CAST(schema_name AS BINARY) LIKE CAST(table_schema AS BINARY))
            FROM information_schema.schemata WHERE schema_name %2$s
            """.formatted(IS_OWN_GRANT, USERS);

    private record Visible(String name, boolean home, boolean grantedWhole) {}

    private final Set<String> known = ConcurrentHashMap.newKeySet();
    private final Set<String> covered = ConcurrentHashMap.newKeySet();

    @Override
    public Optional<CatalogVersion> read(Session session, Extent extent, @Nullable CatalogVersion previous)
            throws SQLException {
        if (extent == Extent.ROUTINES) {
            return Fingerprint.read(
                    session, select(List.of(routines("= DATABASE()"))), row -> Optional.of(row.getString(1)));
        }
        if (previous != null
                && session.query(previous.proof(), previous::isProvedBy).get(0)) {
            return Optional.of(previous);
        }
        List<Visible> schemas =
                session.query(SCHEMAS, row -> new Visible(row.getString(1), row.getBoolean(2), row.getBoolean(3)));
        schemas.forEach(schema -> known.add(schema.name()));
        schemas.stream().filter(Visible::home).forEach(schema -> covered.add(schema.name()));
        Set<String> asked = Set.copyOf(covered);
        String inSchemas = "table_schema " + among(asked);
        String recentTables =
                "SELECT table_name FROM information_schema.tables WHERE " + inSchemas + " AND " + IS_RECENT;
        List<String> recent = session.query(recentTables, row -> row.getString(1));

        List<String> checksums = new ArrayList<>(List.of(
                checksum("schemata", "schema_name " + USERS, "schema_name"),
                checksum("tables", "table_schema " + USERS, "table_schema, table_name"),
                checksum(
                        "tables",
                        inSchemas,
                        "table_schema, table_name, table_type, engine, table_comment, create_time, " + IS_RECENT),
                checksum("views", inSchemas, "table_schema, table_name, view_definition"),
                routines(among(asked))));
        if (recent.size() > MOST_NAMED_TABLES
                || schemas.stream().anyMatch(schema -> asked.contains(schema.name()) && !schema.grantedWhole())) {
            checksums.addAll(contents(inSchemas));
        } else if (!recent.isEmpty()) {
            checksums.addAll(contents(inSchemas + " AND table_name " + among(recent)));
        }
        Optional<CatalogVersion> version = Fingerprint.read(
                session,
                select(checksums),
                row -> Optional.of(asked.size() + " of " + covered.size() + " " + row.getString(1)));
        // A table that was changed meanwhile would count by a create_time that is not to be trusted.
        return Set.copyOf(recent).containsAll(session.query(recentTables, row -> row.getString(1)))
                ? version
                : Optional.empty();
    }

    /** Covering one more schema makes every earlier version fail its proof. */
    @Override
    public void noteQuestion(Object[] parameters) {
        for (Object parameter : parameters) {
            if (parameter instanceof String name && known.contains(name)) {
                covered.add(name);
            }
        }
    }

    private static List<String> contents(String tables) {
        return List.of(
                checksum(
                        "columns",
                        tables,
                        "table_schema, table_name, ordinal_position, column_name, column_type, collation_name, is_nullable,"
                                + " column_default, column_key, extra, `privileges`, column_comment, generation_expression"),
                checksum(
                        "key_column_usage",
                        tables,
                        "table_schema, table_name, constraint_name, ordinal_position, column_name, referenced_table_schema,"
                                + " referenced_table_name, referenced_column_name"),
                checksum(
                        "statistics",
                        tables,
                        "table_schema, table_name, index_name, non_unique, seq_in_index, column_name"));
    }

    private static String routines(String among) {
        return checksum(
                "routines", "routine_schema " + among, "routine_schema, routine_name, routine_type, sql_data_access");
    }

    private static String among(Collection<String> names) {
        return names.isEmpty()
                ? "= ''"
                : names.stream().sorted().map(MySqlSyntax.INSTANCE::literal).collect(joining(", ", "IN (", ")"));
    }

    private static String select(List<String> checksums) {
        return "SELECT CONCAT_WS(' ', " + WHO + ", " + String.join(", ", checksums) + ") AS version";
    }

    private static String checksum(String view, String condition, String columns) {
        return "(SELECT CONCAT(COUNT(*), ':', COALESCE(SUM(CRC32(CONCAT_WS('|', " + columns
                + "))), 0)) FROM information_schema." + view + " WHERE " + condition + ")";
    }
}
