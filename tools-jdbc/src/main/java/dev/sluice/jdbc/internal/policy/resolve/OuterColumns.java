package dev.sluice.jdbc.internal.policy.resolve;

import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.CommonTable;
import dev.sluice.jdbc.internal.sql.Fragments;
import dev.sluice.jdbc.internal.sql.FromItem;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.QueryReader;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.SelectItem;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds a bare name in a rule's subquery that binds to the ruled table. In
 * {@code client_id IN (SELECT client_id FROM clients)}, where clients has no such column, SQL compares the outer column
 * with itself, and so every row passes.
 */
public final class OuterColumns {
    private static final String OPENING = "SELECT (";

    private final Directory directory;
    private final Query query;

    private OuterColumns(Directory directory, Query query) {
        this.directory = directory;
        this.query = query;
    }

    /**
     * Returns only if a rule's SQL has no such name.
     *
     * @param subject what the operator knows the rule as
     * @throws ToolException {@code policy_error} otherwise, with the text that would mend it
     */
    public static void refuse(String sql, Relation table, String subject, Directory directory, Syntax syntax)
            throws SQLException {
        Query query;
        try {
            StringBuilder text = new StringBuilder(sql);
            for (Fragments.Parameter parameter : Fragments.parameters(sql, syntax)) {
                text.replace(
                        parameter.span().start(),
                        parameter.span().end(),
                        " ".repeat(parameter.name().length()) + 0);
            }
            query = QueryReader.read(OPENING + text + "\n)", syntax);
        } catch (ToolException unreadable) {
            return; // Binding it says why.
        }
        OuterColumns search = new OuterColumns(directory, query);
        for (Name name : query.names()) {
            Token word = name.parts().get(0);
            if (!name.isQualified() && search.has(table, word) && search.bindsOutside(word)) {
                throw search.fault(sql, word, table, subject);
            }
        }
    }

    private boolean bindsOutside(Token word) throws SQLException {
        List<SelectBlock> around = subqueriesAround(word);
        if (around.isEmpty() || !isColumn(word, around.get(around.size() - 1))) {
            return false;
        }
        for (SelectBlock block : around) {
            if (provides(block, word, new HashSet<>())) {
                return false;
            }
        }
        return true;
    }

    private List<SelectBlock> subqueriesAround(Token word) {
        return query.blocks().stream()
                .skip(1)
                .filter(block -> block.span().contains(word.span()))
                .toList();
    }

    /** Tells a column from a label, a use of one, and a unit such as that of {@code INTERVAL '1' day}. */
    private boolean isColumn(Token word, SelectBlock block) {
        Token previous = query.before(word.start());
        boolean afterLiteral = previous.kind() == Token.Kind.STRING || previous.kind() == Token.Kind.NUMBER;
        boolean extracted = previous.is("(") && query.before(previous.start()).is("EXTRACT");
        boolean mayUseLabel = Stream.concat(block.select().stream(), block.where().stream())
                .noneMatch(clause -> clause.contains(word.span()));
        boolean isLabel = SelectItem.allOf(query, block).stream()
                .flatMap(item -> item.label().stream())
                .anyMatch(label -> label.equals(word) || (mayUseLabel && isSame(label.value(), word)));
        return !afterLiteral && !extracted && !isLabel;
    }

    /** Tells whether something in a block's FROM clause has a column of this name. */
    private boolean provides(SelectBlock block, Token word, Set<Span> visited) throws SQLException {
        for (FromItem item : block.allItems()) {
            Optional<Alias> alias = item.alias();
            Optional<CommonTable> common = item.table().flatMap(TableReference::commonTable);
            if (!item.nested().isEmpty() || item.span().contains(word.span())) {
                continue;
            }
            if (alias.flatMap(Alias::columns)
                    .filter(list -> mentions(list, word))
                    .isPresent()) {
                return true;
            } else if (common.isPresent()) {
                CommonTable table = common.get();
                Span heading = new Span(
                        /* start= */ table.name().end(), /* end= */ table.body().start());
                if (mentions(heading, word) || selects(table.body(), word, visited)) {
                    return true;
                }
            } else if (item.table().isPresent()) {
                Optional<Relation> table = stored(item);
                if (table.isEmpty() || has(table.get(), word)) {
                    return true;
                }
            } else if (selects(item.span(), word, visited)
                    || alias.filter(given -> isSame(given.name().value(), word)).isPresent()) {
                return true;
            }
        }
        return false;
    }

    /** Tells whether the first SELECT in a stretch of text gives a column of this name. */
    private boolean selects(Span span, Token word, Set<Span> visited) throws SQLException {
        Optional<SelectBlock> block = query.blocks().stream()
                .filter(each -> span.contains(each.span()))
                .findFirst();
        if (block.isEmpty() || !visited.add(span)) {
            return false;
        }
        for (SelectItem item : SelectItem.allOf(query, block.get())) {
            if (item.isStar(query)
                    ? provides(block.get(), word, visited)
                    : isSame(query.before(item.span().end()).value(), word)) {
                return true;
            }
        }
        return false;
    }

    private Optional<Relation> stored(FromItem item) throws SQLException {
        Optional<TableReference> table =
                item.table().filter(reference -> reference.commonTable().isEmpty());
        return table.isEmpty()
                ? Optional.empty()
                : directory.candidates(table.get().name().values()).stream().findFirst();
    }

    private boolean has(Relation table, Token word) throws SQLException {
        return directory.fields(table).stream().filter(Field::isNameable).anyMatch(field -> isSame(field.name(), word));
    }

    private boolean mentions(Span span, Token word) {
        return query.tokens(span).stream().anyMatch(token -> isSame(token.value(), word));
    }

    private boolean isSame(String name, Token word) {
        return query.syntax().columnKey(name).equals(query.syntax().columnKey(word.value()));
    }

    private ToolException fault(String sql, Token word, Relation table, String subject) throws SQLException {
        String name = table.name().relativeTo(directory.home());
        String qualified = table.name().name() + "." + word.text();
        int start = word.start() - OPENING.length();
        Optional<String> key = keyMeant(word);
        String mended = sql.substring(0, start)
                + key.orElse(qualified)
                + sql.substring(start + word.text().length());
        return RuleFault.closing(
                "outer_column",
                name,
                "%s has %s in a subquery whose tables lack it, so that it means %s. %s:\n%s"
                        .formatted(
                                subject,
                                word.text(),
                                qualified,
                                key.isPresent()
                                        ? "Most likely this was meant"
                                        : "Mend the name or, if that is meant, write",
                                mended.strip().replaceAll("\\s+", " ")));
    }

    /** Where the name is all that a subquery selects from one table, that table's key was most likely meant. */
    private Optional<String> keyMeant(Token word) throws SQLException {
        List<SelectBlock> around = subqueriesAround(word);
        SelectBlock block = around.get(around.size() - 1);
        Optional<Relation> table =
                block.from().size() == 1 ? stored(block.from().get(0)) : Optional.empty();
        if (table.isEmpty() || !block.select().equals(List.of(word.span()))) {
            return Optional.empty();
        }
        List<Field> key = directory.fields(table.get()).stream()
                .filter(field -> field.key() && field.listed())
                .toList();
        return key.size() == 1 ? Optional.of(key.get(0).name()) : Optional.empty();
    }
}
