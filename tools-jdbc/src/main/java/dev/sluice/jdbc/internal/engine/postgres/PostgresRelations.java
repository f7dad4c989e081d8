package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Grouping;
import dev.sluice.jdbc.internal.relation.Origin;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.session.SqlFunction;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's catalog for policy. Every question goes by index, so none grows with the other tables. */
final class PostgresRelations implements Relations {
    private static final String RELATIONS = """
            SELECT n.nspname, c.relname, c.oid,
                   CASE WHEN c.relkind = 'S' OR n.nspname = 'information_schema' OR n.nspname ~ '^(pg_|_?timescaledb_|sluice_[0-9a-f]{8}_)'
                     THEN 'SYSTEM'
                   WHEN c.relname <> 'spatial_ref_sys' AND (SELECT true FROM pg_catalog.pg_depend d
                       WHERE d.deptype = 'e' AND (d.classid, d.objid) IN ((c.tableoid, c.oid), (n.tableoid, n.oid)) LIMIT 1)
                     THEN 'SYSTEM'
                   WHEN c.relkind IN ('v', 'm') THEN 'DERIVED'
                        WHEN (SELECT true FROM pg_catalog.pg_inherits i WHERE i.inhrelid = c.oid LIMIT 1) THEN 'CHILD'
                   WHEN c.relkind = 'f' THEN 'DERIVED'
                   ELSE 'STORED' END
            FROM %s JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm', 'S', 't')
            """;

    private static final String NAMED = RELATIONS.formatted("""
            pg_catalog.unnest((SELECT ?::pg_catalog.name[])) word,
            LATERAL (SELECT tableoid, * FROM pg_catalog.pg_class WHERE relname = word OFFSET 0) c""");

    /** The engine lowers only ASCII in a name, so every name with other letters is returned. */
    private static final String NAMED_IGNORING_CASE = RELATIONS.formatted("pg_catalog.pg_class c")
            + "AND (pg_catalog.lower(c.relname) = ANY (?::pg_catalog.text[]) OR c.relname ~ '[^ -~]')";

