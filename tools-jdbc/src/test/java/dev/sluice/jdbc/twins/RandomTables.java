package dev.sluice.jdbc.twins;

import static dev.sluice.jdbc.twins.Blueprint.choice;
import static java.util.stream.Collectors.joining;

import dev.sluice.access.Mask;
import dev.sluice.jdbc.twins.Blueprint.Column;
import dev.sluice.jdbc.twins.Blueprint.Table;
import dev.sluice.jdbc.twins.DataType.Family;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Adds tables with random names, types, rules, indexes and rows. Each has {@code id}, {@code tenant_id},
 * {@code owner_id}, {@code dept} and {@code qty}, which agree on whether a row is tenant 1's.
 */
final class RandomTables {
    /** Rows with these ids are tenant 1's, in both twins. Other ids up to {@link #LAST_ID} are other tenants'. */
    static final List<Integer> OWN_IDS = List.of(1, 4, 5, 8);

    static final int LAST_ID = 10;

    private static final String CLOSED_DEPT = "'Top\u00a0Floor'";
    private static final List<String> TABLE_NAMES =
            List.of("people", "sales", "Order Items", "naïve", "select", "it's", "docs", "t1");
    private static final List<String> COLUMN_NAMES =
            List.of("name", "amount", "Two Words", "größe", "select", "o'clock", "body", "score", "a_b");

    /** Masks, each with pairs of values that it makes alike. */
    private record Masking(Mask mask, List<String> values) {}

    private static final List<Masking> MASKINGS = List.of(
            new Masking(Mask.REDACT, List.of("'«CANARY-r¦5»'", "'«9¦CANARY-s»'", "NULL")),
            new Masking(Mask.LAST4, List.of("'«CANARY¦41111111»-1234'", "'«short¦7»'", "'«0000¦CANARY»-9876'")),
            new Masking(Mask.EMAIL_DOMAIN, List.of("'«CANARY¦zoe»@example.com'", "'«al¦CANARY»@b.org'", "'«7¦x»'")),
            new Masking(Mask.HASH, List.of("'CANARY-h'", "'8'")));

    /** A column, with its value in each row. */
    private record Cells(Column column, List<String> values) {}

    private final Blueprint plan;
    private final Flavor flavor;
    private final List<String> tableNames = new ArrayList<>(TABLE_NAMES);

    RandomTables(Blueprint plan) {
        this.plan = plan;
        this.flavor = plan.flavor;
        Collections.shuffle(tableNames, plan.random);
    }

    /** Adds the table that filters with a subquery read, and that queries join to. */
    void addOwners() {
        List<Cells> cells = List.of(
                fixed("id", DataType.INTEGER, List.of("1", "2", "3", "4")),
                fixed("tenant_id", DataType.INTEGER, List.of("1", "«2¦3»", "1", "2")),
                fixed("title", DataType.TEXT, List.of("'1x'", "'«CANARY-o¦2»'", "'3'", "'«4¦CANARY-p»'")));
        create("owners", cells);
        plan.rule(policy -> policy.rows("owners", "tenant_id = :tenant"));
    }

    /** Adds a table that has a row filter or not, and some hidden or masked columns. */
    Table add(boolean filtered) {
        String name = tableNames.remove(0);
        List<Integer> ids = IntStream.rangeClosed(1, LAST_ID)
                .filter(id -> OWN_IDS.contains(id) || (filtered && id % 3 != 1 && id != 3))
                .boxed()
                .toList();
        List<Cells> cells = new ArrayList<>(standardColumns(ids));
        List<String> names = new ArrayList<>(COLUMN_NAMES);
        Collections.shuffle(names, plan.random);
        for (String column : names.subList(0, 3 + plan.random.nextInt(4))) {
            cells.add(randomColumn(name, column, ids));
        }
        Table table = create(name, cells);
        if (filtered) {
            String filter = filter(name);
            plan.rule(policy -> policy.rows(name, filter));
        }
        if (flavor.isWritable()) {
            plan.writable.add(name);
        }
        return table;
    }

    private List<Cells> standardColumns(List<Integer> ids) {
        // Which of the other tenants' ids exist is a secret too.
        List<String> keys = ids.stream()
                .map(id -> id == 2 ? "«2¦3»" : id == 9 ? "«10¦9»" : id.toString())
                .toList();
        return List.of(
                fixed("id", DataType.INTEGER, keys),
                fixed("tenant_id", DataType.INTEGER, byOwner(ids, "1", "«2¦3»", "2")),
                fixed("owner_id", DataType.INTEGER, byOwner(ids, plan.pick("1", "3"), "«2¦4»", "«4¦2»")),
                fixed("dept", DataType.TEXT, byOwner(ids, "'Sales'", CLOSED_DEPT)),
                fixed("qty", DataType.INTEGER, byOwner(ids, "2", "«0¦5»", "«7¦0»", "0")));
    }

    private List<String> byOwner(List<Integer> ids, String own, String... others) {
        return ids.stream()
                .map(id -> OWN_IDS.contains(id) ? own : plan.pick(others))
                .toList();
    }

