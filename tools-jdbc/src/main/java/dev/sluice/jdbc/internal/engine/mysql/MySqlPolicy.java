package dev.sluice.jdbc.internal.engine.mysql;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.policy.repair.EngineRepairs;
import dev.sluice.jdbc.internal.relation.AttributeUses;
import dev.sluice.jdbc.internal.relation.ColumnComparison;
import dev.sluice.jdbc.internal.relation.Comparability;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.HashKey;
import dev.sluice.jdbc.internal.relation.Literal;
import dev.sluice.jdbc.internal.relation.MaskSql;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How policy is applied on MySQL and MariaDB. */
final class MySqlPolicy implements PolicyDialect, EngineRepairs {
    private static final Pattern NAMES_IN_OPERATION = Pattern.compile(
            "(?s)(?<= CTE|^Remove duplicate|^Remove duplicates|^Invalidate) .*|( on | using |[^\\w #-]).*");

    private static final Map<String, String> WAYS_PAST_SUBQUERIES = Map.of(
            "FOR SYSTEM_TIME", "FOR SYSTEM_TIME", "DEFAULT (", "DEFAULT(column)", "ROWS EXAMINED", "ROWS EXAMINED");

    /** The types that hold a number at the end of their range, and the word for MariaDB's limit on recursion. */
    private static final Set<String> CUTTING_WORDS = Words.setOf("decimal dec numeric float recursive");

    /** The same before a parenthesis, and the functions that make megabytes of little. */
    private static final Set<String> CUTTING_CALLS = Words.setOf("double real json_table repeat space uncompress");

    private final Syntax syntax;
    private final BarrierConditions conditions;