    /**
     * What holds of a column in a partition or child holds of the parent's, and a check that not all of them
     * share is as good as a partition's bound. A child's own column could rank the parent's rows, or show through a generated column or a
     * check, so the parent is given it too, in a type that keeps it hidden.
     * A domain is judged by the type beneath it. Only "C" is safe beside the default
     * collation: two others cannot be compared. The limit is none, but makes the planner expect so few rows that it
     * does not stop to compile the query.
     */
    private static final String FIELDS = PostgresViews.passingOverPrivileges("""
            SELECT a.attrelid, a.attname, pg_catalog.format_type(a.atttypid, NULL), t.typcategory,
                   CASE WHEN t.typtype = 'd' THEN t.typbasetype ELSE t.oid END, a.attcollation,
                   a.attnum = ANY (k.conkey),
                   pg_catalog.has_column_privilege(a.attrelid, a.attnum, 'SELECT'),
                   family.expressions, c.relkind IN ('r', 'p', 'm') AND NOT family.unstored, family.indexed, family.partitions,
                   (t.typtype = 'd' OR t.typcategory NOT IN ('S', 'D', 'B', 'E')) AND %s,
                   (SELECT pg_catalog.format_type(p.typbasetype, p.typtypmod) FROM (SELECT t.*) p WHERE p.typtype = 'd' AND %s)
            FROM (SELECT * FROM pg_catalog.unnest((SELECT ?::pg_catalog.oid[])) LIMIT (SELECT NULL::int)) asked (wanted)
            LEFT JOIN LATERAL (SELECT conkey FROM pg_catalog.pg_constraint
                               WHERE conrelid = wanted AND contype = 'p' LIMIT 1) k ON true,
              LATERAL (SELECT relkind, ARRAY(
                  WITH RECURSIVE member (oid) AS (
                    SELECT wanted UNION SELECT i.inhrelid FROM member JOIN pg_catalog.pg_inherits i ON i.inhparent = member.oid)
                  SELECT oid FROM member) AS members
                FROM pg_catalog.pg_class WHERE oid = wanted OFFSET 0) c,
              LATERAL (SELECT attrelid, attname, attnum, atttypid, attcollation FROM pg_catalog.pg_attribute
                WHERE attrelid = wanted AND attnum > 0 AND NOT attisdropped
                UNION ALL SELECT wanted, added, 32000::int2, 'regclass'::regtype::oid, 0 FROM pg_catalog.unnest(ARRAY(
                  SELECT attname FROM pg_catalog.pg_attribute
                  WHERE c.relkind IN ('r', 'f') AND attrelid = ANY (c.members) AND attnum > 0 AND NOT attisdropped
                  GROUP BY attname HAVING pg_catalog.bool_and(attrelid <> wanted))) added) a,
              LATERAL (SELECT * FROM pg_catalog.pg_type WHERE oid = a.atttypid OFFSET 0) t,
              LATERAL (SELECT
                  pg_catalog.string_agg(CASE WHEN m.attgenerated <> '' THEN
                    (SELECT '(' || pg_catalog.pg_get_expr(d.adbin, d.adrelid) || ')' FROM pg_catalog.pg_attrdef d
                     WHERE d.adrelid = m.attrelid AND d.adnum = m.attnum) END, ' ') AS expressions,
                  pg_catalog.bool_or(m.attgenerated = 'v'
                    OR (SELECT relkind = 'f' FROM pg_catalog.pg_class WHERE oid = m.attrelid)) AS unstored,
                  pg_catalog.bool_or((SELECT true FROM pg_catalog.pg_index i WHERE i.indrelid = m.attrelid
                    AND (m.attnum = ANY (i.indkey) OR i.indexprs::text ~ (':varattno (0|' || m.attnum || ') ')) LIMIT 1)) AS indexed,
                  pg_catalog.bool_or((SELECT true FROM pg_catalog.pg_partitioned_table p WHERE p.partrelid = m.attrelid
                    AND (m.attnum = ANY (p.partattrs) OR p.partexprs::text ~ (':varattno (0|' || m.attnum || ') ')))
                    OR (c.relkind IN ('r', 'f') AND pg_catalog.cardinality(c.members) > 1 AND (SELECT true FROM pg_catalog.pg_constraint own
                      WHERE own.conrelid = m.attrelid AND own.contype = 'c' AND own.conkey && ARRAY[0::int2, m.attnum]
                        AND NOT EXISTS (SELECT FROM pg_catalog.pg_constraint
                          WHERE conrelid = wanted AND conname = own.conname AND contype = 'c' AND NOT connoinherit)
                      LIMIT 1))) AS partitions
                FROM pg_catalog.pg_attribute m WHERE m.attrelid = ANY (c.members) AND m.attname = a.attname) family
            ORDER BY a.attrelid, a.attnum, a.attname
            """.formatted(
                    PostgresTypes.TELLS_OF_CATALOG.formatted("p.oid <> t.oid AND " + PostgresTypes.CHECKS_BY_READING),
                    PostgresTypes.CHECKS_BY_READING));

    private static final String DEFINITIONS =
            "SELECT view, pg_catalog.pg_get_viewdef(view) FROM pg_catalog.unnest(?::pg_catalog.oid[]) view";

    private static final String DEPENDENCIES = """
            SELECT DISTINCT r.ev_class, n.nspname, c.relname
            FROM pg_catalog.pg_rewrite r
            JOIN pg_catalog.pg_depend d ON d.objid = r.oid AND d.classid = 'pg_catalog.pg_rewrite'::pg_catalog.regclass
            JOIN pg_catalog.pg_class c ON c.oid = d.refobjid AND d.refclassid = 'pg_catalog.pg_class'::pg_catalog.regclass
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE r.ev_class = ANY (?::pg_catalog.oid[]) AND r.ev_type = '1' AND c.oid <> r.ev_class AND c.relkind <> 'c'
            """;

    private static final String PARENTS = """
            SELECT cn.nspname, c.relname, pn.nspname, p.relname
            FROM pg_catalog.pg_inherits i
            JOIN pg_catalog.pg_class c ON c.oid = i.inhrelid JOIN pg_catalog.pg_namespace cn ON cn.oid = c.relnamespace
            JOIN pg_catalog.pg_class p ON p.oid = i.inhparent JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace
            WHERE c.relkind IN ('r', 'p', 'f') ORDER BY i.inhseqno
            """;

