package dev.sluice.jdbc.internal.engine.sqlite;

import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stored CREATE statement, which is the only place where SQLite keeps what a view or a generated column reads. */
final class SqliteDefinition {
    private final String sql;
    private @Nullable List<Token> tokens;

    SqliteDefinition(String sql) {
        this.sql = sql;
    }

    /** Returns the whole statement if it is too long or odd to be read, so that its checks are not known. */
    Optional<String> unread() {
        return Optional.of(sql).filter(whole -> tokens().isEmpty());
    }

    boolean mayCollate() {
        return Words.lower(sql).contains("collate");
    }

    /** Two rows may then have keys that are equal under their columns' own collations, so the key singles out no row. */
    boolean keyHasOwnCollation() {
        return mayCollate()
                && arguments().stream()
                        .filter(clause ->
                                clause.get(0).is("PRIMARY") || clause.get(0).is("CONSTRAINT"))
                        .anyMatch(clause -> clause.stream()
                                .dropWhile(token -> !token.is("PRIMARY"))
                                .anyMatch(token -> token.is("COLLATE")));
    }

    boolean hasRowid() {
        return !Words.lower(sql.substring(sql.lastIndexOf(')') + 1)).contains("without");
    }

    /** Returns a view's SELECT. */
    Optional<String> query() {
        return tokens().stream().filter(token -> token.is("AS")).findFirst().map(as -> sql.substring(as.end()));
    }

    List<String> inDoubleQuotes() {
        return tokens().stream()
                .filter(token -> token.text().startsWith("\""))
                .map(Token::value)
                .toList();
    }

    /** Returns the conditions of a table's CHECK constraints. */
    List<String> checks() {
        List<Token> all = tokens();
        List<String> checks = new ArrayList<>();
        for (int i = 1; i < all.size(); i++) {
            if (all.get(i - 1).is("CHECK") && all.get(i).is("(")) {
                int start = all.get(i).end();
                for (int depth = 1; depth > 0 && i < all.size() - 1; ) {
                    Token token = all.get(++i);
                    depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
                }
                checks.add(sql.substring(start, all.get(i).start()).strip());
            }
        }
        return checks;
    }

    /**
     * Returns a generated column's definition from its {@code AS} on; or, failing that, the whole statement, which
     * names them all.
     */
    String column(String name) {
        return arguments().stream()
                .filter(definition -> definition.get(0).value().equals(name))
                .findFirst()
                .map(definition -> sql.substring(
                        definition.stream()
                                .skip(1)
                                .filter(token -> token.is("AS"))
                                .findFirst()
                                .orElse(definition.get(0))
                                .end(),
                        definition.get(definition.size() - 1).end()))
                .orElse(sql);
    }

    /** Returns the tables that a virtual table reads, if its module is one whose arguments say. */
    Optional<List<String>> tablesOfModule() {
        List<List<Token>> arguments = arguments();
        String module = tokens().stream()
                .dropWhile(token -> !token.is("USING"))
                .skip(1)
                .findFirst()
                .map(token -> Words.lower(token.value()))
                .orElse("");
        return switch (module) {
            case "rtree", "rtree_i32", "geopoly" -> Optional.of(List.of());
            case "fts5vocab", "fts4aux" ->
                arguments.stream().findFirst().flatMap(first -> tablesNamedBy(List.of(first)));
            case "fts3", "fts4", "fts5" ->
                tablesNamedBy(arguments.stream()
                        .filter(SqliteDefinition::namesContent)
                        .map(argument -> argument.subList(2, argument.size()))
                        .toList());
            default -> Optional.empty();
        };
    }

    /** A module takes all of a value's text for a name, so one of several tokens cannot be told. */
    private static Optional<List<String>> tablesNamedBy(List<List<Token>> values) {
        return Optional.of(values)
                .filter(all -> all.stream().allMatch(value -> value.size() == 1))
                .map(all -> all.stream()
                        .map(value -> value.get(0).value())
                        .filter(table -> !table.isEmpty())
                        .toList());
    }

    /** FTS5 takes any beginning of an option's name for the whole. */
    private static boolean namesContent(List<Token> argument) {
        return argument.size() > 2
                && argument.get(1).is("=")
                && "content".startsWith(Words.lower(argument.get(0).value()));
    }

    /** Returns what stands between the commas of the first parentheses. */
    private List<List<Token>> arguments() {
        List<Token> all = tokens();
        List<List<Token>> arguments = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < all.size(); i++) {
            Token token = all.get(i);
            if (depth == 1 && (token.is(",") || token.is(")")) && i > start) {
                arguments.add(all.subList(start, i));
            }
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 1 && (token.is(",") || token.is("("))) {
                start = i + 1;
            }
        }
        return arguments;
    }

    private List<Token> tokens() {
        if (tokens == null) {
            try {
                tokens = Lexer.tokens(sql, SqliteSyntax.INSTANCE);
            } catch (ToolException unreadable) {
                tokens = List.of();
            }
        }
        return tokens;
    }
}
