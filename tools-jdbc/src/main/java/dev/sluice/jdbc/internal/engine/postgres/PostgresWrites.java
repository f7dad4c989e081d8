package dev.sluice.jdbc.internal.engine.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.value.DataType;
import dev.sluice.result.JsonText;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes on PostgreSQL. Each value is sent as text of no type, which the server reads as its column's. */
final class PostgresWrites implements WriteDialect {
    /** A table, by its schema and name, and all below it. */
    private static final String FAMILY = """
            WITH RECURSIVE family (oid) AS (
              SELECT c.oid FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
              WHERE n.nspname = ?::text AND c.relname = ?::text
              UNION SELECT i.inhrelid FROM pg_catalog.pg_inherits i JOIN family ON i.inhparent = family.oid)
            """;

    /**
     * Of the table and all below it. An update that moves a row between partitions is a delete and an insert. A
     * function may write if it is volatile, unless it is built in or an extension's compiled one. Defaults and
     * constraints call functions, and so do those of a column's domain, at any depth.
     */
    private static final String REACTIONS = FAMILY + """
            , event (name, trigger_bit, rule_type) AS (VALUES ('INSERT', 4, '3'), ('DELETE', 8, '4'), ('UPDATE', 16, '2')),
            typed (oid, attnum, type) AS (
              SELECT a.attrelid, a.attnum, a.atttypid FROM family f JOIN pg_catalog.pg_attribute a ON a.attrelid = f.oid
              WHERE a.attnum > 0 AND a.atttypid >= 16384
              UNION SELECT typed.oid, typed.attnum, greatest(t.typbasetype, t.typelem)
              FROM typed JOIN pg_catalog.pg_type t ON t.oid = typed.type),
            caller (oid, event, columns, class, object) AS (
              SELECT f.oid, 'INSERT', ARRAY[d.adnum], d.tableoid, d.oid
              FROM family f JOIN pg_catalog.pg_attrdef d ON d.adrelid = f.oid
              UNION ALL SELECT y.oid, 'INSERT', ARRAY[y.attnum], t.tableoid, t.oid
              FROM typed y JOIN pg_catalog.pg_type t ON t.oid = y.type AND t.typtype = 'd'
              UNION ALL SELECT f.oid, e.name, NULL, k.tableoid, k.oid
              FROM family f JOIN pg_catalog.pg_constraint k ON k.conrelid = f.oid JOIN event e ON e.name <> 'DELETE'
              UNION ALL SELECT y.oid, e.name, CASE WHEN e.name = 'UPDATE' THEN ARRAY[y.attnum] END, k.tableoid, k.oid
              FROM typed y JOIN pg_catalog.pg_constraint k ON k.contypid = y.type AND y.type <> 0
              JOIN event e ON e.name <> 'DELETE'),
            reaction (oid, event, columns, cause, name) AS (
              SELECT f.oid, e.name, CASE WHEN e.name = 'UPDATE' THEN t.tgattr::int2[] END, 'TRIGGER', t.tgname
              FROM family f JOIN pg_catalog.pg_trigger t ON t.tgrelid = f.oid
              JOIN event e ON t.tgtype & e.trigger_bit <> 0 WHERE NOT t.tgisinternal AND t.tgenabled <> 'D'
              UNION ALL SELECT f.oid, e.name, NULL, 'TRIGGER', r.rulename
              FROM family f JOIN pg_catalog.pg_rewrite r ON r.ev_class = f.oid
              JOIN event e ON r.ev_type::text = e.rule_type WHERE r.ev_enabled <> 'D'
              UNION ALL SELECT f.oid, 'DELETE', NULL, 'CASCADE', k.conname
              FROM family f JOIN pg_catalog.pg_constraint k ON k.confrelid = f.oid WHERE k.confdeltype IN ('c', 'n', 'd')
              UNION ALL SELECT f.oid, 'UPDATE', k.confkey, 'CASCADE', k.conname
              FROM family f JOIN pg_catalog.pg_constraint k ON k.confrelid = f.oid WHERE k.confupdtype IN ('c', 'n', 'd')
              UNION ALL SELECT c.oid, c.event, c.columns, 'FUNCTION', p.proname
              FROM caller c JOIN pg_catalog.pg_depend d ON d.classid = c.class AND d.objid = c.object
              LEFT JOIN pg_catalog.pg_operator o ON o.tableoid = d.refclassid AND o.oid = d.refobjid
              JOIN pg_catalog.pg_proc p ON p.oid = coalesce(o.oprcode::oid, d.refobjid)
                AND (o.oid IS NOT NULL OR p.tableoid = d.refclassid)
              JOIN pg_catalog.pg_language l ON l.oid = p.prolang
              WHERE p.provolatile = 'v' AND p.oid >= 16384 AND (l.lanname <> 'c' OR p.proname LIKE 'dblink%'))
            SELECT r.event, a.attname, r.cause, r.name FROM (
              SELECT * FROM reaction
              UNION ALL SELECT f.oid, 'UPDATE', CASE WHEN p.partexprs IS NULL THEN p.partattrs::int2[] END, m.cause, m.name
              FROM family f JOIN pg_catalog.pg_partitioned_table p ON p.partrelid = f.oid
              JOIN reaction m ON m.event <> 'UPDATE' AND m.cause <> 'FUNCTION') r
            LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = r.oid AND a.attnum = ANY (r.columns)""";

