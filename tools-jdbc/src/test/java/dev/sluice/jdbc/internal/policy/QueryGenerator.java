package dev.sluice.jdbc.internal.policy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Writes random queries whose answers do not depend on the plan. Half of them are tame, with only comparisons in their
 * conditions; the rest also hold expressions that fail on a filtered-out row and on no other.
 */
final class QueryGenerator {
    /**
     * What differs between engines.
     *
     * @param traps numeric expressions over a table {@code #} that fail on its filtered-out rows
     * @param joins the kinds of join that the engine has
     */
    record Grammar(List<String> traps, List<String> joins, boolean hasLateral, String schema) {}

    private record Item(String name, List<String> columns) {}

    private static final List<String> DERIVED = List.of("id", "qty", "code");

    private final Random random;

    private final Grammar grammar;
    private final Map<String, List<String>> tables = new TreeMap<>();
    private final Set<String> commonTables = new HashSet<>();
    private final boolean tame;
    private int aliases;

    QueryGenerator(Random random, World world, Grammar grammar) {
        this.random = random;

        this.grammar = grammar;
        this.tame = random.nextBoolean();
        tables.putAll(world.shown);
        if (chance(25) || tables.isEmpty()) {
            world.hiddenNames.forEach(name -> tables.put(name, DERIVED));
        }
    }

    String statement() {
        boolean recursive = chance(20);
        StringJoiner with = new StringJoiner(", ", recursive ? "WITH RECURSIVE " : "WITH ", " ").setEmptyValue("");
        if (recursive) {
            with.add("walk AS (" + walk() + ")");
            tables.put("*walk", DERIVED);
        } else if (chance(4)) {
            // An entry may take the name of a table, hidden or not, that its own body and the rules do not mean by it.
            List<String> names = new ArrayList<>(List.of("recent", "customers", "orders", "members"));
            Collections.shuffle(names, random);
            names = names.subList(0, 1 + random.nextInt(2));
            commonTables.addAll(names);
            for (String name : names) {
                with.add(name + " AS (" + derived(1) + ")");
                tables.put("*" + name, DERIVED);
            }
        }
        if (chance(8)) {
            return with + derived(1) + pick(" UNION ", " UNION ALL ", " EXCEPT ", " INTERSECT ") + derived(1);
        }
        List<Item> items = new ArrayList<>();
        String from = from(items, 2) + where(items, List.of(), 2);
        return with + outermost(items, from);
    }

    private String walk() {
        List<Item> first = new ArrayList<>();
        List<Item> next = new ArrayList<>();
        String start = " FROM " + item(first, 0) + where(first, List.of(), 0);
        String step = " FROM walk JOIN " + item(next, 0) + " ON " + next.get(0).name() + ".id = walk.id + 1"
                + where(next, List.of(), 0);
        return "SELECT %1$s.id, %1$s.qty, %1$s.code%2$s UNION SELECT %3$s.id, %3$s.qty, %3$s.code%4$s"
                .formatted(first.get(0).name(), start, next.get(0).name(), step);
    }

    private String outermost(List<Item> items, String from) {
        Item first = items.get(0);
        return switch (random.nextInt(9)) {
            case 0 -> "SELECT " + pick("*", first.name() + ".*") + from;
            case 1 -> "SELECT count(*), sum(" + number(items, 1) + "), max(" + text(items) + ")" + from;
            case 2 -> {
                String key = column(items, true);
                yield "SELECT " + key + ", count(*) AS n" + from + " GROUP BY " + key
                        + pick(
                                "",
                                " HAVING count(*) > 1",
                                " HAVING " + key + " > 2",
                                " HAVING count(*) < " + count(List.of()),
                                " HAVING sum(" + number(items, 1) + ") > 1");
            }
            case 3 ->
                "SELECT " + first.name() + ".id, " + column(List.of(first), false) + ", count(*)" + from + " GROUP BY "
                        + first.name() + ".id" + (first.columns().size() > 4 ? "" : ", 2");
            case 4 ->
                "SELECT " + first.name() + ".id, " + pick("rank()", "count(*)") + " OVER (PARTITION BY "
                        + column(items, true) + " ORDER BY " + value(items) + " + " + first.name() + ".id) AS w" + from;
            case 5 ->
                "SELECT " + pick("", "DISTINCT ") + value(items) + " AS a, " + column(items, true) + " AS b" + from
                        + " ORDER BY 1 DESC, 2 LIMIT 3";
            case 6 -> "SELECT " + column(items, true) + " AS a" + from + " ORDER BY " + count(items) + ", 1 LIMIT 3";
            default -> "SELECT " + value(items) + ", " + text(items) + ", " + number(items, 2) + from;
        };
    }

    private String count(List<Item> outer) {
        return subquery(outer, 1, inner -> "count(*)");
    }

    /** Even a tame query may select what could fail, since that is computed only for rows that are shown. */
    private String value(List<Item> items) {
        return chance(2) ? trap(items) : column(items, true);
    }

    private String derived(int depth) {
        List<Item> items = new ArrayList<>();
        String from = from(items, depth) + where(items, List.of(), depth);
        String name = items.get(0).name();
        return switch (random.nextInt(5)) {
            case 0 ->
                "SELECT " + name + ".id AS id, count(*) AS qty, min(" + name + ".code) AS code" + from + " GROUP BY "
                        + name + ".id";
            default ->
                "SELECT " + pick("", "", "DISTINCT ") + name + ".id AS id, " + number(items, 0) + " AS qty, " + name
                        + ".code AS code" + from;
        };
    }

