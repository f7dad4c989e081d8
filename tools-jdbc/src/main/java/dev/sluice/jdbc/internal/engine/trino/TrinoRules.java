package dev.sluice.jdbc.internal.engine.trino;

import static java.util.stream.Collectors.toSet;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.guard.NameList;
import dev.sluice.jdbc.internal.guard.Recall;
import dev.sluice.jdbc.internal.guard.Refusals;
import dev.sluice.jdbc.internal.guard.SqlRules;
import dev.sluice.jdbc.internal.sql.FunctionCall;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a read may name on Trino, where a connector's function can run any SQL at its source. */
final class TrinoRules implements SqlRules {
    private static final NameList COMPUTING_TABLES = new NameList("unnest json_table sequence exclude_columns");

    /** What connectors add to a table, as in {@code "orders$files"}, and to its rows, as in {@code "$path"}. */
    private static final Pattern HIDDEN = Pattern.compile("(?s).*\\$[a-z_]+");

    private final Recall<Set<String>> onPath = new Recall<>();
    private volatile @Nullable List<String> home;

    @Override
    public Syntax syntax() {
        return TrinoSyntax.INSTANCE;
    }

    @Override
    public void checkTables(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        for (TableReference table : query.storedTables()) {
            List<String> parts = completed(table.name(), lookup);
            checkTable(table.name().toString(), parts.get(0), parts.get(1), clearance);
        }
        for (Token token : query.tokens()) {
            if (clearance.restricted()
                    && token.isName()
                    && HIDDEN.matcher(token.value()).matches()) {
                throw Refusals.closedCatalog(token.value());
            }
        }
    }

    private static void checkTable(String name, String catalog, String schema, Clearance clearance) {
        if (Names.SOURCES_SCHEMAS.contains(schema)) {
            throw new ToolException(
                    ErrorCode.FORBIDDEN,
                    Texts.quote(name) + " is in a source database's own catalog, which holds credentials."
                            + " Use information_schema, list_tables or describe_table.");
        }
        if (clearance.restricted() && Names.isSystem(catalog + "." + schema)) {
            throw Refusals.closedCatalog(name);
        }
        if (clearance.shared() && (catalog.equals("jmx") || (catalog.equals("system") && schema.equals("runtime")))) {
            throw Refusals.othersActivity(name);
        }
    }

    /** Returns a table's name with the catalog and schema that it leaves out. No statement can change those. */
    private List<String> completed(Name table, Lookup lookup) throws SQLException {
        List<String> parts = table.parts().stream().map(Token::value).toList();
        if (parts.size() >= 3) {
            return parts;
        }
        List<String> known = home;
        if (known == null) {
            known = lookup.rows("SELECT lower(current_catalog), lower(current_schema)")
                    .get(0);
            home = known;
        }
        return Stream.concat(known.stream().limit(3L - parts.size()), parts.stream())
                .toList();
    }

    @Override
    public void checkFunctions(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        for (FunctionCall call : query.calls()) {
            Name name = call.name();
            if (clearance.allows(name) || clearance.allows("", name.toString())) {
                continue;
            }
            if (call.inFrom()) {
                checkTableFunction(name);
            } else {
                checkFunction(name, clearance, lookup);
            }
        }
    }

    private static void checkTableFunction(Name name) {
        if (name.toString().equals("nearest")) {
            throw new ToolException(
                    ErrorCode.UNSUPPORTED_SQL, "The tables inside NEAREST cannot be told. Use a LATERAL subquery.");
        }
        if (!COMPUTING_TABLES.contains(name.toString().replaceFirst("^system\\.builtin\\.", ""))) {
            throw Refusals.hasEffects(name.toString());
        }
    }

    /** A bare name that Trino does not list is syntax, such as {@code varchar(9)}, or an error that Trino words best. */
    private void checkFunction(Name name, Clearance clearance, Lookup lookup) throws SQLException {
        if (clearance.restricted() && name.simple().equals("current_groups")) {
            throw Refusals.describesSystem(name.simple());
        }
        if (!TrinoBuiltIns.NAMES.contains(name.simple())
                && (name.isQualified() || listed(lookup).contains(name.simple()))) {
            throw clearance.restricted()
                    ? Refusals.bypassesPolicy(name.toString())
                    : Refusals.notKnownToRead(name.toString());
        }
    }

    /** Returns the functions that a bare name finds: Trino's own, its plugins', and those on the session's path. */
    private Set<String> listed(Lookup lookup) throws SQLException {
        Map<String, Set<String>> remembered = onPath.entries();
        Set<String> names = remembered.get("");
        if (names == null) {
            names = lookup.rows("SHOW FUNCTIONS").stream()
                    .map(row -> Names.fold(row.get(0)))
                    .collect(toSet());
            remembered.put("", names);
        }
        return names;
    }
}