    /** Views and functions by what they depend on, functions by their text too, and the table's ancestors and children. */
    private static final String PROXIES = """
            WITH RECURSIVE reader (name, class, object) AS (
              SELECT v.relname, r.tableoid, r.oid FROM pg_catalog.pg_rewrite r
              JOIN pg_catalog.pg_class v ON v.oid = r.ev_class WHERE v.oid >= 16384 AND v.relkind IN ('v', 'm')
              UNION ALL SELECT p.proname, p.tableoid, p.oid FROM pg_catalog.pg_proc p WHERE p.oid >= 16384),
            above (oid) AS (
              SELECT oid FROM pg_catalog.pg_class WHERE relname = ?::text
              UNION SELECT i.inhparent FROM pg_catalog.pg_inherits i JOIN above ON i.inhrelid = above.oid),
            below (oid, root) AS (
              SELECT oid, relname FROM pg_catalog.pg_class WHERE relname = ?::text
              UNION SELECT i.inhrelid, below.root FROM pg_catalog.pg_inherits i JOIN below ON i.inhparent = below.oid)
            SELECT name, pg_catalog.string_agg(DISTINCT source, ' ') FROM (
              SELECT r.name, coalesce(c.relname, p.proname, t.typname)::text AS source FROM reader r
              JOIN pg_catalog.pg_depend d ON d.classid = r.class AND d.objid = r.object
              LEFT JOIN pg_catalog.pg_class c ON c.tableoid = d.refclassid AND c.oid = d.refobjid
              LEFT JOIN pg_catalog.pg_proc p ON p.tableoid = d.refclassid AND p.oid = d.refobjid
              LEFT JOIN pg_catalog.pg_type t ON t.tableoid = d.refclassid AND t.oid = d.refobjid
              UNION ALL SELECT p.proname, p.prosrc FROM pg_catalog.pg_proc p
              JOIN pg_catalog.pg_language l ON l.oid = p.prolang WHERE p.oid >= 16384 AND l.lanname NOT IN ('c', 'internal')
              UNION ALL SELECT c.relname, (SELECT root::text FROM below LIMIT 1) FROM pg_catalog.pg_class c
              WHERE c.oid IN (SELECT oid FROM above UNION SELECT oid FROM below) AND c.relname NOT IN (SELECT root FROM below)) sources
            WHERE source IS NOT NULL GROUP BY name""";

    /** The checks, indexes, generated columns and row security of the table and all below it. */
    private static final String EXPRESSIONS = FAMILY + """
            SELECT pg_catalog.pg_get_expr(e.tree, f.oid) FROM family f, LATERAL (
              SELECT conbin FROM pg_catalog.pg_constraint WHERE conrelid = f.oid
              UNION ALL SELECT indexprs FROM pg_catalog.pg_index WHERE indrelid = f.oid
              UNION ALL SELECT indpred FROM pg_catalog.pg_index WHERE indrelid = f.oid
              UNION ALL SELECT d.adbin FROM pg_catalog.pg_attrdef d JOIN pg_catalog.pg_attribute a
                ON (a.attrelid, a.attnum) = (d.adrelid, d.adnum) WHERE d.adrelid = f.oid AND a.attgenerated <> ''
              UNION ALL SELECT polqual FROM pg_catalog.pg_policy WHERE polrelid = f.oid
              UNION ALL SELECT polwithcheck FROM pg_catalog.pg_policy WHERE polrelid = f.oid) e (tree)
            WHERE e.tree IS NOT NULL""";

    private static final String PARTITION_KEYS = FAMILY + """
            SELECT pg_catalog.regexp_replace(pg_catalog.pg_get_partkeydef(p.partrelid), '^[A-Z]+', '')
            FROM family f JOIN pg_catalog.pg_partitioned_table p ON p.partrelid = f.oid""";

    /** A child or a partition may compute a column that its parent stores, or lacks. */
    private static final String GENERATED = FAMILY + """
            SELECT a.attname, pg_catalog.pg_get_expr(d.adbin, f.oid) FROM family f
            JOIN pg_catalog.pg_attribute a ON a.attrelid = f.oid AND a.attgenerated <> ''
            JOIN pg_catalog.pg_attrdef d ON (d.adrelid, d.adnum) = (a.attrelid, a.attnum)""";