    private String from(List<Item> items, int depth) {
        StringBuilder from = new StringBuilder(" FROM " + item(items, depth));
        boolean commas = chance(6);
        for (int joined = 0, joins = pick(0, 0, 1, 1, depth); joined < joins; joined++) {
            List<Item> before = List.copyOf(items);
            String item = item(items, depth);
            if (!commas && joined == 0 && chance(6)) {
                String join = pick(grammar.joins()) + " " + item;
                from.append(chance(3) ? " NATURAL " + join : " " + join + pick(" USING (id)", " USING (qty)"));
                continue;
            }
            String link = column(before, true) + " = " + column(items.subList(before.size(), items.size()), true);
            from.append(
                    commas
                            ? ", " + item
                            : " " + pick(grammar.joins()) + " " + item + " ON " + link
                                    + (chance(2) ? " AND " + condition(items, List.of(), depth - 1) : ""));
        }
        if (grammar.hasLateral() && depth == 2 && chance(10)) {
            List<Item> inner = new ArrayList<>();
            String rows = " FROM " + item(inner, 0) + where(inner, items, 0);
            String alias = "t" + ++aliases;
            from.append(", LATERAL (SELECT %1$s.id, %1$s.qty, %1$s.code%2$s) %3$s"
                    .formatted(inner.get(0).name(), rows, alias));
            items.add(new Item(alias, DERIVED));
        }
        return from.toString();
    }

    private String item(List<Item> items, int depth) {
        String alias = "t" + ++aliases;
        if (depth > 0 && chance(6)) {
            String query = derived(depth - 1);
            items.add(new Item(alias, DERIVED));
            String entry = pick("inside", "products");
            // MariaDB does not look for the outer entries from there.
            boolean nests = chance(4) && !query.contains(entry) && !query.contains("walk") && commonTables.isEmpty();
            return (nests ? "(WITH " + entry + " AS (" + query + ") SELECT * FROM " + entry : "(" + query) + ") "
                    + alias;
        }
        String key = pick(List.copyOf(tables.keySet()));
        String table = key.replace("*", "");
        boolean qualified = key.equals(table) && (commonTables.contains(table) || chance(8));
        boolean bare = chance(5)
                && depth == 2
                && items.stream().noneMatch(item -> item.name().equals(table));
        items.add(new Item(bare ? table : alias, tables.get(key)));
        return (qualified ? grammar.schema() + "." : "") + table + (bare ? "" : pick(" ", " AS ") + alias);
    }

    private String where(List<Item> items, List<Item> outer, int depth) {
        StringJoiner where = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        if (!outer.isEmpty() && !chance(4)) {
            where.add(column(items, true) + " = " + column(outer, true));
        }
        for (int count = random.nextInt(3); count > 0; count--) {
            where.add(condition(items, outer, depth));
        }
        return where.toString();
    }

    private String condition(List<Item> items, List<Item> outer, int depth) {
        String column = column(items, true);
        return switch (random.nextInt(depth > 0 ? 14 : 9)) {
            case 0, 1 -> pick(items).name() + ".id = " + small();
            case 2 -> column + pick(" < ", " >= ", " <> ", " = ") + pick(small(), small(), World.POISON);
            case 3 -> column + pick(" IN (", " NOT IN (") + small() + ", " + pick(small(), World.POISON) + ")";
            case 4 -> column + pick(" IS NULL", " IS NOT NULL", " BETWEEN 2 AND 4", " NOT BETWEEN 2 AND 4");
            case 5 -> text(items) + pick(" LIKE 'z%'", " LIKE '%o%'", " = '***'", " <> 'ada'", " IS NULL");
            case 6 -> column + pick(" = ", " < ") + column(items, true);
            case 7, 8 -> number(items, depth) + pick(" > ", " <> ") + small();
            case 9 ->
                pick("", "NOT ") + "(" + condition(items, outer, depth - 1) + pick(" OR ", " AND ")
                        + condition(items, outer, depth - 1) + ")";
            case 10 -> condition(items, outer, depth - 1) + " OR " + condition(items, outer, depth - 1);
            case 11 -> pick("", "NOT ") + "EXISTS " + subquery(items, depth, inner -> pick("1", "*"));
            case 12 -> column + pick(" IN ", " NOT IN ") + subquery(items, depth, inner -> number(inner, 0));
            default ->
                tame
                        ? "coalesce(" + column + ", 0) = " + small()
                        : "CASE WHEN " + condition(items, outer, 0) + " AND " + condition(items, outer, 0) + " AND "
                                + condition(items, outer, 0) + " THEN 0 ELSE 1 END = 1";
        };
    }

    private String subquery(List<Item> outer, int depth, Function<List<Item>, String> select) {
        List<Item> items = new ArrayList<>();
        String from = from(items, Math.min(1, depth - 1)) + where(items, outer, depth - 1);
        return "(SELECT " + select.apply(items) + from + ")";
    }

    private String number(List<Item> items, int depth) {
        if (tame || chance(4)) {
            return column(items, true);
        }
        return depth > 0 && chance(4)
                ? subquery(items, depth, inner -> pick("count(*)", "max(" + number(inner, 0) + ")"))
                : trap(items);
    }

    private String trap(List<Item> items) {
        return pick(grammar.traps()).replace("#", pick(items).name());
    }

    private String text(List<Item> items) {
        String column = column(items, false);
        return chance(4) ? "lower(" + column + ")" : column;
    }

    private String column(List<Item> items, boolean numeric) {
        Item item = pick(items);
        List<String> columns = chance(150) ? World.TABLES.get("customers") : item.columns();
        return item.name() + "."
                + pick(columns.stream()
                        .filter(column -> World.NUMBERS.contains(column) == numeric)
                        .toList());
    }

    private int small() {
        return 1 + random.nextInt(6);
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