    private static final String UNLISTED_KEYS = """
            SELECT cn.nspname, c.relname,
              ARRAY(SELECT attname::text FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum = ANY (k.conkey)
                    ORDER BY pg_catalog.array_position(k.conkey, attnum)),
              tn.nspname, t.relname,
              ARRAY(SELECT attname::text FROM pg_catalog.pg_attribute WHERE attrelid = t.oid AND attnum = ANY (k.confkey)
                    ORDER BY pg_catalog.array_position(k.confkey, attnum))
            FROM pg_catalog.pg_constraint k
            JOIN pg_catalog.pg_class c ON c.oid = k.conrelid JOIN pg_catalog.pg_namespace cn ON cn.oid = c.relnamespace
            JOIN pg_catalog.pg_class t ON t.oid = k.confrelid JOIN pg_catalog.pg_namespace tn ON tn.oid = t.relnamespace
            WHERE k.contype = 'f' AND k.conparentid = 0
              AND (c.oid IN (SELECT inhrelid FROM pg_catalog.pg_inherits) OR NOT pg_catalog.has_any_column_privilege(c.oid, 'SELECT')
                   OR NOT pg_catalog.has_schema_privilege(cn.oid, 'USAGE'))""";

    private static final String WITH_CHILD_TABLES = """
            SELECT n.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'f') AND c.oid IN (SELECT inhparent FROM pg_catalog.pg_inherits)
            """;

    private static final String WITH_FOREIGN_ROWS = """
            WITH RECURSIVE above (oid) AS (
              SELECT ftrelid FROM pg_catalog.pg_foreign_table WHERE ftrelid IN (SELECT inhrelid FROM pg_catalog.pg_inherits)
              UNION SELECT i.inhparent FROM pg_catalog.pg_inherits i JOIN above ON i.inhrelid = above.oid)
            SELECT n.nspname, c.relname FROM above JOIN pg_catalog.pg_class c ON c.oid = above.oid
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            """;

    private static final Set<Long> NUMBERS = Set.of(20L, 21L, 23L, 700L, 701L, 1700L);
    private static final Set<Long> BYTEA_UUID_JSONB = Set.of(17L, 2950L, 3802L);
    private static final Set<Long> JSON_XML_AND_THEIR_ARRAYS = Set.of(114L, 142L, 143L, 199L);
    private static final Set<Long> NO_DEFAULT_OR_C_COLLATION = Set.of(0L, 100L, 950L);

    private final Session session;
    private final Map<TableName, Long> oids = new HashMap<>();
    private @Nullable String database;

    PostgresRelations(Session session) {
        this.session = session;
    }

    @Override
    public List<String> searchPath() throws SQLException {
        return session.query("SELECT pg_catalog.unnest(pg_catalog.current_schemas(false))", row -> row.getString(1));
    }

    @Override
    public boolean isSearchedAnyway(String schema) {
        return schema.equals("pg_catalog") || schema.startsWith("pg_temp");
    }

    @Override
    public List<String> schemasMeant(List<String> qualifiers) throws SQLException {
        boolean local =
                qualifiers.size() == 1 || (qualifiers.size() == 2 && database().equals(qualifiers.get(0)));
        return local ? List.of(qualifiers.get(qualifiers.size() - 1)) : List.of();
    }

    private String database() throws SQLException {
        if (database == null) {
            database = session.query("SELECT pg_catalog.current_database()", row -> row.getString(1))
                    .get(0);
        }
        return database;
    }

    @Override
    public boolean ignoresCase() {
        return false;
    }

    @Override
    public List<Relation> named(Collection<String> names) throws SQLException {
        return relations(NAMED, names.stream());
    }

    @Override
    public List<Relation> namedIgnoringCase(Collection<String> names) throws SQLException {
        return relations(NAMED_IGNORING_CASE, names.stream().map(Words::lower));
    }

    private List<Relation> relations(String sql, Stream<String> names) throws SQLException {
        List<Relation> found = session.query(
                sql,
                row -> new Relation(name(row, 1), Relation.Kind.valueOf(row.getString(4)), row.getLong(3)),
                (Object) names.toArray(String[]::new));
        found.forEach(relation -> oids.put(relation.name(), relation.identity()));
        return found;
    }

