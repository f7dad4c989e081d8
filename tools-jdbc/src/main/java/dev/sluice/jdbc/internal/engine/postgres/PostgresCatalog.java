package dev.sluice.jdbc.internal.engine.postgres;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.CatalogVersions;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableAssembly;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableKind;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.catalog.TableSummary;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Reads {@code pg_catalog}, in one statement for any number of tables. Listings hold only what the session's role may
 * select from.
 *
 * <p>Printing an expression waits for a lock on its table. So only {@link #describe} prints those that name columns,
 * and a migration that holds one table does not hold up an outline of the rest.
 */
final class PostgresCatalog implements Catalog {
    private static final String SCHEMAS = """
            SELECT nspname FROM pg_catalog.pg_namespace
            WHERE nspname !~ '^(pg_|sluice_[0-9a-f]{8}_)' AND nspname <> 'information_schema'
              AND pg_catalog.has_schema_privilege(oid, 'USAGE')
            ORDER BY 1""";

    private static final String RELATIONS = """
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't'
            """;

    private static final String NAMED = "SELECT n.nspname, c.relname " + RELATIONS
            + "AND pg_catalog.lower(c.relname::text COLLATE \"default\") = pg_catalog.lower(?)";

    /** A table that was never analysed has -1 rows, and a parent has those of its children too. */
    private static final String ESTIMATES = """
            WITH RECURSIVE family AS (
              SELECT n.nspname, c.relname, c.oid %s AND n.nspname = ANY (?::name[]) AND c.relkind <> 'v'
                AND NOT pg_catalog.row_security_active(c.oid)
              UNION
              SELECT f.nspname, f.relname, i.inhrelid FROM family f JOIN pg_catalog.pg_inherits i ON i.inhparent = f.oid)
            SELECT f.nspname, f.relname, pg_catalog.sum(c.reltuples::int8)::int8
            FROM family f JOIN pg_catalog.pg_class c ON c.oid = f.oid
            WHERE c.reltuples >= 0 AND c.relkind <> 'p' GROUP BY 1, 2""".formatted(RELATIONS);

    /**
     * Pairs each partition, and each child that adds no column, with the topmost table above it that the role may
     * read. Then picks the tables that are wanted, by the condition that is filled in.
     */
    private static final String WANTED = """
            WITH RECURSIVE link AS (
              SELECT i.inhrelid AS child, i.inhparent AS parent FROM pg_catalog.pg_inherits i
              WHERE NOT EXISTS (SELECT FROM pg_catalog.pg_attribute a
                WHERE a.attrelid = i.inhrelid AND a.attnum > 0 AND NOT a.attisdropped AND a.attinhcount = 0)),
            ancestor AS (
              SELECT child, parent, 1 AS height FROM link
              UNION
              SELECT a.child, link.parent, a.height + 1 FROM ancestor a JOIN link ON link.child = a.parent),
            folded AS (
              SELECT DISTINCT ON (child) child, parent FROM ancestor
              WHERE pg_catalog.has_any_column_privilege(parent, 'SELECT') ORDER BY child, height DESC, parent),
            wanted AS (SELECT c.oid, n.nspname, c.relname, c.relkind
            """ + RELATIONS + "AND %s)\n";

    private static final String LISTED = """
            n.nspname = ANY (?::name[]) AND pg_catalog.has_any_column_privilege(c.oid, 'SELECT')
            AND c.oid NOT IN (SELECT child FROM folded)""";

    private static final String ON_PATH = """
            SELECT n.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relname = ANY (?::name[]) AND pg_catalog.pg_table_is_visible(c.oid)""";

    private static final String ONE = "n.nspname = ?::text AND c.relname = ?::text";

    /**
     * A SQL_ASCII database takes any bytes, and then fails the query that would send them as UTF-8. There a comment that
     * is not UTF-8 shows its other bytes in octal.
     */
    private static final String COMMENT = """
            CASE WHEN pg_catalog.getdatabaseencoding() <> 'SQL_ASCII' THEN d.description
                 WHEN d.description ~ ('^([\\x01-\\x7f]|[\\xc2-\\xdf][\\x80-\\xbf]'
                     || '|(\\xe0[\\xa0-\\xbf]|\\xed[\\x80-\\x9f]|[\\xe1-\\xec\\xee\\xef][\\x80-\\xbf])[\\x80-\\xbf]'
                     || '|(\\xf0[\\x90-\\xbf]|\\xf4[\\x80-\\x8f]|[\\xf1-\\xf3][\\x80-\\xbf])[\\x80-\\xbf]{2})*$')
                 THEN d.description
                 ELSE pg_catalog.encode(pg_catalog.convert_to(d.description, 'SQL_ASCII'), 'escape') END""";

    // Each of the parts that follow selects its ordinal in CatalogPart, a table, an order within that, and its facts.

    private static final String TABLES = """
            SELECT 0, w.nspname, w.relname, 0, ARRAY[w.relkind::text, COMMENT]
            FROM wanted w LEFT JOIN pg_catalog.pg_description d
              ON d.objoid = w.oid AND d.classoid = 'pg_catalog.pg_class'::regclass AND d.objsubid = 0""".replace("COMMENT", COMMENT);

    private static final String COLUMNS = """
            SELECT 1, w.nspname, w.relname, a.attnum, ARRAY[
                a.attname::text, pg_catalog.format_type(a.atttypid, a.atttypmod), (a.attnotnull OR t.typnotnull)::text,
                CASE WHEN a.attidentity <> '' THEN 'identity'
                     WHEN a.attgenerated = '' THEN pg_catalog.pg_get_expr(f.adbin, 0) ELSE %s END,
                COMMENT, (a.attgenerated <> '')::text,
                CASE WHEN t.typtype = 'd' THEN (WITH RECURSIVE base AS (
                  SELECT t.typbasetype AS oid, t.typtypmod AS typmod, 0 AS depth
                  UNION ALL SELECT b.typbasetype, b.typtypmod, depth + 1 FROM base JOIN pg_catalog.pg_type b USING (oid) WHERE b.typtype = 'd')
                  SELECT pg_catalog.format_type(oid, typmod) FROM base ORDER BY depth DESC LIMIT 1) END,
                (t.typtype = 'e')::text, pg_catalog.has_column_privilege(w.oid, a.attnum, 'SELECT')::text]
              || CASE WHEN t.oid >= 16384 THEN ARRAY(SELECT e.enumlabel::text FROM pg_catalog.pg_enum e
                WHERE e.enumtypid IN (t.oid, t.typelem, t.typbasetype) ORDER BY e.enumsortorder) END
            FROM wanted w JOIN pg_catalog.pg_attribute a ON a.attrelid = w.oid AND a.attnum > 0 AND NOT a.attisdropped
            JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
            LEFT JOIN pg_catalog.pg_attrdef f ON f.adrelid = w.oid AND f.adnum = a.attnum
            LEFT JOIN pg_catalog.pg_description d
              ON d.objoid = w.oid AND d.classoid = 'pg_catalog.pg_class'::regclass AND d.objsubid = a.attnum""".replace("COMMENT", COMMENT);

    /** A key that points at a partition keeps that target, since its values need not be unique in the parent. */
    private static final String FOREIGN_KEYS = """
            SELECT 2, cn.nspname, c.relname, part, ARRAY[k.conname || ' ' || k.oid,
                (SELECT attname::text FROM pg_catalog.pg_attribute WHERE attrelid = k.conrelid AND attnum = k.conkey[part]),
                tn.nspname::text, t.relname::text,
                (SELECT attname::text FROM pg_catalog.pg_attribute WHERE attrelid = t.oid AND attnum = k.confkey[part])]
            FROM pg_catalog.pg_constraint k
            LEFT JOIN folded ON folded.child = k.conrelid AND k.conrelid NOT IN (SELECT oid FROM wanted)
            JOIN pg_catalog.pg_class c ON c.oid = coalesce(folded.parent, k.conrelid)
            JOIN pg_catalog.pg_namespace cn ON cn.oid = c.relnamespace
            JOIN pg_catalog.pg_class t ON t.oid = k.confrelid JOIN pg_catalog.pg_namespace tn ON tn.oid = t.relnamespace
            CROSS JOIN pg_catalog.generate_subscripts(k.conkey, 1) part
            WHERE k.contype = 'f' AND c.relpersistence <> 't'
              AND (k.conparentid = 0 OR k.conrelid <> (SELECT conrelid FROM pg_catalog.pg_constraint WHERE oid = k.conparentid))
              AND (c.oid IN (SELECT oid FROM wanted) OR t.oid IN (SELECT oid FROM wanted))""";

    private static final String INDEXES = """
            SELECT 3, w.nspname, w.relname, 0, ARRAY[c.relname::text, i.indisunique::text, i.indisprimary::text,
                pg_catalog.pg_get_expr(i.indpred, i.indrelid, true)]
              || ARRAY(SELECT coalesce(
                  (SELECT attname::text FROM pg_catalog.pg_attribute WHERE attrelid = w.oid AND attnum = i.indkey[part - 1]),
                  pg_catalog.pg_get_indexdef(i.indexrelid, part, true))
                FROM pg_catalog.generate_series(1, i.indnkeyatts) part ORDER BY part)
            FROM wanted w JOIN pg_catalog.pg_index i ON i.indrelid = w.oid JOIN pg_catalog.pg_class c ON c.oid = i.indexrelid
            WHERE i.indisvalid""";

    private static final String CHECKS = """
            SELECT 4, w.nspname, w.relname, 0, ARRAY[k.conname::text, pg_catalog.pg_get_expr(k.conbin, w.oid, true)]
            FROM wanted w JOIN pg_catalog.pg_constraint k ON k.conrelid = w.oid
            WHERE k.contype = 'c' AND pg_catalog.pg_get_constraintdef(k.oid) NOT LIKE '% NOT ENFORCED'""";

    private static final String DEFINITIONS = """
            SELECT 5, nspname, relname, 0, ARRAY[pg_catalog.rtrim(pg_catalog.pg_get_viewdef(oid, true), ';')]
            FROM wanted WHERE relkind IN ('v', 'm')""";

    private static final String LISTING = statement(LISTED, TABLES, FOREIGN_KEYS);

    private static final String OUTLINE = statement(
            LISTED,
            TABLES,
            COLUMNS.formatted("NULL"),
            FOREIGN_KEYS,
            INDEXES + " AND i.indexprs IS NULL AND i.indpred IS NULL");

    private static final String DESCRIPTION = statement(
            ONE,
            TABLES,
            COLUMNS.formatted("pg_catalog.pg_get_expr(f.adbin, w.oid)"),
            FOREIGN_KEYS,
            INDEXES,
            CHECKS,
            DEFINITIONS);

    private enum CatalogPart {
        TABLE,
        COLUMN,
        FOREIGN_KEY,
        INDEX,
        CHECK,
        DEFINITION
    }

    private static final List<CatalogPart> PARTS = List.of(CatalogPart.values());

    private final Session session;

    PostgresCatalog(Session session) {
        this.session = session;
    }

    private static String statement(String wanted, String... parts) {
        return PostgresViews.passingOverPrivileges(
                WANTED.formatted(wanted) + String.join("\nUNION ALL\n", parts) + "\nORDER BY 1, 2, 3, 4, 5");
    }

    @Override
    public CatalogVersions newVersions() {
        return PostgresVersion::read;
    }

    @Override
    public String defaultSchema() throws SQLException {
        return session.query("SELECT coalesce(pg_catalog.current_schema(), '')", row -> row.getString(1))
                .get(0);
    }

    @Override
    public List<String> schemas() throws SQLException {
        return session.query(SCHEMAS, row -> row.getString(1));
    }

    @Override
    public List<TableSummary> tables(List<String> schemas) throws SQLException {
        return read(LISTING, array(schemas)).summaries();
    }

    @Override
    public List<Table> outline(List<String> schemas) throws SQLException {
        return read(OUTLINE, array(schemas)).tables();
    }

    @Override
    public Optional<Table> describe(TableName name) throws SQLException {
        return read(DESCRIPTION, name.schema(), name.name()).tables().stream().findFirst();
    }

    @Override
    public Map<String, String> schemasOf(List<String> tables) throws SQLException {
        return session.query(ON_PATH, row -> name(row, 1), array(tables)).stream()
                .collect(Collectors.toMap(TableName::name, TableName::schema, (first, second) -> first));
    }

    @Override
    public List<TableName> tablesNamed(String name) throws SQLException {
        return session.query(NAMED, row -> name(row, 1), name);
    }

    @Override
    public Map<TableName, Long> rowEstimates(List<String> schemas) throws SQLException {
        return session.query(ESTIMATES, row -> Map.entry(name(row, 1), row.getLong(3)), array(schemas)).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Returns names as one parameter. */
    private static Object array(List<String> names) {
        return names.toArray(String[]::new);
    }

    private TableAssembly read(String sql, Object... parameters) throws SQLException {
        TableAssembly assembly = new TableAssembly(session);
        assembly.read(sql, row -> add(assembly, row), parameters);
        return assembly;
    }

    private static void add(TableAssembly assembly, ResultSet row) throws SQLException {
        TableName table = name(row, 2);
        String[] facts = (String[]) row.getArray(5).getArray();
        switch (PARTS.get(row.getInt(1))) {
            case TABLE -> assembly.table(table, kind(facts[0]), facts[1]);
            case COLUMN -> assembly.column(table, column(facts));
            case FOREIGN_KEY ->
                assembly.foreignKey(
                        facts[0],
                        new ForeignKey(table, List.of(facts[1]), new TableName(facts[2], facts[3]), List.of(facts[4])));
            case INDEX -> {
                List<String> columns = from(4, facts);
                assembly.index(table, new Index(facts[0], columns, Boolean.parseBoolean(facts[1]), facts[3]));
                if (Boolean.parseBoolean(facts[2])) {
                    columns.forEach(column -> assembly.primaryKeyColumn(table, column));
                }
            }
            case CHECK -> assembly.check(table, facts[1]);
            case DEFINITION -> assembly.definition(table, facts[0]);
        }
    }

    private static TableColumn column(String[] facts) {
        // A large schema has a few dozen types, and a snapshot would keep each column's copy of one.
        String type = facts[1].intern();
        List<String> labels = from(9, facts);
        String baseType = Boolean.parseBoolean(facts[7])
                ? labels.stream()
                        .map(label -> "'" + label.replace("'", "''") + "'")
                        .collect(joining(",", "enum(", ")"))
                : requireNonNullElse(facts[6], type);
        return new TableColumn(
                facts[0],
                type,
                !Boolean.parseBoolean(facts[2]),
                facts[3],
                facts[4],
                labels,
                Boolean.parseBoolean(facts[5]),
                baseType,
                Boolean.parseBoolean(facts[8]));
    }

    private static List<String> from(int first, String[] facts) {
        return List.of(Arrays.copyOfRange(facts, first, facts.length));
    }

    private static TableName name(ResultSet row, int schemaIndex) throws SQLException {
        return new TableName(row.getString(schemaIndex), row.getString(schemaIndex + 1));
    }

    private static TableKind kind(String relkind) {
        return switch (relkind) {
            case "v" -> TableKind.VIEW;
            case "m" -> TableKind.MATERIALIZED_VIEW;
            case "f" -> TableKind.FOREIGN_TABLE;
            default -> TableKind.TABLE;
        };
    }
}
