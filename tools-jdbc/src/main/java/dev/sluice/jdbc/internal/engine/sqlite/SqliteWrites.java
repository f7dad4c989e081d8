package dev.sluice.jdbc.internal.engine.sqlite;

import static java.util.stream.Collectors.toMap;

import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.jdbc.internal.value.DataType;
import dev.sluice.jdbc.internal.value.Spelled;
import dev.sluice.result.JsonText;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes on SQLite, where a writing transaction has the whole file to itself. */
final class SqliteWrites implements WriteDialect {
    private static final String TRIGGERS = """
            SELECT sql, name FROM (SELECT * FROM sqlite_master UNION ALL SELECT * FROM sqlite_temp_master)
            WHERE type = 'trigger' AND tbl_name = ? COLLATE NOCASE""";
    private static final String KEYS = """
            SELECT k.on_delete NOT IN ('RESTRICT', 'NO ACTION'), k.on_update NOT IN ('RESTRICT', 'NO ACTION'), k."to",
              m.name
            FROM sqlite_master m, pragma_foreign_key_list(m.name) k
            WHERE m.type = 'table' AND k."table" = ? COLLATE NOCASE""";
    private static final String INDEXES_OF_EXPRESSIONS = """
            SELECT sql FROM sqlite_master m WHERE type = 'index' AND tbl_name = ?
              AND EXISTS (SELECT 1 FROM pragma_index_xinfo(m.name) WHERE cid = -2)""";
    /** What a column of numeric affinity takes for a number. */
    private static final Pattern NUMERIC_TEXT =
            Pattern.compile("\\s*+[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?\\s*+");

    private static final Set<String> EVENTS = Words.setOf("INSERT UPDATE DELETE");

    @Override
    public void holdSnapshot(Session session) {}

    @Override
    public Optional<String> lock(Session session, String name) {
        return Optional.empty();
    }

    @Override
    public Optional<String> rowLock() {
        return Optional.empty();
    }

    @Override
    public List<Reaction> reactions(Session session, Table table) throws SQLException {
        String name = table.name().name();
        List<Reaction> reactions = new ArrayList<>();
        session.query(TRIGGERS, row -> ofTrigger(row.getString(1), row.getString(2)), name)
                .forEach(reactions::addAll);
        session.query(
                        KEYS,
                        row -> ofKey(row.getBoolean(1), row.getBoolean(2), row.getString(3), table, row.getString(4)),
                        name)
                .forEach(reactions::addAll);
        return reactions;
    }

    /** Reads {@code CREATE TRIGGER name [BEFORE | AFTER] event [OF column, ...] ON table}. */
    private static List<Reaction> ofTrigger(String sql, String name) {
        List<Token> head = Lexer.tokens(sql, SqliteSyntax.INSTANCE).stream()
                .dropWhile(token -> !EVENTS.contains(token.key()))
                .takeWhile(token -> !token.is("ON"))
                .toList();
        WriteOperation operation = WriteOperation.valueOf(head.get(0).key());
        return head.size() == 1
                ? List.of(new Reaction(operation, null, Cause.TRIGGER, name))
                : head.stream()
                        .skip(2)
                        .filter(token -> !token.is(","))
                        .map(column -> new Reaction(operation, column.value(), Cause.TRIGGER, name))
                        .toList();
    }

    /** A foreign key that names no column points to the primary key. SQLite lists no key's name, so it goes by its table's. */
    private static List<Reaction> ofKey(
            boolean onDelete, boolean onUpdate, @Nullable String target, Table table, String child) {
        List<String> columns = target == null ? table.primaryKey() : List.of(target);
        return Stream.concat(
                        Stream.of(new Reaction(WriteOperation.DELETE, null, Cause.CASCADE, child))
                                .filter(unused -> onDelete),
                        columns.stream()
                                .filter(unused -> onUpdate)
                                .map(key -> new Reaction(WriteOperation.UPDATE, key, Cause.CASCADE, child)))
                .toList();
    }

    /**
     * {@code ON CONFLICT REPLACE} would delete rows that nobody previewed, another account's too. Other tables are left
     * alone, because {@code OR ABORT} also overrides what the statements of their triggers ask for.
     */
    @Override
    public UnaryOperator<String> failingOnConflict(Session session, TableName table) throws SQLException {
        List<Boolean> resolving = session.query(
                "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ? AND sql LIKE '%CONFLICT%'",
                row -> true, table.name());
        return resolving.isEmpty()
                ? UnaryOperator.identity()
                : sql -> sql.replaceFirst("(?i)^(insert|update) ", "$1 or abort ");
    }