    @Override
    public Map<TableName, List<Field>> fields(Collection<TableName> tables) throws SQLException {
        return byTable(FIELDS, tables, PostgresRelations::field);
    }

    private static Field field(ResultSet row) throws SQLException {
        // An extension's type says for itself which category it is of.
        boolean known = row.getLong(5) < Routine.FIRST_USER_OID
                || row.getString(4).equals("E")
                || row.getString(3).endsWith("citext");
        Comparability family = known && NO_DEFAULT_OR_C_COLLATION.contains(row.getLong(6))
                ? family(row.getString(4), row.getLong(5))
                : Comparability.UNKNOWN;
        return new Field(
                row.getString(2),
                row.getString(3),
                row.getBoolean(13) ? Comparability.CATALOG : family,
                row.getBoolean(7),
                row.getBoolean(8),
                row.getString(9),
                row.getBoolean(10),
                row.getBoolean(11),
                row.getBoolean(12),
                Field.Inferred.NOTHING,
                row.getString(14),
                false);
    }

    private static Comparability family(String category, long type) {
        if (JSON_XML_AND_THEIR_ARRAYS.contains(type)) {
            return Comparability.INCOMPARABLE;
        }
        return switch (category) {
            case "N" -> NUMBERS.contains(type) ? Comparability.NUMBER : Comparability.UNKNOWN;
            case "S" -> Comparability.TEXT;
            case "D" -> Comparability.TIME;
            case "B", "E", "I", "T" -> Comparability.SCALAR;
            case "G" -> Comparability.INCOMPARABLE;
            default -> BYTEA_UUID_JSONB.contains(type) ? Comparability.SCALAR : Comparability.UNKNOWN;
        };
    }

    /** Dependencies alone would not do: none is recorded on the system's own tables and functions. */
    @Override
    public Map<TableName, Origin> origins(Collection<TableName> derived) throws SQLException {
        Map<TableName, List<TableName>> read = byTable(DEPENDENCIES, derived, row -> name(row, 2));
        Map<TableName, Origin> origins = new HashMap<>();
        byTable(DEFINITIONS, derived, row -> Optional.ofNullable(row.getString(2)))
                .forEach((view, definition) -> definition
                        .get(0)
                        .ifPresent(sql ->
                                origins.put(view, new Origin(Optional.of(sql), read.getOrDefault(view, List.of())))));
        return origins;
    }

    @Override
    public Map<TableName, List<TableName>> parents() throws SQLException {
        return Grouping.of(session.query(PARENTS, row -> Map.entry(name(row, 1), name(row, 3))));
    }

    @Override
    public Set<TableName> withForeignRows() throws SQLException {
        return Set.copyOf(session.query(WITH_FOREIGN_ROWS, row -> name(row, 1)));
    }

    @Override
    public Set<TableName> withChildTables() throws SQLException {
        return Set.copyOf(session.query(WITH_CHILD_TABLES, row -> name(row, 1)));
    }

    @Override
    public List<ForeignKey> unlistedKeys() throws SQLException {
        return session.query(
                UNLISTED_KEYS,
                row -> new ForeignKey(
                        name(row, 1), List.of((String[]) row.getArray(3).getArray()), name(row, 4), List.of((String[])
                                row.getArray(6).getArray())));
    }

    /** Runs a query over the oids of tables that were found before, whose first column is one of them. */
    private <T> Map<TableName, List<T>> byTable(
            String sql, Collection<TableName> tables, SqlFunction<ResultSet, T> mapper) throws SQLException {
        Map<Long, TableName> names = new HashMap<>();
        tables.stream().filter(oids::containsKey).forEach(table -> names.put(oids.get(table), table));
        return Grouping.of(session.query(
                sql, row -> Map.entry(Objects.requireNonNull(names.get(row.getLong(1))), mapper.apply(row)), (Object)
                        names.keySet().stream().map(String::valueOf).toArray(String[]::new)));
    }

    private static TableName name(ResultSet row, int schemaColumn) throws SQLException {
        return new TableName(row.getString(schemaColumn), row.getString(schemaColumn + 1));
    }
}