    private Cells randomColumn(String table, String name, List<Integer> ids) {
        if (plan.oneIn(5)) {
            Masking masking = plan.pick(MASKINGS);
            plan.rule(policy -> policy.mask(table + "." + name, masking.mask()));
            // A file's column must be text in both twins.
            Stream<String> values = ids.stream()
                    .map(id ->
                            flavor == Flavor.FILES && id == 1 ? masking.values().get(0) : plan.pick(masking.values()));
            return fixed(name, DataType.TEXT, values.toList());
        }
        boolean hidden = plan.oneIn(4);
        if (hidden) {
            plan.rule(policy -> policy.hideColumns(table + "." + name));
        }
        DataType type = plan.pick(flavor.types());
        List<String> values = new ArrayList<>();
        for (int id : ids) {
            boolean isSecret = hidden || !OWN_IDS.contains(id);
            String tame = id == 5 && plan.oneIn(2) ? "NULL" : plan.pick(type.tame());
            values.add(isSecret ? choice(secret(type), secret(type)) : tame);
        }
        if (flavor == Flavor.FILES && type.family() == Family.TEXT) {
            // The type that is inferred for a file's column may tell twins apart, so one word fixes it.
            values.set(0, "'word'");
        }
        return new Cells(new Column(name, type, hidden, guesses(values)), values);
    }

    private String secret(DataType type) {
        return plan.pick(plan.oneIn(2) ? type.tame() : type.awkward());
    }

    private static Cells fixed(String name, DataType type, List<String> values) {
        return new Cells(new Column(name, type, false, guesses(values)), values);
    }

    private static List<String> guesses(List<String> values) {
        return values.stream()
                .flatMap(value -> Stream.of(Blueprint.resolve(value, 0), Blueprint.resolve(value, 1)))
                .distinct()
                .toList();
    }

    private String filter(String table) {
        return plan.pick(
                "tenant_id = :tenant",
                "coalesce(tenant_id, 0) + 0 + 0 + 0 = :tenant",
                "dept <> " + CLOSED_DEPT,
                "owner_id IN (SELECT id FROM owners WHERE tenant_id = :tenant)",
                "EXISTS (SELECT 1 FROM owners o WHERE o.id = %s.owner_id AND o.tenant_id = :tenant)"
                        .formatted(flavor.quote(table)));
    }

    private Table create(String name, List<Cells> cells) {
        Table table = new Table(name, cells.stream().map(Cells::column).toList());
        plan.tables.add(table);
        List<List<String>> rows = IntStream.range(0, cells.get(0).values().size())
                .mapToObj(row ->
                        cells.stream().map(each -> each.values().get(row)).toList())
                .toList();
        if (flavor == Flavor.FILES) {
            writeFile(table, rows);
        } else {
            createTable(table, rows);
        }
        return table;
    }

    private void createTable(Table table, List<List<String>> rows) {
        String name = flavor.quote(table.name());
        String key = flavor.isAnyOf(Flavor.DUCKDB, Flavor.TRINO) ? "" : ", PRIMARY KEY (id)";
        plan.run(table.columns().stream()
                .map(column -> flavor.quote(column.name()) + " " + column.type().sql())
                .collect(joining(", ", "CREATE TABLE " + name + " (", key + ")")));
        plan.run(rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> typed(row.get(i), table.columns().get(i).type()))
                        .collect(joining(", ", "(", ")")))
                .collect(joining(", ", "INSERT INTO " + name + " VALUES ", "")));
        List<Column> indexable = table.columns().stream()
                .filter(column -> List.of(Family.NUMBER, Family.TEXT, Family.DATE)
                        .contains(column.type().family()))
                .toList();
        for (int i = flavor == Flavor.TRINO ? 0 : plan.random.nextInt(4); i > 0; i--) {
            String columns = Stream.generate(
                            () -> flavor.quote(plan.pick(indexable).name()))
                    .limit(1 + plan.random.nextInt(2))
                    .distinct()
                    .collect(joining(", "));
            plan.run("CREATE INDEX ix%d ON %s (%s)".formatted(plan.statements.size(), name, columns));
        }
    }

    private String typed(String value, DataType type) {
        return flavor == Flavor.TRINO ? "CAST(" + value + " AS " + type.sql() + ")" : value;
    }

    private void writeFile(Table table, List<List<String>> rows) {
        List<String> names = table.columns().stream()
                .map(column -> '"' + column.name() + '"')
                .toList();
        boolean isJson = plan.oneIn(2);
        StringBuilder text = new StringBuilder(isJson ? "" : String.join(",", names) + "\n");
        for (List<String> row : rows) {
            text.append(IntStream.range(0, row.size())
                    .mapToObj(i -> (isJson ? names.get(i) + ":" : "")
                            + row.get(i).replace('\'', '"').replace("NULL", isJson ? "null" : ""))
                    .collect(joining(",", isJson ? "{" : "", isJson ? "}\n" : "\n")));
        }
        plan.files.put(table.name() + (isJson ? ".jsonl" : ".csv"), text.toString());
    }
}
