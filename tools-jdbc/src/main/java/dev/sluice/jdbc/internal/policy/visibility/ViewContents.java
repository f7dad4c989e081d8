package dev.sluice.jdbc.internal.policy.visibility;

import static java.util.stream.Collectors.toSet;

import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.FromItem;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.SelectItem;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What lies beneath a view that is shown although it reads what the account may not see. */
final class ViewContents {
    private final Directory directory;
    private final Derivations derivations;
    private final List<Judge> judges;

    ViewContents(Directory directory, Derivations derivations, List<Judge> judges) {
        this.directory = directory;
        this.derivations = derivations;
        this.judges = judges;
    }

    /**
     * Tells whether the engine, to give a visible relation's rows, may read others that the account must not see. A
     * materialized view or a search index has its rows at hand.
     */
    boolean readsSecrets(Relation relation) throws SQLException {
        if (relation.kind() != Relation.Kind.DERIVED) {
            return directory.hasForeignRows(relation);
        }
        Optional<List<Relation>> sources = derivations.sourcesOf(relation);
        boolean secret = false;
        for (Judge judge : judges) {
            secret |= !judge.on(Rule.Kind.TRUSTED_VIEWS, relation).isEmpty();
        }
        for (Relation source : sources.orElse(List.of())) {
            secret = secret || readsSecrets(source);
        }
        boolean searchIndex =
                sources.isPresent() && derivations.definitionOf(relation).isEmpty();
        return secret && !searchIndex && !directory.fields(relation).stream().allMatch(Field::stored);
    }

    private static Optional<SelectBlock> onlySelect(Query query) {
        Span whole = new Span(query.tokens().get(0).start(), query.sql().length());
        return query.blocks().stream().findFirst().filter(block -> block.span().equals(whole));
    }

    /** Only a single SELECT from stored tables, which renames no column by its position, is looked into. */
    Optional<Set<String>> wordsBehind(Relation view, String column) throws SQLException {
        if (view.kind() != Relation.Kind.DERIVED) {
            return Optional.of(Set.of());
        }
        Query query = derivations.definitionOf(view).orElse(null);
        List<Relation> sources = derivations.sourcesOf(view).orElse(List.of());
        if (query == null
                || sources.isEmpty()
                || sources.stream().anyMatch(source -> source.kind() == Relation.Kind.DERIVED)
                || query.blocks().size() != 1
                || !query.commonTables().isEmpty()
                || !query.blocks().get(0).allItems().stream().allMatch(ViewContents::isPlainTableOrJoin)) {
            return Optional.empty();
        }
        List<SelectItem> items = SelectItem.allOf(query, query.blocks().get(0));
        List<String> names = namesOf(view);
        if (items.size() == 1 && items.get(0).isStar(query) && names.equals(namesOf(sources.get(0)))) {
            return Optional.of(Set.of(column));
        }
        return Optional.of(names.indexOf(column))
                .filter(at -> items.size() == names.size() && items.stream().noneMatch(item -> item.isStar(query)))
                .map(at -> query.tokens(items.get(at).span()).stream()
                        .map(Token::value)
                        .collect(toSet()))
                .filter(words -> !words.contains("*"));
    }

    private static boolean isPlainTableOrJoin(FromItem item) {
        return (item.table().isPresent() || !item.nested().isEmpty())
                && item.alias().flatMap(Alias::columns).isEmpty();
    }

    private List<String> namesOf(Relation relation) throws SQLException {
        return directory.fields(relation).stream().map(Field::name).toList();
    }

    ViewOrder orderOf(Relation view, List<ShownColumn> shown, boolean readsSecrets) throws SQLException {
        Optional<Query> definition = derivations.definitionOf(view);
        return definition.isEmpty()
                ? ViewOrder.NONE
                : ViewOrder.of(
                        definition.get(), onlySelect(definition.get()), directory.fields(view), shown, readsSecrets);
    }
}
