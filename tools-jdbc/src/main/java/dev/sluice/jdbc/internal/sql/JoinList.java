package dev.sluice.jdbc.internal.sql;

import dev.sluice.jdbc.internal.sql.FromItem.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gives each ON and USING to its join. In {@code a JOIN b JOIN c ON x ON y}, y joins a to the join of b and c. */
final class JoinList {
    private final List<FromItem> items = new ArrayList<>();
    private final Syntax syntax;
    private int nestings;

    JoinList(Syntax syntax) {
        this.syntax = syntax;
    }

    void add(FromItem item) {
        items.add(item);
    }

    List<FromItem> items() {
        return items;
    }

    /** Adds the condition after ON or the list after USING, unless that would nest the joins too deeply. */
    boolean addCondition(Span condition, boolean on) {
        if (items.isEmpty()) {
            return true;
        }
        int owner = items.size() - 1;
        while (owner > 0 && !awaitsCondition(items.get(owner))) {
            owner--;
        }
        if (owner < items.size() - 1) {
            nest(items.subList(owner, items.size()));
        }
        FromItem item = items.remove(owner);
        items.add(new FromItem(
                item.join(),
                item.natural(),
                item.span(),
                item.alias(),
                item.table(),
                item.nested(),
                on ? Optional.of(condition) : item.on(),
                on ? item.using() : Optional.of(condition)));
        return nestings <= Tokens.DEEPEST;
    }

    private boolean awaitsCondition(FromItem item) {
        boolean takesOne = item.join() != Join.CROSS || syntax.has(Trait.CROSS_JOIN_CONDITIONS);
        return takesOne && item.on().isEmpty() && item.using().isEmpty() && !item.natural();
    }

    private void nest(List<FromItem> joined) {
        nestings++;
        FromItem first = joined.get(0);
        FromItem last = joined.get(joined.size() - 1);
        Span span = new Span(
                first.span().start(),
                last.on().or(last::using).orElse(last.span()).end());
        Optional<Span> none = Optional.empty();
        joined.set(
                0,
                new FromItem(
                        Join.COMMA, false, first.span(), first.alias(), first.table(), first.nested(), none, none));
        FromItem group =
                new FromItem(first.join(), false, span, Optional.empty(), Optional.empty(), joined, none, none);
        joined.clear();
        joined.add(group);
    }
}