    private static final String ROW_SECURITY = """
            SELECT n.nspname, c.relname, ARRAY(SELECT p.polname FROM pg_catalog.pg_policy p
              WHERE p.polrelid = c.oid AND p.polcmd IN ('r', '*') AND EXISTS (SELECT FROM pg_catalog.unnest(p.polroles) role
                WHERE CASE role WHEN 0 THEN true ELSE pg_catalog.pg_has_role(role, 'USAGE') END) ORDER BY 1)::text
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE c.relrowsecurity AND pg_catalog.row_security_active(c.oid)""";

    @Override
    public Optional<String> lock(Session session, String name) throws SQLException {
        session.query("SELECT pg_catalog.pg_advisory_xact_lock(pg_catalog.hashtextextended(?, 0))", row -> true, name);
        return Optional.empty();
    }

    @Override
    public List<Reaction> reactions(Session session, Table table) throws SQLException {
        return session.query(
                REACTIONS,
                row -> new Reaction(
                        WriteOperation.valueOf(row.getString(1)),
                        row.getString(2),
                        Cause.valueOf(row.getString(3)),
                        row.getString(4)),
                table.name().schema(),
                table.name().name());
    }

    @Override
    public Map<String, String> generatedFrom(Session session, Table table) throws SQLException {
        return session
                .query(
                        GENERATED,
                        row -> Map.entry(row.getString(1), row.getString(2)),
                        table.name().schema(),
                        table.name().name())
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue, (one, other) -> one + " " + other));
    }

    @Override
    public Map<String, String> proxies(Session session, TableName table) throws SQLException {
        return session
                .query(PROXIES, row -> Map.entry(row.getString(1), row.getString(2)), table.name(), table.name())
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public Map<TableName, String> rowSecurity(Session session) throws SQLException {
        return session
                .query(
                        ROW_SECURITY,
                        row -> Map.entry(new TableName(row.getString(1), row.getString(2)), row.getString(3)))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** A domain may have a default of its own. */
    @Override
    public boolean mayFillIn(Table table, TableColumn column) {
        return isDomain(column);
    }

    @Override
    public boolean checksByType(TableColumn column) {
        return isDomain(column);
    }

    @Override
    public List<String> furtherExpressions(Session session, Table table) throws SQLException {
        return textsOfFamily(session, EXPRESSIONS, table);
    }

    @Override
    public List<String> partitionKeys(Session session, Table table) throws SQLException {
        return textsOfFamily(session, PARTITION_KEYS, table);
    }

    private static List<String> textsOfFamily(Session session, String sql, Table table) throws SQLException {
        return session.query(
                sql,
                row -> row.getString(1),
                table.name().schema(),
                table.name().name());
    }

    private static boolean isDomain(TableColumn column) {
        return !column.type().equals(column.baseType()) && column.values().isEmpty();
    }

    /** Casts the values to the column's type, which reads them as an INSERT would and checks a domain's constraints. */
    @Override
    public List<Object> rehearse(
            Session session, TableName table, TableColumn column, DataType type, List<Object> values)
            throws SQLException {
        if (!isDomain(column) && values.stream().allMatch(value -> isPlain(type, value))) {
            return values;
        }
        String casts = values.stream()
                .map(value -> "(CAST(" + PostgresSyntax.INSTANCE.literal(parameter(type, value)) + " AS "
                        + column.type() + "))")
                .collect(joining(", ", "VALUES ", ""));
        return session.select(casts, values.size() + 1L, rows -> {
            List<Object> stored = new ArrayList<>();
            while (rows.next()) {
                stored.add(requireNonNull(rows.row().get(0)));
            }
            return stored;
        });
    }

    /** Returns whether the type alone tells how a value of it will be stored. */
    private static boolean isPlain(DataType type, Object value) {
        return type instanceof DataType.Booleans
                || type instanceof DataType.Integers
                || type instanceof DataType.Floats
                || type instanceof DataType.Bytes
                || type instanceof DataType.Enums
                || (type instanceof DataType.Decimals && value instanceof BigDecimal)
                || (type instanceof DataType.Text text && !text.padded());
    }

    @Override
    public Object parameter(DataType type, Object value) {
        if (value instanceof List<?> elements) {
            return elements.stream().map(element -> element(type, element)).collect(joining(",", "{", "}"));
        } else if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof JsonText json) {
            return json.text();
        } else if (value instanceof Map) {
            throw new IllegalArgumentException("a list of plain values");
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    private String element(DataType type, @Nullable Object element) {
        if (element == null) {
            return "NULL";
        }
        String text = parameter(type, element).toString();
        return element instanceof List ? text : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object parameter) throws SQLException {
        statement.setObject(index, parameter, Types.OTHER);
    }

    @Override
    public Violation violation(SQLException failure) {
        String state = requireNonNullElse(failure.getSQLState(), "");
        return switch (state) {
            case "23505", "23P01" -> Violation.UNIQUE;
            case "23503", "23001" -> Violation.REFERENCE;
            case "23502" -> Violation.NOT_NULL;
            case "23514" -> Violation.CHECK;
            default -> state.startsWith("22") ? Violation.VALUE : Violation.OTHER;
        };
    }
}
