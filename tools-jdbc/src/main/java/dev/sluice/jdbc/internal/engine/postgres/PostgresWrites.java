package dev.sluice.jdbc.internal.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.sluice.access.WriteOperation;
import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.session.Session;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/** Writes on PostgreSQL. Each value is sent as text of no type, which the server reads as its column's. */
final class PostgresWrites implements WriteDialect {
    /** Of the table and all below it. An update that moves a row between partitions is a delete and an insert. */
    private static final String REACTIONS = """
            WITH RECURSIVE family (oid) AS (
                SELECT c.oid FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                WHERE n.nspname = ?::text AND c.relname = ?::text
                UNION SELECT i.inhrelid FROM pg_catalog.pg_inherits i JOIN family ON i.inhparent = family.oid),
            event (name, trigger_bit, rule_type) AS (VALUES ('INSERT', 4, '3'), ('DELETE', 8, '4'), ('UPDATE', 16, '2')),
            reaction (oid, event, columns) AS (
                SELECT f.oid, e.name, CASE WHEN e.name = 'UPDATE' THEN t.tgattr::int2[] END
                FROM family f JOIN pg_catalog.pg_trigger t ON t.tgrelid = f.oid
                JOIN event e ON t.tgtype & e.trigger_bit <> 0 WHERE NOT t.tgisinternal AND t.tgenabled <> 'D'
                UNION ALL SELECT f.oid, e.name, NULL FROM family f JOIN pg_catalog.pg_rewrite r ON r.ev_class = f.oid
                JOIN event e ON r.ev_type::text = e.rule_type WHERE r.ev_enabled <> 'D'
                UNION ALL SELECT f.oid, 'DELETE', NULL FROM family f
                JOIN pg_catalog.pg_constraint k ON k.confrelid = f.oid WHERE k.confdeltype IN ('c', 'n', 'd')
                UNION ALL SELECT f.oid, 'UPDATE', k.confkey FROM family f
                JOIN pg_catalog.pg_constraint k ON k.confrelid = f.oid WHERE k.confupdtype IN ('c', 'n', 'd'))
            SELECT r.event, a.attname FROM (
                SELECT * FROM reaction
                UNION ALL SELECT f.oid, 'UPDATE', CASE WHEN p.partexprs IS NULL THEN p.partattrs::int2[] END
                FROM family f JOIN pg_catalog.pg_partitioned_table p ON p.partrelid = f.oid
                WHERE EXISTS (SELECT FROM reaction WHERE event <> 'UPDATE')) r
            LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = r.oid AND a.attnum = ANY (r.columns)""";

    @Override
    public SQLDialect family() {
        return SQLDialect.POSTGRES;
    }

    @Override
    public Optional<String> lock(Session session, String name) throws SQLException {
        session.query("SELECT pg_catalog.pg_advisory_xact_lock(pg_catalog.hashtextextended(?, 0))", row -> true, name);
        return Optional.empty();
    }

    @Override
    public List<Reaction> reactions(Session session, Table table) throws SQLException {
        return session.query(
                REACTIONS,
                row -> new Reaction(WriteOperation.valueOf(row.getString(1)), row.getString(2)),
                table.name().schema(),
                table.name().name());
    }

    @Override
    public Object parameter(TableColumn column, Object value) {
        if (value instanceof List<?> elements) {
            return array(elements, column.type());
        } else if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
    }

    private static String array(List<?> elements, String type) {
        return elements.stream().map(element -> element(element, type)).collect(joining(",", "{", "}"));
    }

    private static String element(@Nullable Object element, String type) {
        boolean isJson = type.equals("json[]") || type.equals("jsonb[]");
        if (element == null) {
            return "NULL";
        } else if (element instanceof List<?> dimension && !isJson) {
            return array(dimension, type);
        }
        String text = isJson ? new String(Json.bytes(element), UTF_8) : scalar(element, type);
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private static String scalar(Object element, String type) {
        if (element instanceof Map) {
            throw new IllegalArgumentException("a list of plain values");
        } else if (!type.equals("bytea[]")) {
            return element.toString();
        }
        try {
            byte[] bytes =
                    element instanceof byte[] read ? read : Base64.getDecoder().decode(element.toString());
            return "\\x" + HexFormat.of().formatHex(bytes);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("a list of Base64 strings", e);
        }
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
