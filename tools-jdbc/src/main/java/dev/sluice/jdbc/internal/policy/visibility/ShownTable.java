package dev.sluice.jdbc.internal.policy.visibility;

import static java.util.Objects.requireNonNull;

import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Index;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's columns, key and indexes, without any that would name something hidden or quote a masked value. */
final class ShownTable {
    private static final String MASKED_TYPE = "text";

    /** A sequence is closed, and is most often named after a table and a column, which may be hidden ones. */
    private static final Pattern NEXT_NUMBER =
            Pattern.compile("(?i)\\bnextval\\((?:'[^']*+'|`[^`]*+`|[^()'`])*+\\)|(?:\"[^\"]*+\"\\.)++nextval\\b");

    /** The other ways in which a default, a check or an index names a table or a sequence. */
    private static final Pattern OTHER_OBJECT =
            Pattern.compile("(?i)::regclass\\b|\\(\\s*select\\s|\\b(?:currval|lastval|setval|next value for)\\b");

    private final Table table;
    private final Exposure exposure;
    private final Map<String, ShownColumn> shown;
    private final Set<String> masked;
    private final Set<String> hidden;

    ShownTable(Table table, Exposure exposure) {
        this.table = table;
        this.exposure = exposure;
        this.shown = exposure.columns().stream()
                .collect(Collectors.toMap(ShownColumn::name, column -> column, (first, second) -> first));
        this.masked = exposure.masked();
        this.hidden = exposure.hidden();
    }

    List<TableColumn> columns() {
        return table.columns().stream()
                .filter(column -> shown.containsKey(column.name()))
                .map(this::column)
                .toList();
    }

    private TableColumn column(TableColumn column) {
        ShownColumn seen = requireNonNull(shown.get(column.name()));
        String type = exposure.asJson(seen).isPresent() ? "JSON" : column.type();
        if (seen.mask().isPresent()) {
            TableColumn plain = seen.field().inferred().comment() ? column.withoutComment() : column;
            return plain.masked(seen.mask().get().keepsType() ? type : MASKED_TYPE);
        } else if (exposure.asJson(seen).isPresent()) {
            return column.masked(type);
        }
        return column.withDefault(shownDefault(column.defaultValue()));
    }

    /** A view's column may have the default of the one beneath it, whose table has other columns. */
    private @Nullable String shownDefault(@Nullable String sql) {
        if (sql == null || exposure.readsSecrets()) {
            return null;
        }
        String nameless = NEXT_NUMBER.matcher(sql).replaceAll("nextval(…)");
        return Mentions.anyIn(nameless, hidden)
                        || OTHER_OBJECT.matcher(nameless).find()
                ? null
                : nameless;
    }

    private boolean tellsNothing(String expression) {
        return !Mentions.anyIn(expression, hidden)
                && !Mentions.anyIn(expression, masked)
                && !OTHER_OBJECT.matcher(expression).find();
    }

    List<String> checks() {
        return table.checks().stream().filter(this::tellsNothing).toList();
    }

    List<String> primaryKey() {
        return shown.keySet().containsAll(table.primaryKey()) ? table.primaryKey() : List.of();
    }

    /** Returns the indexes, given the foreign keys that are shown. */
    List<Index> indexes(List<ForeignKey> shownKeys, PolicyDialect dialect) {
        List<ForeignKey> leftOut = table.foreignKeys().stream()
                .filter(key -> !shownKeys.contains(key))
                .toList();
        return table.indexes().stream()
                .filter(index -> shows(index) && leftOut.stream().noneMatch(key -> isNamedAfter(index, key)))
                .map(index -> new Index(
                        dialect.indexName(index, exposure.showsEveryColumn()),
                        index.columns(),
                        index.unique(),
                        index.condition()))
                .toList();
    }

    /** MySQL gives a key's index the key's name, such as fk_orders_vault. A column vault_id has told as much already. */
    private boolean isNamedAfter(Index index, ForeignKey key) {
        String target = key.target().name().replace('_', ' ');
        String told = table.name().name() + " " + String.join(" ", index.columns());
        return Mentions.in(index.name().replace('_', ' '), target) && !Mentions.in(told.replace('_', ' '), target);
    }

    private boolean shows(Index index) {
        List<String> expressions = Stream.concat(
                        index.columns().stream().filter(key -> !shown.containsKey(key)),
                        Stream.ofNullable(index.condition()))
                .toList();
        // A name such as people_name_ssn_idx tells of a column that the index only carries along.
        String words = index.name().replace('_', ' ');
        // SQLite does not say what an index's expression reads.
        return (hidden.isEmpty() || !expressions.contains("(expression)"))
                && expressions.stream().allMatch(this::tellsNothing)
                && hidden.stream().noneMatch(column -> Mentions.in(words, column.replace('_', ' ')));
    }
}
