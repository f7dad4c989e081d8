package dev.sluice.jdbc.internal.engine.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Grouping;
import dev.sluice.jdbc.internal.relation.Origin;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads SQLite's schema table for policy. Names are passed as one JSON array, so there may be any number. */
final class SqliteRelations implements Relations {
    private static final String SCHEMA = "main";
    private static final int SQL_LOGIC_ERROR = 1;
    private static final int VIRTUAL_COLUMN = 2;

    /** Views and virtual tables have no root page. SQLite ignores the case only of ASCII, so others all come back. */
    private static final String ENTRIES = """
            SELECT name, type = 'view', rootpage = 0, sql FROM main.sqlite_master
            WHERE type IN ('table', 'view') AND (name COLLATE NOCASE IN (SELECT value FROM json_each(?))
                  OR (type = 'table' AND rootpage = 0) OR name GLOB '*[^ -~]*')
            """;

    /** The tables that name two collations, so that a key or an index may go by another than its column. */
    private static final String COLLATED = """
            SELECT tbl_name FROM main.sqlite_master GROUP BY 1
            HAVING max(sql LIKE '%collate%binary%') + max(sql LIKE '%collate%nocase%') + max(sql LIKE '%collate%rtrim%') > 1""";

    /** No pragma tells what an index's expression reads, so any name that its statement holds counts. */
    private static final String COLUMNS = """
            SELECT t.value, c.name, c.type, c.pk, c.hidden, c.pk > 0 OR EXISTS (
              SELECT 1 FROM pragma_index_list(t.value, 'main') i, pragma_index_info(i.name, 'main') k
              WHERE k.cid = c.cid OR (k.cid = -2 AND (c.name GLOB '*[^ -~]*' OR c.name GLOB '*["`'']*'
                OR instr(lower((SELECT sql FROM main.sqlite_master WHERE name = i.name)), lower(c.name)))))
            FROM json_each(?) t, pragma_table_xinfo(t.value, 'main') c WHERE c.hidden <> 1 ORDER BY c.cid
            """;

    private static final Pattern BUILT_IN = Pattern.compile("(?is)(sqlite_|pragma_).*|dbstat|bytecode|tables_used");
    private static final Pattern SHADOW =
            Pattern.compile("(?is)(.+)_(config|content|data|docsize|idx|node|parent|rowid|segdir|segments|stat)");

    private record Entry(String name, boolean view, boolean derived, SqliteDefinition definition) {}

    private final Session session;
    private final Map<String, Entry> entries = new HashMap<>();

    SqliteRelations(Session session) {
        this.session = session;
    }

    @Override
    public List<String> searchPath() {
        return List.of(SCHEMA);
    }

    @Override
    public boolean ignoresCase() {
        return true;
    }

    @Override
    public List<Relation> named(Collection<String> names) throws SQLException {
        List<Entry> found = session.query(
                ENTRIES,
                row -> new Entry(
                        row.getString(1), row.getBoolean(2), row.getBoolean(3), new SqliteDefinition(row.getString(4))),
                json(names));
        found.forEach(entry -> entries.put(Words.lower(entry.name()), entry));
        return Stream.concat(
                        found.stream().map(Entry::name),
                        names.stream()
                                .map(Words::lower)
                                .filter(name -> BUILT_IN.matcher(name).matches() && !entries.containsKey(name)))
                .distinct()
                .map(name -> new Relation(new TableName(SCHEMA, name), kind(name), 0))
                .toList();
    }

    private Relation.Kind kind(String name) {
        Entry entry = entries.get(Words.lower(name));
        if (entry == null || name.startsWith("sqlite_")) {
            return Relation.Kind.SYSTEM;
        }
        return entry.derived() || ownerOf(name).isPresent() ? Relation.Kind.DERIVED : Relation.Kind.STORED;
    }

    /** Returns the virtual table whose storage this is. */
    private Optional<Entry> ownerOf(String name) {
        Matcher shadow = SHADOW.matcher(name);
        return shadow.matches()
                ? Optional.ofNullable(entries.get(Words.lower(shadow.group(1))))
                        .filter(owner -> owner.derived() && !owner.view())
                : Optional.empty();
    }

