package dev.sluice.jdbc.internal.engine.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.engine.mysql.ViewColumns.Source;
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
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the information schema of MySQL or MariaDB for policy. */
final class MySqlRelations implements Relations {
    /** Ends the type of a TEXT column or a longer one, whose values are beyond the limit on a row's size. */
    static final String TEXT = " text";

    /** The engines named here store nothing themselves, and do not say whose rows they show. */
    private static final String RELATIONS = """
            SELECT table_schema, table_name,
                   CASE WHEN table_type = 'SEQUENCE'
                             OR table_schema IN ('information_schema', 'mysql', 'performance_schema', 'sys')
                        THEN 'SYSTEM'
                        WHEN table_type = 'VIEW' OR UPPER(engine) IN ('MRG_MYISAM', 'FEDERATED', 'SPIDER', 'CONNECT', 'OQGRAPH', 'SPHINX')
                        THEN 'DERIVED'
                        ELSE 'STORED' END,
                   UPPER(engine) = 'INNODB'
            FROM information_schema.tables WHERE
            """;

    /** A decimal has its precision and scale, since a join on two that differ can overflow, and warn. */
    private static final String FIELDS = """
            SELECT table_schema, table_name, column_name, IF(data_type = 'decimal', column_type, data_type), collation_name, column_key, extra,
                   generation_expression
            FROM information_schema.columns WHERE table_schema = ? AND table_name IN %s ORDER BY ordinal_position
            """;

    private static final String VIEWS = """
            SELECT table_schema, table_name, view_definition
            FROM information_schema.views WHERE table_schema = ? AND table_name IN %s AND view_definition <> ''
            """;

    private static final String ORDERINGS = """
            SELECT table_schema, table_name, FALSE, %2$s, index_type = 'FULLTEXT', index_type = 'BTREE' AND sub_part IS NULL
            FROM information_schema.statistics
            WHERE table_schema = ? AND table_name IN %1$s
            UNION
            SELECT table_schema, table_name, TRUE, CONCAT_WS(' ', partition_expression, subpartition_expression), FALSE, FALSE
            FROM information_schema.partitions WHERE table_schema = ? AND table_name IN %1$s AND partition_method IS NOT NULL
            """;

    private static final int LONGEST_NAME = 64;

    /** Views that were renamed may read each other. */
    private static final int DEEPEST_VIEW = 8;

    private final Session session;
    private final Set<TableName> stored = new HashSet<>();
    private final Set<TableName> inInnoDb = new HashSet<>();
    private @Nullable Server server;

    /** What an index or a partitioning goes by: a column's name, an expression, or nothing for the primary key. */
    private record Ordering(boolean partitions, String text, boolean searches, boolean whole) {
        boolean uses(String column, boolean key) {
            String name = Words.lower(column);
            return text.isEmpty()
                    ? key
                    : Stream.of(text, StoredExpressions.decode(text))
                            .map(Words::lower)
                            .anyMatch(by -> by.equals(name)
                                    || by.contains("`" + name.replace("`", "``") + "`")
                                    || (partitions && by.contains(name)));
        }
    }

    private record Server(List<String> searchPath, boolean ignoresCase) {}

    MySqlRelations(Session session) {
        this.session = session;
    }

    @Override
    public List<String> searchPath() throws SQLException {
        return server().searchPath();
    }

    @Override
    public boolean ignoresCase() throws SQLException {
        return server().ignoresCase();
    }

    private Server server() throws SQLException {
        if (server == null) {
            server = session.query(
                            "SELECT DATABASE(), @@lower_case_table_names",
                            row -> new Server(
                                    Stream.ofNullable(row.getString(1)).toList(), row.getInt(2) != 0))
                    .get(0);
        }
        return server;
    }

    @Override
    public List<Relation> named(Collection<String> names) throws SQLException {
        return ignoresCase() ? namedIgnoringCase(names) : relations("table_name", names.stream());
    }

    @Override
    public List<Relation> namedIgnoringCase(Collection<String> names) throws SQLException {
        return relations("LOWER(table_name)", names.stream().map(name -> name.toLowerCase(Locale.ROOT)));
    }

    /** No table's name holds a character beyond the basic plane, and comparing with one is an error. */
    private List<Relation> relations(String column, Stream<String> names) throws SQLException {
        Object[] possible = names.filter(name ->
                        name.length() <= LONGEST_NAME && name.codePoints().allMatch(Character::isBmpCodePoint))
                .toArray();
        if (possible.length == 0) {
            return List.of();
        }
        return session.query(RELATIONS + column + " IN " + placeholders(possible.length), this::relation, possible);
    }

    private Relation relation(ResultSet row) throws SQLException {
        Relation relation = new Relation(name(row), Relation.Kind.valueOf(row.getString(3)), 0);
        if (relation.kind() == Relation.Kind.STORED) {
            stored.add(relation.name());
        }
        if (row.getBoolean(4)) {
            inInnoDb.add(relation.name());
        }
        return relation;
    }

    @Override
    public Map<TableName, List<Field>> fields(Collection<TableName> tables) throws SQLException {
        return fields(tables, DEEPEST_VIEW);
    }

