package dev.sluice.jdbc.internal.engine.duckdb;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.guard.Clearance;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.guard.NameList;
import dev.sluice.jdbc.internal.guard.Refusals;
import dev.sluice.jdbc.internal.guard.SqlRules;
import dev.sluice.jdbc.internal.sql.FunctionCall;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a read may name on DuckDB, where a table's name may be a path and a table function may read any file. */
public final class DuckDbRules implements SqlRules {
    /** After {@code SUMMARIZE}, these are no tables but lists of what the database holds. */
    private static final NameList LISTS =
            new NameList("tables databases schemas variables all __show_tables_expanded )");

    private final boolean mayHoldMacros;

    private DuckDbRules(boolean mayHoldMacros) {
        this.mayHoldMacros = mayHoldMacros;
    }

    /** Returns the rules for a database that may define macros. */
    public static SqlRules ofStoredDatabase() {
        return new DuckDbRules(true);
    }

    /** Returns the rules for a database that Sluice fills itself, and that so holds no macro of anyone else's. */
    public static SqlRules ofOwnDatabase() {
        return new DuckDbRules(false);
    }

    @Override
    public Syntax syntax() {
        return DuckDbSyntax.INSTANCE;
    }

    @Override
    public void checkTables(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        for (TableReference table : query.storedTables()) {
            List<String> parts = table.name().values();
            checkSystemTable(parts, clearance);
            // A policy refuses every name but a visible table's. Here a hidden one would be told from a missing one.
            if (!clearance.restricted()) {
                PathNames.refuse(parts, lookup);
            }
        }
        if (clearance.restricted()) {
            checkInspections(query.tokens());
        }
    }

    private static void checkSystemTable(List<String> parts, Clearance clearance) {
        String name = Words.lower(parts.get(parts.size() - 1));
        boolean inSystemSchema = parts.size() > 1 && DuckDbNames.SYSTEM_SCHEMAS.contains(Words.lower(parts.get(0)));
        if (DuckDbNames.CLOSED_VIEWS.contains(name)) {
            throw new ToolException(
                    ErrorCode.FORBIDDEN,
                    Texts.quote(name) + " shows the server's paths or activity, so it is closed. Leave it out.");
        }
        if (clearance.restricted() && (inSystemSchema || DuckDbNames.SYSTEM_VIEWS.contains(name))) {
            throw Refusals.closedCatalog(String.join(".", parts));
        }
    }

    /** {@code DESCRIBE} shows keys and defaults, and {@code SHOW} hidden tables. {@code SUMMARIZE t} only reads. */
    private static void checkInspections(List<Token> tokens) {
        for (int i = 1; i < tokens.size() - 1; i++) {
            Token word = tokens.get(i);
            boolean describes = (word.is("SHOW") || word.is("DESCRIBE") || word.is("DESC"))
                    && tokens.get(i - 1).is("(");
            if (describes
                    || (word.is("SUMMARIZE")
                            && LISTS.contains(Words.lower(tokens.get(i + 1).value())))) {
                throw Refusals.closedCatalog(word.text());
            }
        }
    }

    @Override
    public void checkFunctions(Query query, Clearance clearance, Lookup lookup) throws SQLException {
        List<String> called = query.calls().stream()
                .map(call -> Words.lower(call.name().simple()))
                .toList();
        Map<String, String> own = mayHoldMacros && !called.isEmpty() ? DuckDbMacros.definitions(lookup) : Map.of();
        for (FunctionCall call : query.calls()) {
            String name = Words.lower(call.name().simple());
            if (clearance.allows(call.name()) || readsHarmlessSetting(query, call)) {
                continue;
            }
            if (own.containsKey(name)) {
                checkMacro(name, own, clearance);
            } else {
                checkBuiltIn(name, call.inFrom(), clearance, lookup);
            }
        }
        if (mayHoldMacros && clearance.restricted()) {
            refuseMacrosReachedBySyntax(clearance, lookup);
        }
        DuckDbParserCheck.check(query, clearance, lookup);
    }

    private static void refuseMacrosReachedBySyntax(Clearance clearance, Lookup lookup) throws SQLException {
        for (String macro : DuckDbMacros.reachedBySyntax(lookup)) {
            if (!clearance.allows("main", macro)) {
                throw new ToolException(
                        ErrorCode.FUNCTION_NOT_ALLOWED,
                        "This database's macro " + Texts.quote(macro)
                                + " is named like a built-in function or an operator"
                                + ", so any query could call it. An operator can drop it, or list it under functions.");
            }
        }
    }

    private static void checkBuiltIn(String name, boolean inFrom, Clearance clearance, Lookup lookup)
            throws SQLException {
        boolean describes = (inFrom ? DuckDbNames.DESCRIBING_TABLES : DuckDbNames.DESCRIBING).contains(name);
        if (describes && clearance.restricted()) {
            throw Refusals.describesSystem(name);
        }
        if (DuckDbNames.WITH_EFFECTS.contains(name)
                || (inFrom && !describes && !DuckDbNames.COMPUTING_TABLES.contains(name))) {
            throw Refusals.hasEffects(name);
        }
        if (!inFrom && !describes && DuckDbBuiltIns.isUnlisted(name, lookup)) {
            throw Refusals.notKnownToRead(name);
        }
    }

    private static boolean readsHarmlessSetting(Query query, FunctionCall call) {
        List<Token> rest =
                query.tokens(new Span(call.name().span().end(), query.sql().length()));
        return call.name().toString().equalsIgnoreCase("current_setting")
                && rest.size() > 2
                && rest.get(1).kind() == Token.Kind.STRING
                && rest.get(2).is(")")
                && DuckDbNames.HARMLESS_SETTINGS.contains(
                        Words.lower(rest.get(1).value()));
    }

    /** A macro is judged by every name in its text, and in the texts of the macros among those. */
    private static void checkMacro(String name, Map<String, String> macros, Clearance clearance) {
        if (clearance.restricted()) {
            throw Refusals.bypassesPolicy(name);
        }
        List<String> reached = new ArrayList<>(List.of(name));
        for (int i = 0; i < reached.size(); i++) {
            String word = reached.get(i);
            if (DuckDbNames.WITH_EFFECTS.contains(word) || DuckDbNames.CLOSED_VIEWS.contains(word)) {
                throw Refusals.hasEffects(name);
            }
            Stream.of(macros.getOrDefault(word, "").split("[^\\p{L}\\p{N}_]+"))
                    .filter(next -> !reached.contains(next))
                    .forEach(reached::add);
        }
    }
}