    MySqlPolicy(Syntax syntax) {
        this.syntax = syntax;
        this.conditions = new BarrierConditions(syntax);
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public Relations relations(Session session) {
        return new MySqlRelations(session);
    }

    @Override
    public MaskSql masks() {
        return new Masks();
    }

    @Override
    public String indexName(Index index, boolean showsEveryColumn) {
        String stem = index.name().replaceFirst("_\\d+$", "");
        return !showsEveryColumn && (index.columns().indexOf(stem) == 0 || stem.equals("functional_index"))
                ? stem
                : index.name();
    }

    @Override
    public boolean searchesSafely(List<Field> columns, Literal words, boolean booleanMode) {
        return SearchWords.areSafe(columns, words.sql(), booleanMode);
    }

    @Override
    public boolean mayCutValues(Query query) {
        return query.tokens().stream()
                .filter(token -> token.kind() == Token.Kind.WORD)
                .anyMatch(token -> CUTTING_WORDS.contains(Words.lower(token.value()))
                        || (CUTTING_CALLS.contains(Words.lower(token.value()))
                                && query.from(token.end()).is("(")));
    }

    @Override
    public String inBarrier(ColumnComparison comparison) {
        return conditions.spell(comparison);
    }

    @Override
    public String inBarrier(Field column, String select) {
        return conditions.among(column, select);
    }

    @Override
    public boolean mayUseIndex(ColumnComparison comparison) {
        return conditions.mayUseIndex(comparison);
    }

    /** A step has no type of access if such a row is missing, or if it was all that an aggregate needed. */
    @Override
    public boolean readsRowInPlanning(Session session, String select) {
        try {
            return session
                    .query("EXPLAIN FORMAT=TRADITIONAL " + select, row -> String.valueOf(row.getString("type")))
                    .stream()
                    .anyMatch(Set.of("const", "system", "null")::contains);
        } catch (SQLException unknown) {
            return true;
        }
    }

    @Override
    public String planOperation(String operation) {
        return NAMES_IN_OPERATION.matcher(operation).replaceFirst("");
    }

    /** As a number, 0 would equal every text that does not begin with a digit. As text, it equals only itself. */
    @Override
    public String attribute(Object value) {
        return syntax().literal(value instanceof Number ? new BigDecimal(value.toString()).toPlainString() : value);
    }

    /** A sort key {@code t.c} may be taken for a selected column of another item, if that is merged from a table t. */
    @Override
    public boolean needsBarrier(Query query, TableReference reference, Relation table) {
        String stored = table.name().name();
        return reference
                        .alias()
                        .filter(alias -> !alias.name().value().equals(stored))
                        .isPresent()
                && query.tokens().stream()
                        .dropWhile(token -> !token.is("BY") && !token.is("HAVING"))
                        .anyMatch(token -> token.value().equalsIgnoreCase(stored)
                                && query.from(token.end()).is("."));
    }

    /**
     * MariaDB passes a period down to the tables of a subquery, computes a column's default from the real row, and
     * counts the hidden rows among those that it has examined.
     */
    @Override
    public void refuseWaysPastSubqueries(Query query, List<String> openColumns) {
        Set<Integer> onTables = query.storedTables().stream()
                .flatMap(table -> table.modifiers().stream())
                .map(modifier -> modifier.span().start())
                .collect(Collectors.toSet());
        for (Token token : query.tokens()) {
            String words = token.key() + " " + query.from(token.end()).key();
            if (WAYS_PAST_SUBQUERIES.containsKey(words) && !onTables.contains(token.start())) {
                throw new ToolException(
                        ErrorCode.UNSUPPORTED_SQL,
                        "This account's policy cannot be applied to a query with " + WAYS_PAST_SUBQUERIES.get(words)
                                + ". Leave that out.");
            }
        }
    }

    /** The limit is MariaDB's. */
    @Override
    public int mostCtes() {
        return 64;
    }

    /** What only warns in a read, as a comparison that converts a text may, fails in a write. */
    @Override
    public boolean comparesSafely(Field column, Literal literal) {
        return switch (column.family()) {
            case TEXT -> literal.quoted();
            case TIME -> literal.isTemporal() && !column.type().equals("time");
            case NUMBER -> !literal.isTemporal() && literal.kind() != Literal.Kind.OTHER;
            default ->
                switch (column.type()) {
                    case "binary", "varbinary" -> literal.quoted();
                    case "bit", "year" ->
                        literal.kind() == Literal.Kind.INTEGER || literal.kind() == Literal.Kind.BOOLEAN;
                    // MariaDB rejects some of those whose version is 8 or more.
                    case "uuid" -> literal.isUuid() && literal.sql().matches("'.{14}[0-7].*");
                    default -> false;
                };
        };
    }

    /** No function tells a type. What has no character set is a number or a time, and its shape tells which. */
    @Override
    public Optional<String> textAndType(String expression) {
        return Optional.of(
                ("%1$s, CASE WHEN CHARSET(%2$s) <> 'binary' THEN '%3$s' WHEN %1$s REGEXP '^[0-9]+$' THEN 'integer'"
                                + " WHEN %1$s LIKE '____-__-__' THEN 'date' ELSE 'datetime(6)' END")
                        .formatted("CAST(" + expression + " AS CHAR)", expression, UNTYPED_TEXT));
    }

    /**
     * MySQL copies the keys and these columns into the sort's buffer, and fails on a row that exceeds it, by default at 256 KiB. Beside a
     * column of a still longer type, it sorts by reference.
     */
    @Override
    public Optional<String> keyForWideRows(List<Field> columns, List<Field> keys) {
        boolean isWide = columns.stream().anyMatch(column -> column.family() == Comparability.UNKNOWN)
                || keys.stream().anyMatch(key -> key.type().endsWith(MySqlRelations.TEXT))
                || columns.stream()
                                .filter(column -> column.type().endsWith(MySqlRelations.TEXT))
                                .count()
                        > 2;
        return isWide ? Optional.of("CAST(NULL AS CHAR(100000))") : Optional.empty();
    }

    @Override
    public String sortKey(String column) {
        return "CAST(" + column + " AS BINARY)";
    }

    /** A sort looks only at the start of a long value. */
    @Override
    public List<String> sortKeys(String column, Comparability family) {
        return family == Comparability.NUMBER || family == Comparability.TIME
                ? PolicyDialect.super.sortKeys(column, family)
                : List.of(sortKey(column), "UNHEX(SHA2(" + sortKey(column) + ", 256))");
    }

    @Override
    public Optional<String> faultIn(AttributeUses rule) {
        return LooseComparisons.find(rule);
    }

    @Override
    public Optional<String> ownDatabase(Catalog catalog) throws SQLException {
        return Optional.of(catalog.defaultSchema());
    }

    /** A stored table's column is labelled in the case that the query spells it in, and a subquery's is not. */
    @Override
    public List<String> relabel(Query query, List<String> labels) {
        List<Token> typed = query.blocks().stream()
                .filter(block -> query.commonTables().stream()
                        .noneMatch(cte -> cte.body().contains(block.span())))
                .limit(1)
                .flatMap(block -> block.select().stream())
                .map(item -> query.before(item.end()))
                .takeWhile(last -> !last.is("*"))
                .toList();
        return IntStream.range(0, labels.size())
                .mapToObj(i -> i < typed.size()
                                && typed.get(i).isName()
                                && typed.get(i).value().equalsIgnoreCase(labels.get(i))
                        ? typed.get(i).value()
                        : labels.get(i))
                .toList();
    }

    /** Each mask is built on the text itself, so that it keeps its column's collation and can be compared like it. */
    private static final class Masks implements MaskSql {
        private static final Pattern BYTES =
                Pattern.compile(".*(binary|blob|point|linestring|polygon)|geom.*|bit|vector");

        /** ASCII can be compared with text of any collation. */
        @Override
        public String text(String value, Comparability family) {
            return switch (family) {
                case TEXT -> value;
                case NUMBER, TIME -> "CAST(" + value + " AS CHAR CHARACTER SET ascii)";
                default -> "CAST(" + value + " AS CHAR)";
            };
        }

        /**
         * Adding zero drops the padding of {@code ZEROFILL}, so that an integer hashes as it does elsewhere. Bytes are not
         * decoded, since invalid ones would warn, and a caller can count warnings. The digits of very many would be cut.
         */
        @Override
        public String text(String value, Field field) {
            if (field.family() != Comparability.TEXT
                    && BYTES.matcher(field.type()).matches()) {
                String letters = "CONVERT(CAST(" + value + " AS BINARY) USING latin1)";
                return ("CAST(CASE WHEN LENGTH(%2$s) > 65535 THEN SHA2(%2$s, 256)"
                                + " WHEN %1$s COLLATE latin1_bin REGEXP '[^ -~]' THEN HEX(%2$s) ELSE CAST(%1$s AS CHAR) END AS CHAR)")
                        .formatted(letters, value);
            }
            return text(field.isInteger() ? value + " + 0" : value, field.family());
        }

        @Override
        public String redact(String text) {
            return "CONCAT('***', LEFT(" + text + ", 0))";
        }

        @Override
        public String last4(String text) {
            return "CONCAT('***', RIGHT(%1$s, IF(CHAR_LENGTH(%1$s) < 8, 0, 4)))".formatted(text);
        }

        /**
         * Under a column's own collation a pattern might take other letters for ASCII, and {@code $} lets a line end. On a very long text it fails.
         */
        @Override
        public String emailDomain(String text) {
            return ("IF(CHAR_LENGTH(%1$s) < 10000 AND CONVERT(%1$s USING utf8mb4) COLLATE utf8mb4_bin REGEXP '%2$s'"
                            + " AND CONVERT(%1$s USING utf8mb4) COLLATE utf8mb4_bin NOT REGEXP '[^!-~]$',"
                            + " CONCAT('***@', SUBSTRING_INDEX(%1$s, '@', -1)), %3$s)")
                    .formatted(text, EMAIL_ADDRESS, redact(text));
        }

        @Override
        public String hash(String text, HashKey key) {
            String inner = digest(key.innerHex(), "CAST(CONVERT(" + text + " USING utf8mb4) AS BINARY)");
            return "CONCAT(CONVERT(LEFT(" + digest(key.outerHex(), "UNHEX(" + inner + ")") + ", 32) USING ascii), LEFT("
                    + text + ", 0))";
        }

        @Override
        public String computed(String text, String expression) {
            return "IF(" + text + " IS NULL, NULL, CONCAT(" + expression + "))";
        }

        private static String digest(String padHex, String bytes) {
            return "SHA2(CONCAT(X'" + padHex + "', " + bytes + "), 256)";
        }
    }
}
