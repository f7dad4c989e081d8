package dev.sluice.jdbc.internal.engine.postgres;

import static java.util.stream.Collectors.joining;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Finds what a login may do beyond reading. */
final class PostgresLogin {
    private static final String POWERS = """
            SELECT pg_catalog.quote_ident(pg_catalog.current_database()), pg_catalog.concat_ws(', ',
                CASE WHEN r.rolsuper THEN 'is a superuser' END,
                CASE WHEN NOT r.rolsuper AND (r.rolcreaterole OR r.rolcreatedb) THEN 'may create roles or databases' END,
                CASE WHEN NOT r.rolsuper AND (r.rolreplication OR r.rolbypassrls) THEN 'may bypass row security' END,
                CASE WHEN NOT r.rolsuper AND EXISTS (
                    SELECT FROM pg_catalog.pg_roles g WHERE pg_catalog.pg_has_role(g.oid, 'MEMBER') AND g.rolname
                        IN ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program'))
                    THEN 'may reach the server''s files' END,
                CASE WHEN NOT r.rolsuper AND EXISTS (
                    SELECT FROM pg_catalog.pg_class c WHERE c.relkind IN ('r', 'p') AND c.oid >= 16384
                        AND pg_catalog.has_table_privilege(c.oid, 'INSERT, UPDATE, DELETE, TRUNCATE'))
                    THEN 'may write to tables' END)
            FROM pg_catalog.pg_roles r WHERE r.rolname = session_user""";

    private PostgresLogin() {}

    static Optional<String> excessPrivileges(Session session) throws SQLException {
        List<String> found = session.query(POWERS, row -> List.of(row.getString(1), row.getString(2)))
                .get(0);
        if (found.get(1).isEmpty()) {
            return Optional.empty();
        }
        String schemas = new PostgresCatalog(session)
                .schemas().stream().map(new Postgres()::quote).collect(joining(", "));
        return Optional.of(String.join(
                "\n",
                "The login " + found.get(1) + ". This one could only read:",
                "CREATE ROLE sluice_reader LOGIN PASSWORD '...';",
                "GRANT CONNECT ON DATABASE " + Texts.printable(found.get(0)) + " TO sluice_reader;",
                "GRANT USAGE ON SCHEMA " + Texts.printable(schemas) + " TO sluice_reader;",
                "GRANT SELECT ON ALL TABLES IN SCHEMA " + Texts.printable(schemas) + " TO sluice_reader;"));
    }
}