    @Override
    public Map<TableName, List<Field>> fields(Collection<TableName> tables) throws SQLException {
        Map<String, Entry> wanted = new HashMap<>();
        tables.forEach(table -> Optional.ofNullable(entries.get(Words.lower(table.name())))
                .ifPresent(entry -> wanted.put(table.name(), entry)));
        Map<TableName, List<Field>> fields = new HashMap<>();
        try {
            Grouping.of(session.query(
                            COLUMNS,
                            row -> Map.entry(
                                    new TableName(SCHEMA, row.getString(1)),
                                    field(row, requireNonNull(wanted.get(row.getString(1))))),
                            json(wanted.keySet())))
                    .forEach((table, columns) ->
                            fields.put(table, withRowid(columns, requireNonNull(wanted.get(table.name())))));
        } catch (SQLException e) {
            // A view may outlive its tables, and the message would name them. Halving finds it among many.
            if (e.getErrorCode() != SQL_LOGIC_ERROR) {
                throw e;
            }
            List<TableName> all = List.copyOf(tables);
            if (all.size() > 1) {
                fields.putAll(fields(all.subList(0, all.size() / 2)));
                fields.putAll(fields(all.subList(all.size() / 2, all.size())));
            }
        }
        return fields;
    }

    private static String json(Collection<String> names) {
        return new String(Json.bytes(List.copyOf(names)), UTF_8);
    }

    /** A virtual table's row id may be any of its columns under another name, as an rtree's is. */
    private static List<Field> withRowid(List<Field> columns, Entry entry) {
        if (entry.view()
                || !entry.definition().hasRowid()
                || columns.stream().anyMatch(field -> field.name().equalsIgnoreCase("rowid"))) {
            return columns;
        }
        List<Field> key = columns.stream().filter(Field::key).toList();
        String source = key.size() == 1 && key.get(0).type().equals("integer")
                ? key.get(0).name()
                : null;
        if (entry.derived()) {
            source = columns.stream().map(Field::name).collect(joining(", ", "(", ")"));
        }
        Field rowid =
                new Field("rowid", "integer", Comparability.NUMBER, true, false, source, !entry.derived(), true, false);
        return Stream.concat(columns.stream(), Stream.of(rowid)).toList();
    }

    /** No pragma tells a column's collation, so where a table names any, each text column has a type of its own. */
    private static Field field(ResultSet row, Entry entry) throws SQLException {
        String name = row.getString(2);
        String type = Words.lower(row.getString(3));
        Comparability family = type.contains("int") ? Comparability.NUMBER : Comparability.SCALAR;
        boolean alike = family == Comparability.NUMBER
                || (!entry.derived() && !entry.definition().mayCollate());
        return new Field(
                name,
                alike ? type : entry.name() + "." + name,
                family,
                row.getInt(4) > 0 && !entry.definition().keyHasOwnCollation(),
                true,
                row.getInt(5) == 0 ? null : entry.definition().column(name),
                !entry.derived() && row.getInt(5) != VIRTUAL_COLUMN,
                row.getBoolean(6),
                false);
    }

    @Override
    public Set<TableName> withCollatedKeys() throws SQLException {
        return Set.copyOf(session.query(COLLATED, row -> new TableName("main", row.getString(1))));
    }

    @Override
    public Map<TableName, Origin> origins(Collection<TableName> derived) throws SQLException {
        Map<TableName, Origin> origins = new HashMap<>();
        for (TableName name : derived) {
            Entry entry = entries.get(Words.lower(name.name()));
            if (entry != null) {
                origin(entry).ifPresent(origin -> origins.put(name, origin));
            }
        }
        return origins;
    }

    private Optional<Origin> origin(Entry entry) {
        if (entry.view()) {
            return entry.definition().query().map(Origin::ofQuery);
        }
        Optional<List<String>> read = entry.derived()
                ? entry.definition().tablesOfModule()
                : ownerOf(entry.name()).map(owner -> List.of(owner.name()));
        return read.map(names -> Origin.ofTables(
                names.stream().map(name -> new TableName(SCHEMA, name)).toList()));
    }
}
