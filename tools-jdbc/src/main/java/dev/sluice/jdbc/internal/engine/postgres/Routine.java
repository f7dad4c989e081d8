package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.guard.Lookup;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What PostgreSQL's catalog says of one function that a name or an operator may mean.
 *
 * @param calledBy the name or operator that was asked about
 * @param onPath whether this session finds it without its schema
 * @param volatility the worst among the function and, for an aggregate, those that it runs. An extension's that
 *     returns {@code void} is there for its effects, and counts as volatile
 * @param compiled whether it is written in C
 * @param takesRow whether a table's row fits its first argument
 * @param namesObjects whether it takes or returns an object's name, or an identifier that it may look up
 * @param extension the name of the one that it belongs to, or an empty text
 * @param firstText the place of its first argument that could hold SQL or a table's name, counted from 1; or 0
 */
record Routine(
        String calledBy,
        String schema,
        String name,
        boolean onPath,
        Origin origin,
        Volatility volatility,
        boolean compiled,
        int fewestArguments,
        int mostArguments,
        boolean takesRow,
        boolean namesObjects,
        String extension,
        int firstText) {

    static final int FIRST_USER_OID = 16_384;

    enum Origin {
        BUILT_IN,
        EXTENSION,
        USER
    }

    enum Volatility {
        IMMUTABLE,
        STABLE,
        VOLATILE
    }

    // A function with an argument of type internal cannot be called from SQL. One that is also compiled only keeps an
    // aggregate's state, and is often left with no declared volatility.
    private static final String QUERY = """
            SELECT called.name, n.nspname, p.proname, n.nspname = ANY (pg_catalog.current_schemas(true)),
                   CASE WHEN p.oid < 16384 THEN 'BUILT_IN'
                        WHEN owner.extname IS NOT NULL THEN 'EXTENSION' ELSE 'USER' END,
                   CASE greatest(p.provolatile::text, CASE WHEN owner.extname IS NOT NULL AND p.prorettype = 'void'::regtype THEN 'v' END, (
                            SELECT pg_catalog.max(s.provolatile::text)
                            FROM pg_catalog.pg_aggregate a JOIN pg_catalog.pg_proc s ON s.oid = ANY (ARRAY[
                                a.aggtransfn, a.aggfinalfn, a.aggcombinefn, a.aggserialfn, a.aggdeserialfn,
                                a.aggmtransfn, a.aggminvtransfn, a.aggmfinalfn]::oid[])
                            WHERE p.oid >= 16384 AND a.aggfnoid = p.oid
                              AND NOT (s.prolang IN (12, 13) AND 'internal'::regtype::oid = ANY (s.proargtypes::oid[]))))
                        WHEN 'i' THEN 'IMMUTABLE' WHEN 's' THEN 'STABLE' ELSE 'VOLATILE' END,
                   p.prolang IN (12, 13),
                   CASE WHEN p.prokind = 'a' THEN 0 ELSE p.pronargs - p.pronargdefaults END,
                   CASE WHEN p.provariadic = 0 THEN p.pronargs ELSE 2147483647 END,
                   (SELECT t.typcategory IN ('C', 'P') FROM pg_catalog.pg_type t
                    WHERE t.oid = CASE WHEN p.pronargs = 1 AND p.provariadic <> 0
                                       THEN p.provariadic ELSE p.proargtypes[0] END),
                   (p.proargtypes::oid[] || p.prorettype) && (
                       '{regclass,regtype,regproc,regprocedure,regoper,regoperator,regrole,regnamespace,aclitem}'
                       || CASE p.provolatile WHEN 'i' THEN '{}' ELSE '{oid,cstring}' END::regtype[])::oid[],
                   coalesce(owner.extname, ''),
                   CASE WHEN p.oid < 16384 THEN 0 ELSE coalesce((
                       SELECT pg_catalog.min(a.place) FROM pg_catalog.unnest(p.proargtypes::oid[]) WITH ORDINALITY a (type, place)
                       WHERE a.type = ANY ('{text,varchar,bpchar,name,text[],varchar[],name[],json,jsonb}'::regtype[]::oid[])), 0) END
            FROM (%s) called (name, function)
            JOIN pg_catalog.pg_proc p ON p.oid = called.function
            JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace
            LEFT JOIN LATERAL (SELECT e.extname FROM pg_catalog.pg_depend d JOIN pg_catalog.pg_extension e ON e.oid = d.refobjid
                               WHERE d.classid = p.tableoid AND d.objid = p.oid AND d.deptype = 'e' LIMIT 1) owner ON true
            WHERE p.prokind <> 'p' AND 'internal'::regtype::oid <> ALL (p.proargtypes::oid[])
            """;
    private static final String BY_NAME = "SELECT proname, oid FROM pg_catalog.pg_proc WHERE proname = ANY (?::name[])";
    private static final String BY_OPERATOR =
            "SELECT oprname, oprcode::oid FROM pg_catalog.pg_operator WHERE oprname = ANY (?::name[]) AND oid >= 16384";

    /** Returns the functions of each of these names, in every schema. */
    static Map<String, List<Routine>> named(Collection<String> names, Lookup lookup) throws SQLException {
        return find(BY_NAME, names, lookup);
    }

    /** Returns the functions behind the operators of these spellings that are not built in. */
    static Map<String, List<Routine>> behind(Collection<String> operators, Lookup lookup) throws SQLException {
        return find(BY_OPERATOR, operators, lookup);
    }

    private static Map<String, List<Routine>> find(String source, Collection<String> names, Lookup lookup)
            throws SQLException {
        Map<String, List<Routine>> routines = new HashMap<>();
        names.forEach(name -> routines.put(name, new ArrayList<>()));
        if (!names.isEmpty()) {
            for (List<String> row : lookup.rows(QUERY.replace("%s", source), (Object) names.toArray(new String[0]))) {
                routines.computeIfAbsent(row.get(0), name -> new ArrayList<>()).add(of(row));
            }
        }
        return routines;
    }

    private static Routine of(List<String> row) {
        return new Routine(
                row.get(0),
                row.get(1),
                row.get(2),
                isTrue(row.get(3)),
                Origin.valueOf(row.get(4)),
                Volatility.valueOf(row.get(5)),
                isTrue(row.get(6)),
                Integer.parseInt(row.get(7)),
                Integer.parseInt(row.get(8)),
                isTrue(row.get(9)),
                isTrue(row.get(10)),
                row.get(11),
                Integer.parseInt(row.get(12)));
    }

    static boolean isTrue(String value) {
        return value.startsWith("t");
    }

    boolean takes(int arguments) {
        return fewestArguments <= arguments && arguments <= mostArguments;
    }
}
