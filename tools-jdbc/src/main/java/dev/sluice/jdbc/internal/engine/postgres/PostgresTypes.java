package dev.sluice.jdbc.internal.engine.postgres;

import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.guard.NameList;
import dev.sluice.jdbc.internal.guard.Refusals;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Closes the types through which a restricted account could learn what is hidden: those that look names up in the
 * catalog; {@code xid}, whose age counts everyone's writes; every table's row type and every type that a table is made
 * {@code OF}, which list its columns; and whatever holds one of these at any depth. Such a type answers as a missing one
 * does.
 */
final class PostgresTypes {
    private static final NameList CATALOG_TYPES = new NameList("""
            regclass regtype regproc regprocedure regoper regoperator regrole regnamespace regcollation aclitem
            topogeometry
            """);

    /**
     * A condition on a type {@code t}, which follows domains, arrays, ranges and composites to what they are made of. A
     * domain's check that calls a function of the database's own could read anything too, and so could a composite's cast, as
     * that of {@code topogeometry} does for whatever ids a caller puts into it.
     */
    static final String TELLS_OF_CATALOG = """
            EXISTS (
              WITH RECURSIVE part (oid) AS (
                SELECT t.oid
                UNION
                SELECT pg_catalog.unnest(ARRAY[p.typbasetype, p.typelem]
                    || ARRAY(SELECT atttypid FROM pg_catalog.pg_attribute WHERE attrelid = p.typrelid AND attnum > 0)
                    || ARRAY(SELECT rngsubtype FROM pg_catalog.pg_range WHERE rngtypid = p.oid)
                    || ARRAY(SELECT refobjid FROM pg_catalog.pg_depend WHERE p.typtype = 'm' AND classid = p.tableoid
                             AND objid = p.oid AND refclassid = p.tableoid))
                FROM part, LATERAL (SELECT tableoid, * FROM pg_catalog.pg_type WHERE oid = part.oid OFFSET 0) p)
              SELECT FROM part, LATERAL (SELECT * FROM pg_catalog.pg_type WHERE oid = part.oid OFFSET 0) p
              WHERE (p.oid < 16384 AND p.typname ~ '^(reg(?!config|dictionary)|aclitem|xid$)')
                 OR (SELECT relkind <> 'c' OR EXISTS (SELECT FROM pg_catalog.pg_depend WHERE refclassid = 'pg_catalog.pg_type'::pg_catalog.regclass
                       AND refobjid = p.oid AND classid = r.tableoid AND objsubid = 0 AND deptype = 'n')
                     FROM pg_catalog.pg_class r WHERE oid = p.typrelid)
                 OR (p.typtype = 'c' AND EXISTS (SELECT FROM pg_catalog.pg_cast JOIN pg_catalog.pg_proc f ON f.oid = castfunc
                       WHERE castsource = p.oid AND f.provolatile <> 'i'))
                 OR (p.oid >= 16384 AND %s))""";

    /** A condition on a type {@code p}. */
    static final String CHECKS_BY_READING = """
            EXISTS (SELECT FROM pg_catalog.pg_constraint k
                    JOIN pg_catalog.pg_depend d ON d.classid = k.tableoid AND d.objid = k.oid
                    JOIN pg_catalog.pg_proc f ON f.tableoid = d.refclassid AND f.oid = d.refobjid
                    WHERE k.contypid = p.oid AND f.provolatile <> 'i')""";

    private static final String QUERY = """
            SELECT t.typname, n.nspname, pg_catalog.pg_type_is_visible(t.oid), t.typrelid <> 0, %s
            FROM pg_catalog.pg_type t JOIN pg_catalog.pg_namespace n ON n.oid = t.typnamespace
            WHERE t.typname = ANY (?::name[])
            """.formatted(TELLS_OF_CATALOG.formatted(CHECKS_BY_READING));

    private record Type(String schema, boolean visible, boolean composite, boolean closed) {}

    private final PostgresKeywords keywords;

    PostgresTypes(PostgresKeywords keywords) {
        this.keywords = keywords;
    }

    /** Checks a query's casts, and its uses that are no function and so may be casts in a function's clothes. */
    void check(Query query, List<Use> unresolved, Clearance clearance, Lookup lookup) throws SQLException {
        refuseCatalogTypes(query);
        if (!clearance.allows("pg_catalog", TypeOfCalls.NAME)) {
            TypeOfCalls.check(query);
        }
        Set<Use> uses = new LinkedHashSet<>(unresolved);
        query.types().forEach(type -> uses.add(Use.cast(type)));
        Map<String, List<Type>> types = find(uses, lookup);
        for (Use use : uses) {
            Optional<Type> type = types.getOrDefault(use.name(), List.of()).stream()
                    .filter(each -> use.schema().map(each.schema()::equals).orElse(each.visible()))
                    .findFirst();
            boolean keyword = use.schema().isEmpty()
                    && !use.quoted()
                    && (use.form() == Use.Form.CAST
                            ? keywords.hasInPlaceOfType(use.name(), lookup)
                            : keywords.has(use.name(), lookup));
            if (!isOpen(use, type, keyword)) {
                throw Refusals.unknown(use.form() == Use.Form.CALL ? "function" : "type", use.name(), List.of());
            }
        }
    }

    static boolean mayBeArrayType(String name) {
        return name.startsWith("_");
    }

    private static boolean isOpen(Use use, Optional<Type> type, boolean keyword) {
        if (use.form() == Use.Form.ON_VALUE && mayBeArrayType(use.name())) {
            // Any answer from here would tell whether a table of that name exists. Policy has it proved to be a field.
            return true;
        }
        // Only a cast proper can name a row type. The other forms reach arrays of it and domains over it.
        Optional<Type> reached = type.filter(each -> use.form() == Use.Form.CAST || !each.composite());
        return reached.map(each -> !each.closed()).orElse(keyword || use.form() == Use.Form.ON_VALUE);
    }

    private static Map<String, List<Type>> find(Set<Use> uses, Lookup lookup) throws SQLException {
        Map<String, List<Type>> types = new HashMap<>();
        Map<String, List<Type>> remembered = lookup.remembered(Type.class);
        uses.forEach(use ->
                Optional.ofNullable(remembered.get(use.name())).ifPresent(known -> types.put(use.name(), known)));
        List<String> unknown = uses.stream()
                .map(Use::name)
                .filter(name -> !types.containsKey(name))
                .distinct()
                .toList();
        if (!unknown.isEmpty()) {
            for (List<String> row : lookup.rows(QUERY, (Object) unknown.toArray(String[]::new))) {
                types.computeIfAbsent(row.get(0), name -> new ArrayList<>())
                        .add(new Type(
                                row.get(1),
                                Routine.isTrue(row.get(2)),
                                Routine.isTrue(row.get(3)),
                                Routine.isTrue(row.get(4))));
            }
            unknown.forEach(name -> remembered.put(name, types.getOrDefault(name, List.of())));
        }
        return types;
    }

    private static void refuseCatalogTypes(Query query) {
        for (Token token : query.tokens()) {
            String name = token.value();
            if (token.isName() && CATALOG_TYPES.contains(name.startsWith("_") ? name.substring(1) : name)) {
                throw Refusals.closedCatalog(name);
            }
        }
    }
}
