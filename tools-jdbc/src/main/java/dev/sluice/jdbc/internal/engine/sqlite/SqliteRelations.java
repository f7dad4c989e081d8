package dev.sluice.jdbc.internal.engine.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.relation.Family;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Origin;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Words;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads SQLite's schema table for policy. Names are passed as one JSON array, so there may be any number. */
final class SqliteRelations implements Relations {
    private static final String SCHEMA = "main";
    private static final int SQL_LOGIC_ERROR = 1;

    /** Views and virtual tables have no root page. SQLite ignores the case only of ASCII, so others all come back. */
    private static final String ENTRIES = """
            SELECT name, type = 'view', rootpage = 0, sql FROM main.sqlite_master
            WHERE type IN ('table', 'view') AND (name COLLATE NOCASE IN (SELECT value FROM json_each(?))
                  OR (type = 'table' AND rootpage = 0) OR name GLOB '*[^ -~]*')
            """;

    private static final String COLUMNS =
            "SELECT name, type, pk, hidden FROM pragma_table_xinfo(?, 'main') WHERE hidden <> 1 ORDER BY cid";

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
                new String(Json.bytes(List.copyOf(names)), UTF_8));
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
        Map<TableName, List<Field>> fields = new HashMap<>();
        for (TableName table : tables) {
            Entry entry = entries.get(Words.lower(table.name()));
            try {
                if (entry != null) {
                    fields.put(table, fields(entry));
                }
            } catch (SQLException e) {
                // A view may outlive its tables, and the message would name them.
                if (e.getErrorCode() != SQL_LOGIC_ERROR) {
                    throw e;
                }
            }
        }
        return fields;
    }

    private List<Field> fields(Entry entry) throws SQLException {
        List<Field> fields = new ArrayList<>(session.query(COLUMNS, row -> field(row, entry), entry.name()));
        List<Field> key = fields.stream().filter(Field::key).toList();
        if (!entry.view()
                && entry.definition().hasRowid()
                && fields.stream().noneMatch(field -> field.name().equalsIgnoreCase("rowid"))) {
            String alias = key.size() == 1 && key.get(0).type().equals("integer")
                    ? key.get(0).name()
                    : null;
            fields.add(new Field("rowid", "integer", Family.NUMBER, true, false, alias));
        }
        return fields;
    }

    /** No pragma tells a column's collation, so where a table names any, each text column has a type of its own. */
    private static Field field(ResultSet row, Entry entry) throws SQLException {
        String name = row.getString(1);
        String type = Words.lower(row.getString(2));
        Family family = type.contains("int") ? Family.NUMBER : Family.SCALAR;
        boolean alike = family == Family.NUMBER
                || (!entry.derived() && !entry.definition().mayCollate());
        return new Field(
                name,
                alike ? type : entry.name() + "." + name,
                family,
                row.getInt(3) > 0,
                true,
                row.getInt(4) == 0 ? null : entry.definition().column(name));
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