    /** A view's column is in an index only if it is taken straight from one that is. */
    private Map<TableName, List<Field>> fields(Collection<TableName> tables, int depth) throws SQLException {
        Map<TableName, List<Field>> fields = declaredFields(tables);
        List<TableName> views = tables.stream()
                .filter(table -> depth > 0 && !stored.contains(table))
                .toList();
        Map<TableName, List<Optional<Source>>> sources = new HashMap<>();
        byTable(VIEWS, views, row -> ViewColumns.of(row.getString(3)))
                .forEach((view, found) -> sources.put(view, found.get(0)));
        Set<TableName> beneath = sources.values().stream()
                .flatMap(List::stream)
                .flatMap(source -> source.map(Source::table).stream())
                .collect(Collectors.toSet());
        if (beneath.isEmpty()) {
            return fields;
        }
        named(beneath.stream().map(TableName::name).toList()); // Notes how each is stored.
        Set<Source> indexed = new HashSet<>();
        fields(beneath, depth - 1)
                .forEach((table, own) -> own.stream()
                        .filter(Field::wholeInIndex)
                        .forEach(field -> indexed.add(new Source(table, field.name()))));
        sources.forEach(
                (view, taken) -> fields.computeIfPresent(view, (name, own) -> withIndexes(own, taken, indexed)));
        return fields;
    }

    private static List<Field> withIndexes(List<Field> columns, List<Optional<Source>> sources, Set<Source> indexed) {
        if (columns.size() != sources.size()) {
            return columns;
        }
        return IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i)
                        .withWholeInIndex(
                                sources.get(i).filter(indexed::contains).isPresent()))
                .toList();
    }

    private Map<TableName, List<Field>> declaredFields(Collection<TableName> tables) throws SQLException {
        boolean hasExpressions = !MySql.isMariaDb(session.connection())
                && session.connection().getMetaData().getDatabaseMajorVersion() >= 8;
        Map<TableName, List<Ordering>> orderings = byTable(
                ORDERINGS.formatted("%1$s", hasExpressions ? "COALESCE(column_name, expression)" : "column_name"),
                tables,
                row -> new Ordering(
                        row.getBoolean(3),
                        requireNonNullElse(row.getString(4), ""),
                        row.getBoolean(5),
                        row.getBoolean(6)));
        Map<TableName, List<Field>> fields =
                new HashMap<>(byTable(FIELDS, tables, row -> field(row, orderings.getOrDefault(name(row), List.of()))));
        for (TableName inPart : MySqlGrants.heldInPart(session)) {
            fields.replaceAll((table, known) -> table.toString().equalsIgnoreCase(inPart.toString())
                    ? Stream.concat(known.stream(), Stream.of(Field.UNDISCLOSED))
                            .toList()
                    : known);
        }
        return fields;
    }

    private Field field(ResultSet row, List<Ordering> orderings) throws SQLException {
        String type = row.getString(4);
        String collation = row.getString(5);
        String expression = row.getString(8);
        String name = row.getString(3);
        boolean key = "PRI".equals(row.getString(6));
        String extra = String.valueOf(row.getString(7));
        // Outside InnoDB, a search passes over a word that half of all rows hold, the hidden ones among them.
        boolean countsRows =
                !inInnoDb.contains(name(row)) && orderings.stream().anyMatch(by -> by.searches() && by.uses(name, key));
        return new Field(
                name,
                collation == null ? type : collation + (type.matches("(medium|long)?text") ? TEXT : ""),
                countsRows ? Comparability.UNKNOWN : family(type),
                key,
                !extra.contains("INVISIBLE"),
                expression == null || expression.isEmpty() ? null : bothReadings(expression),
                stored.contains(name(row)) && !extra.contains("VIRTUAL"),
                orderings.stream().anyMatch(by -> !by.partitions() && by.uses(name, key)),
                orderings.stream().anyMatch(by -> by.partitions() && by.uses(name, key)),
                Field.Inferred.NOTHING,
                null,
                // Elsewhere a table of one row is a constant to the planner, which tries conditions on it.
                inInnoDb.contains(name(row))
                        && orderings.stream()
                                .anyMatch(by -> by.whole() && by.text().equalsIgnoreCase(name)));
    }

    /** MariaDB gives an expression as it was written, and MySQL does not. */
    private static String bothReadings(String expression) {
        return "(" + expression + ") (" + StoredExpressions.decode(expression) + ")";
    }

    private static Comparability family(String type) {
        return switch (type.split("\\(", 2)[0]) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "float", "double" ->
                Comparability.NUMBER;
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext", "enum", "set" -> Comparability.TEXT;
            case "date", "datetime", "timestamp", "time" -> Comparability.TIME;
            case "year", "bit", "binary", "varbinary", "uuid" -> Comparability.SCALAR;
            default -> Comparability.UNKNOWN;
        };
    }

    @Override
    public Map<TableName, Origin> origins(Collection<TableName> derived) throws SQLException {
        Map<TableName, Origin> origins = new HashMap<>();
        byTable(VIEWS, derived, row -> Origin.ofQuery(row.getString(3)))
                .forEach((view, found) -> origins.put(view, found.get(0)));
        return origins;
    }

    /** MariaDB opens every database's tables unless a query fixes the one that it means. */
    private <T> Map<TableName, List<T>> byTable(
            String sql, Collection<TableName> tables, SqlFunction<ResultSet, T> mapper) throws SQLException {
        List<Map.Entry<TableName, T>> rows = new ArrayList<>();
        for (Map.Entry<String, List<TableName>> schema : tables.stream()
                .collect(Collectors.groupingBy(TableName::schema))
                .entrySet()) {
            List<String> picked = Stream.concat(
                            Stream.of(schema.getKey()),
                            schema.getValue().stream().map(TableName::name))
                    .toList();
            int selects = sql.split("UNION", -1).length;
            rows.addAll(session.query(
                    sql.formatted(placeholders(schema.getValue().size())),
                    row -> Map.entry(name(row), mapper.apply(row)),
                    Collections.nCopies(selects, picked).stream()
                            .flatMap(List::stream)
                            .toArray()));
        }
        return Grouping.of(rows);
    }

    private static String placeholders(int count) {
        return "(?" + ", ?".repeat(count - 1) + ")";
    }

    private static TableName name(ResultSet row) throws SQLException {
        return new TableName(row.getString(1), row.getString(2));
    }
}
