package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.SelectBlock;
import dev.sluice.jdbc.internal.sql.SelectItem;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a view's own {@code ORDER BY} means for one account.
 *
 * @param keys its first keys, as far as they are columns that the account sees as they are
 * @param maySortBySecret whether it sorts anywhere, and reads or has a column that the account cannot see
 */
public record ViewOrder(List<SortKey> keys, boolean maySortBySecret) {
    static final ViewOrder NONE = new ViewOrder(List.of(), false);

    private static final Set<String> DIRECTION_WORDS = Words.setOf("ASC DESC NULLS FIRST LAST");

    static ViewOrder of(
            Query query,
            Optional<SelectBlock> onlySelect,
            List<Field> fields,
            List<ShownColumn> shown,
            boolean readsSecrets) {
        boolean sorts = query.tokens().stream().anyMatch(token -> token.is("ORDER"));
        return new ViewOrder(
                onlySelect.map(select -> keys(query, select, fields, shown)).orElse(List.of()),
                sorts && (readsSecrets || ShownColumn.unmaskedNames(shown).size() < fields.size()));
    }

    private static List<SortKey> keys(Query query, SelectBlock select, List<Field> fields, List<ShownColumn> shown) {
        return Optional.ofNullable(select.others().get("ORDER")).map(query::items).orElse(List.of()).stream()
                .map(key -> {
                    List<Token> tokens = query.tokens(key);
                    int length = tokens.size();
                    while (length > 1
                            && DIRECTION_WORDS.contains(tokens.get(length - 1).key())) {
                        length--;
                    }
                    String direction = tokens.stream()
                            .skip(length)
                            .map(word -> " " + word.key())
                            .collect(Collectors.joining());
                    return position(
                                    query,
                                    select,
                                    fields,
                                    new Span(key.start(), tokens.get(length - 1).end()))
                            .map(at -> fields.get(at).name())
                            .flatMap(name -> shown.stream()
                                    .filter(column -> column.name().equals(name)
                                            && column.mask().isEmpty())
                                    .findFirst())
                            .map(column -> new SortKey(column, direction));
                })
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .toList();
    }

    /** Finds which of the view's columns a sort key is: by its number, its label, its text, or its name. */
    private static Optional<Integer> position(Query query, SelectBlock select, List<Field> fields, Span key) {
        if (query.text(key).matches("[1-9]\\d{0,3}")) {
            return Optional.of(Integer.parseInt(query.text(key)) - 1).filter(at -> at < fields.size());
        }
        Optional<String> bare = query.name(key)
                .filter(name -> !name.isQualified() || select.allItems().size() == 1)
                .map(Name::simple)
                .map(Words::fold);
        List<SelectItem> items = SelectItem.allOf(query, select);
        if (items.size() != fields.size() || items.stream().anyMatch(item -> item.isStar(query))) {
            return first(
                    fields,
                    at -> bare.equals(Optional.of(Words.fold(fields.get(at).name()))));
        }
        boolean qualified = query.name(key).filter(Name::isQualified).isPresent();
        return first(
                        fields,
                        at -> !qualified
                                && bare.isPresent()
                                && bare.equals(items.get(at).label().map(label -> Words.fold(label.value()))))
                .or(() ->
                        first(fields, at -> words(query, items.get(at).value()).equals(words(query, key))))
                .or(() -> first(
                        fields,
                        at -> bare.isPresent()
                                && bare.equals(
                                        query.name(items.get(at).value()).map(name -> Words.fold(name.simple())))));
    }

    private static Optional<Integer> first(List<Field> fields, IntPredicate test) {
        return IntStream.range(0, fields.size()).filter(test).boxed().findFirst();
    }

    private static List<String> words(Query query, Span span) {
        return query.tokens(span).stream()
                .map(token -> token.isName() ? Words.fold(token.value()) : token.text())
                .toList();
    }
}
