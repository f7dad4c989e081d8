package dev.sluice.jdbc.internal.engine.h2;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Grouping;
import dev.sluice.jdbc.internal.relation.Origin;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads H2's {@code INFORMATION_SCHEMA} for policy. */
final class H2Relations implements Relations {
    /**
     * A linked table, a table of another engine and a synonym show rows that are stored somewhere else. The rows of a
     * materialized view {@code V} are in a table {@code V$1}.
     */
    private static final String RELATIONS = """
            SELECT TABLE_SCHEMA, TABLE_NAME, CASE
                WHEN UPPER(TABLE_SCHEMA) IN ('INFORMATION_SCHEMA', 'PG_CATALOG') THEN 'SYSTEM'
                WHEN TABLE_CLASS = 'org.h2.mvstore.db.MVTable' AND RIGHT(TABLE_NAME, 2) <> '$1' THEN 'STORED' ELSE 'DERIVED' END
            FROM INFORMATION_SCHEMA.TABLES
            UNION ALL SELECT SYNONYM_SCHEMA, SYNONYM_NAME, 'DERIVED' FROM INFORMATION_SCHEMA.SYNONYMS""";

    private static final String COLUMNS = """
            SELECT COLUMN_NAME, DATA_TYPE, IS_VISIBLE, GENERATION_EXPRESSION
            FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION""";

    private static final String INDEXED = """
            SELECT c.COLUMN_NAME, i.INDEX_TYPE_NAME = 'PRIMARY KEY'
            FROM (SELECT * FROM INFORMATION_SCHEMA.INDEXES WHERE TABLE_SCHEMA = ?1 AND TABLE_NAME = ?2) i
            JOIN (SELECT * FROM INFORMATION_SCHEMA.INDEX_COLUMNS WHERE TABLE_SCHEMA = ?1 AND TABLE_NAME = ?2) c
                ON c.INDEX_NAME = i.INDEX_NAME""";

    private static final String VIEWS =
            "SELECT TABLE_SCHEMA, TABLE_NAME, VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS WHERE STATUS = 'VALID'";

    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:\\\\|(\\p{XDigit}{4}|\\+0\\p{XDigit}{5}))");

    private final Session session;
    private final Syntax syntax;
    private final boolean ignoresCase;

    H2Relations(Session session, Syntax syntax, boolean ignoresCase) {
        this.session = session;
        this.syntax = syntax;
        this.ignoresCase = ignoresCase;
    }

    /** The path is a list of names in quotes, and the current schema comes before it. */
    @Override
    public List<String> searchPath() throws SQLException {
        return session.query(
                        "SELECT CURRENT_SCHEMA, CURRENT_PATH",
                        row -> Stream.concat(
                                        Stream.of(row.getString(1)),
                                        Lexer.tokens(Objects.toString(row.getString(2), ""), syntax).stream()
                                                .filter(Token::isName)
                                                .map(Token::value))
                                .distinct()
                                .toList())
                .get(0);
    }

    /** A name of three parts begins with the catalog, of which there is one. */
    @Override
    public List<String> schemasMeant(List<String> qualifiers) {
        return List.of(qualifiers.get(qualifiers.size() - 1));
    }

    @Override
    public boolean generatesWithAnyFunction() {
        return true;
    }

    @Override
    public boolean ignoresCase() {
        return ignoresCase;
    }

    @Override
    public List<Relation> named(Collection<String> names) throws SQLException {
        Set<String> wanted = names.stream().map(H2Relations::caseless).collect(Collectors.toSet());
        return all().stream()
                .filter(relation -> wanted.contains(caseless(relation.name().name())))
                .toList();
    }

    private List<Relation> all() throws SQLException {
        return session.query(RELATIONS, row -> new Relation(name(row), Relation.Kind.valueOf(row.getString(3)), 0));
    }

    @Override
    public Map<TableName, List<Field>> fields(Collection<TableName> tables) throws SQLException {
        Set<TableName> stored = all().stream()
                .filter(relation -> relation.kind() == Relation.Kind.STORED)
                .map(Relation::name)
                .collect(Collectors.toSet());
        Map<TableName, List<Field>> fields = new HashMap<>();
        for (TableName table : tables) {
            Map<String, Boolean> indexed = new HashMap<>();
            session.query(
                    INDEXED,
                    row -> indexed.merge(row.getString(1), row.getBoolean(2), Boolean::logicalOr),
                    table.schema(),
                    table.name());
            List<Field> columns = session.query(
                    COLUMNS, row -> field(row, stored.contains(table), indexed), table.schema(), table.name());
            if (!columns.isEmpty()) {
                fields.put(table, columns);
            }
        }
        return fields;
    }

    /** H2 stores a generated column. The indexed columns are given with whether each is in the primary key. */
    private static Field field(ResultSet row, boolean stored, Map<String, Boolean> indexed) throws SQLException {
        String name = row.getString(1);
        String type = Words.lower(row.getString(2));
        return new Field(
                name,
                type,
                family(type),
                indexed.getOrDefault(name, false),
                row.getBoolean(3),
                withPlainNames(row.getString(4)),
                stored,
                indexed.containsKey(name),
                false);
    }

    /**
     * H2 writes a name with a letter beyond ASCII in escapes, as {@code U&"stra\00dfe"}, and any other as it is. This
     * gives both readings.
     */
    private static @Nullable String withPlainNames(@Nullable String expression) {
        return expression == null
                ? null
                : expression + " "
                        + ESCAPE.matcher(expression)
                                .replaceAll(escape -> Matcher.quoteReplacement(
                                        escape.group(1) == null
                                                ? "\\"
                                                : Character.toString(Integer.parseInt(escape.group(1), 16))));
    }

    private static Comparability family(String type) {
        return switch (type) {
            case "tinyint", "smallint", "integer", "bigint", "numeric" -> Comparability.NUMBER;
            case "character", "character varying" -> Comparability.TEXT;
            case "date", "timestamp", "timestamp with time zone" -> Comparability.TIME;
            case "boolean", "uuid" -> Comparability.SCALAR;
            default -> Comparability.UNKNOWN;
        };
    }

    /** H2 stores a view with its schema before each name that it took for a table, so none can pass for a CTE. */
    @Override
    public Map<TableName, Origin> origins(Collection<TableName> derived) throws SQLException {
        Map<TableName, Origin> origins = new HashMap<>();
        Grouping.of(session.query(VIEWS, row -> Map.entry(name(row), Objects.toString(row.getString(3), ""))))
                .forEach((view, definitions) -> {
                    if (derived.contains(view) && !definitions.get(0).isEmpty()) {
                        origins.put(view, Origin.ofQuery(definitions.get(0)));
                    }
                });
        return origins;
    }

    private static TableName name(ResultSet row) throws SQLException {
        return new TableName(row.getString(1), row.getString(2));
    }

    private static String caseless(String name) {
        return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }
}