    @Override
    public Map<String, String> generatedFrom(Session session, Table table) throws SQLException {
        SqliteDefinition definition = definition(session, table);
        return table.columns().stream()
                .filter(TableColumn::generated)
                .collect(toMap(TableColumn::name, column -> definition.column(column.name())));
    }

    /** An index of expressions is known only by its statement. A check may call the key {@code rowid}. */
    @Override
    public List<String> furtherExpressions(Session session, Table table) throws SQLException {
        List<String> expressions = new ArrayList<>(session.query(
                INDEXES_OF_EXPRESSIONS, row -> row.getString(1), table.name().name()));
        String key = Matcher.quoteReplacement(String.join(" ", table.primaryKey()));
        table.checks().forEach(check -> expressions.add(check.replaceAll("(?i)\\b(_rowid_|rowid|oid)\\b", key)));
        definition(session, table).unread().ifPresent(expressions::add);
        return expressions;
    }

    private static SqliteDefinition definition(Session session, Table table) throws SQLException {
        return new SqliteDefinition(String.join(
                " ",
                session.query(
                        "SELECT sql FROM sqlite_master WHERE type = 'table' AND name = ?",
                        row -> row.getString(1),
                        table.name().name())));
    }

    @Override
    public Map<String, String> proxies(Session session, TableName table) throws SQLException {
        return session
                .query(
                        "SELECT name, sql FROM sqlite_master WHERE type = 'view' OR sql LIKE 'CREATE VIRTUAL %'",
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** An INTEGER PRIMARY KEY is the row's id. */
    @Override
    public boolean mayFillIn(Table table, TableColumn column) {
        return table.primaryKey().equals(List.of(column.name()))
                && column.type().equalsIgnoreCase("INTEGER");
    }

    /** SQLite would store any value in any column, so the declared kind is held to here. It enforces no length. */
    @Override
    public DataType accepted(TableColumn column, DataType declared) {
        String type = Words.lower(column.type());
        if (declared instanceof DataType.Integers || isFlag(column)) {
            return DataType.Integers.ofBits(Long.SIZE, true);
        } else if (type.matches(".*(char|clob|text).*")) {
            return new DataType.Text(DataType.UNLIMITED, false, false);
        } else if (type.contains("blob")) {
            return new DataType.Bytes(DataType.UNLIMITED, false);
        } else if (declared instanceof DataType.Decimals) {
            return new DataType.Decimals(DataType.UNLIMITED, 0, true);
        }
        return declared instanceof DataType.Floats ? declared : new DataType.Anything();
    }

    @Override
    public boolean isFlag(TableColumn column) {
        return Words.lower(column.type()).startsWith("bool");
    }

    /** A type that SQLite does not know, such as DATE or STRING, makes a number of whatever looks like one. */
    @Override
    public Object asStored(TableColumn column, DataType type, Object value) {
        if (value instanceof Double number && number.isNaN()) {
            throw new IllegalArgumentException("a number, since SQLite would store NaN as null");
        } else if (value instanceof BigDecimal number) {
            return integerOrFloat(number);
        } else if (type instanceof DataType.Anything
                && !column.type().matches("(?i)|any")
                && value instanceof String text
                && NUMERIC_TEXT.matcher(text).matches()) {
            throw new IllegalArgumentException(
                    "given as a number, since a column of this type would make one of this text");
        }
        return value;
    }

    private static Object integerOrFloat(BigDecimal number) {
        if (number.stripTrailingZeros().scale() <= 0 && number.toBigInteger().bitLength() < Long.SIZE) {
            return number.longValue();
        }
        Double nearest = Double.valueOf(number.toString());
        if (nearest.isInfinite()
                || !Spelled.same(
                        nearest, new JsonText(number.stripTrailingZeros().toString()))) {
            throw new IllegalArgumentException("of about 16 digits at most, since SQLite stores a decimal as a float");
        }
        return nearest;
    }

    @Override
    public Object parameter(DataType type, Object value) {
        return value;
    }

    @Override
    public Violation violation(SQLException failure) {
        return switch (SqliteErrors.resultCode(failure)) {
            case "SQLITE_CONSTRAINT_UNIQUE", "SQLITE_CONSTRAINT_PRIMARYKEY" -> Violation.UNIQUE;
            case "SQLITE_CONSTRAINT_FOREIGNKEY" -> Violation.REFERENCE;
            case "SQLITE_CONSTRAINT_NOTNULL" -> Violation.NOT_NULL;
            case "SQLITE_CONSTRAINT_CHECK" -> Violation.CHECK;
            case "SQLITE_MISMATCH", "SQLITE_CONSTRAINT_DATATYPE" -> Violation.VALUE;
            default -> Violation.OTHER;
        };
    }
}
