package dev.sluice.jdbc.internal.engine.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.access.WriteOperation;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.dialect.WriteDialect;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.SQLDialect;

/** Writes on MySQL and MariaDB. */
final class MySqlWrites implements WriteDialect {
    private static final String TRANSACTIONS = """
            SELECT e.transactions FROM information_schema.tables t JOIN information_schema.engines e USING (engine)
            WHERE t.table_schema = ? AND t.table_name = ?""";
    private static final String TRIGGERS = """
            SELECT event_manipulation FROM information_schema.triggers
            WHERE event_object_schema = ? AND event_object_table = ?""";
    /** Takes in other databases, which a cascade reaches although no account does. */
    private static final String FOREIGN_KEYS = """
            SELECT constraint_schema, table_name, constraint_name,
                delete_rule NOT IN ('RESTRICT', 'NO ACTION'), update_rule NOT IN ('RESTRICT', 'NO ACTION')
            FROM information_schema.referential_constraints
            WHERE unique_constraint_schema = ? AND referenced_table_name = ?""";

    private static final String REFERENCED_COLUMNS = """
            SELECT referenced_column_name FROM information_schema.key_column_usage
            WHERE table_schema = ? AND table_name = ? AND constraint_name = ? AND referenced_column_name IS NOT NULL""";

    private static final String SELF_UPDATING = """
            SELECT column_name FROM information_schema.columns
            WHERE table_schema = ? AND table_name = ? AND LOWER(extra) LIKE '%on update%'""";

    private record Child(String schema, String table, String constraint, boolean onDelete, boolean onUpdate) {
        static Child of(ResultSet row) throws SQLException {
            return new Child(
                    row.getString(1), row.getString(2), row.getString(3), row.getBoolean(4), row.getBoolean(5));
        }
    }

    @Override
    public SQLDialect family() {
        return SQLDialect.MYSQL;
    }

    @Override
    public Optional<String> lock(Session session, String name) throws SQLException {
        long seconds = session.call().remaining().toSeconds() + 1;
        if (!session.query("SELECT GET_LOCK(?, ?)", row -> row.getInt(1) == 1, name, seconds)
                .get(0)) {
            throw new SQLException("Lock wait timeout exceeded", "HY000", MySqlErrors.LOCK_WAIT_TIMEOUT);
        }
        return Optional.of("DO RELEASE_LOCK(" + MySqlSyntax.INSTANCE.literal(name) + ")");
    }

    @Override
    public boolean hasTransactions(Session session, TableName table) throws SQLException {
        return Set.copyOf(session.query(
                        TRANSACTIONS, row -> "YES".equals(row.getString(1)), table.schema(), table.name()))
                .equals(Set.of(true));
    }

    @Override
    public List<Reaction> reactions(Session session, Table table) throws SQLException {
        TableName name = table.name();
        List<Reaction> reactions = new ArrayList<>();
        for (String events : session.query(TRIGGERS, row -> row.getString(1), name.schema(), name.name())) {
            Stream.of(WriteOperation.values())
                    .filter(operation -> events.contains(operation.name()))
                    .forEach(operation -> reactions.add(new Reaction(operation, null)));
        }
        for (Child child : session.query(FOREIGN_KEYS, Child::of, name.schema(), name.name())) {
            if (child.onDelete()) {
                reactions.add(new Reaction(WriteOperation.DELETE, null));
            }
            if (child.onUpdate()) {
                reactions.addAll(session.query(
                        REFERENCED_COLUMNS,
                        row -> new Reaction(WriteOperation.UPDATE, row.getString(1)),
                        child.schema(),
                        child.table(),
                        child.constraint()));
            }
        }
        return reactions;
    }

    /** The catalog leaves out, without a word, the triggers and the child tables that a login has no right to. */
    @Override
    public Optional<String> blindness(Session session, TableName table) throws SQLException {
        Set<String> revealing = MySql.isMariaDb(session.connection())
                ? Set.of("TRIGGER", "INSERT", "UPDATE", "DELETE")
                : Set.of("TRIGGER");
        return MySqlGrants.holdsAny(session, revealing, table.schema())
                ? Optional.empty()
                : Optional.of("the TRIGGER privilege on the whole database");
    }

    @Override
    public Set<String> selfUpdating(Session session, TableName table) throws SQLException {
        return Set.copyOf(session.query(SELF_UPDATING, row -> row.getString(1), table.schema(), table.name()));
    }

    /** MySQL's own driver, which a host may use, runs no INSERT that gives rows. */
    @Override
    public boolean hasReturning(Session session) throws SQLException {
        DatabaseMetaData server = session.connection().getMetaData();
        return MySql.isMariaDb(session.connection())
                && server.getDriverName().startsWith("MariaDB")
                && server.getDatabaseMajorVersion() * 100 + server.getDatabaseMinorVersion() >= 1005;
    }

    @Override
    public Optional<String> lastGenerated(TableColumn column) {
        return "auto_increment".equals(column.defaultValue())
                ? Optional.of("SELECT LAST_INSERT_ID()")
                : Optional.empty();
    }

    @Override
    public boolean isFlag(TableColumn column) {
        return column.type().startsWith("tinyint(1)") || column.type().equals("bit(1)");
    }

    @Override
    public Object parameter(TableColumn column, Object value) {
        if (value instanceof Double number && !Double.isFinite(number)) {
            throw new IllegalArgumentException("a finite number");
        }
        return value;
    }

    @Override
    public Violation violation(SQLException failure) {
        return switch (failure.getErrorCode()) {
            case 1062, 1586 -> Violation.UNIQUE;
            case 1216, 1217, 1451, 1452 -> Violation.REFERENCE;
            case 1048, 1364 -> Violation.NOT_NULL;
            case 3819, 4025 -> Violation.CHECK;
            case 1265, 1366 -> Violation.VALUE;
            default ->
                requireNonNullElse(failure.getSQLState(), "").startsWith("22") ? Violation.VALUE : Violation.OTHER;
        };
    }
}
