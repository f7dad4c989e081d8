package dev.sluice.jdbc.internal.policy.tenant;

import dev.sluice.access.Tenant.DeclaredKey;
import dev.sluice.access.Tenant.ReferencedBy;
import dev.sluice.access.Tenant.UndeclaredKey;
import dev.sluice.access.Tenant.Via;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.ForeignKey;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.rule.TablePattern;
import dev.sluice.jdbc.internal.policy.tenant.Ownership.ByKey;
import dev.sluice.result.ToolException;
import java.util.List;
import java.util.Optional;

/** Finds what the names in a {@code tenant} block mean. Each method throws {@code policy_error} if one is wrong. */
final class TenantNames {
    /** A column, by the names that the catalog has. */
    record TableAndColumn(Table table, String column) {}

    private final KeyGraph graph;
    private final boolean engineHasKeys;

    TenantNames(KeyGraph graph, boolean engineHasKeys) {
        this.graph = graph;
        this.engineHasKeys = engineHasKeys;
    }

    /** Returns a column that tells its table's rows apart. Any other would give one row to several tenants. */
    TableAndColumn key(String name, String setting) {
        TableAndColumn found = column(name, setting);
        Table table = found.table();
        if (engineHasKeys && !table.isUnique(List.of(found.column()))) {
            String instead = table.primaryKey().size() == 1
                    ? "Write " + setting + ": " + graph.nameOf(table.name()) + "."
                            + table.primaryKey().get(0) + ", or give"
                    : "Give";
            throw fault(table, setting + ": " + name + " is no key of its table. " + instead + " it a unique index");
        }
        return found;
    }

    private TableAndColumn column(String name, String setting) {
        int dot = name.lastIndexOf('.');
        Table table = table(name.substring(0, dot), setting);
        return new TableAndColumn(table, column(table, name.substring(dot + 1), setting));
    }

    private String column(Table table, String name, String setting) {
        return KeyGraph.column(table, name)
                .orElseThrow(() -> fault(
                        table,
                        setting + ": " + graph.nameOf(table.name()) + " has no column " + Texts.quote(name) + ". "
                                + Texts.choices(name, table.columnNames())));
    }

    Table table(String name, String setting) {
        List<Table> tables = graph.matching(new TablePattern(name));
        if (tables.size() == 1) {
            return tables.get(0);
        }
        List<String> known =
                graph.tables().stream().map(table -> graph.nameOf(table.name())).toList();
        return tables.stream()
                .filter(table -> graph.nameOf(table.name()).equals(name))
                .findFirst()
                .orElseThrow(() -> RuleFault.closing(
                        "tenant",
                        name,
                        "tenant " + setting + ": " + Texts.quote(name) + " names no table that the login can see. "
                                + Texts.choices(name, known)));
    }

    ByKey follow(Table table, Via via) {
        if (via instanceof DeclaredKey declared) {
            return declared(table, column(table, declared.column(), "via"));
        } else if (via instanceof UndeclaredKey undeclared) {
            String column = column(table, undeclared.column(), "via");
            TableAndColumn target = key(undeclared.references(), "references");
            ForeignKey key =
                    new ForeignKey(table.name(), List.of(column), target.table().name(), List.of(target.column()));
            refuse(table, key, graph.ambiguousKeys().whyLoose(key));
            return new ByKey(key, false, "follows " + column + " to " + graph.nameOf(key.target()) + ", as via says");
        }
        return reversed(table, column(((ReferencedBy) via).column(), "referenced_by"));
    }

    private ByKey declared(Table table, String column) {
        List<ForeignKey> keys = keysWith(table.foreignKeys(), column);
        if (keys.size() != 1) {
            String name = graph.nameOf(table.name());
            throw fault(
                    table,
                    "via: %s.%s is in %s. Write %s: {column: %s, references: TABLE.COLUMN}"
                            .formatted(name, column, keys.isEmpty() ? "no foreign key" : "several keys", name, column));
        }
        ForeignKey key = keys.get(0);
        refuse(table, key, graph.ambiguousKeys().whyAmbiguous(key));
        return new ByKey(
                key, false, "follows " + KeyGraph.spell(key) + " to " + graph.nameOf(key.target()) + ", as via says");
    }

    private ByKey reversed(Table table, TableAndColumn referrer) {
        TableName other = referrer.table().name();
        List<ForeignKey> declared = keysWith(referrer.table().foreignKeys(), referrer.column());
        Optional<ForeignKey> toTable = declared.stream()
                .filter(key -> key.target().equals(table.name()))
                .findFirst();
        String referring = graph.nameOf(other) + "." + referrer.column();
        if (toTable.isEmpty() && (!declared.isEmpty() || table.primaryKey().size() != 1)) {
            throw fault(
                    table,
                    "referenced_by: " + referring + " is not known to point to " + graph.nameOf(table.name())
                            + ". Name a column that does, or give that table a rows rule");
        }
        ForeignKey key = toTable.orElseGet(
                () -> new ForeignKey(other, List.of(referrer.column()), table.name(), table.primaryKey()));
        refuse(table, key, graph.ambiguousKeys().whyLoose(key));
        return new ByKey(
                new ForeignKey(table.name(), key.targetColumns(), other, key.columns()),
                true,
                "has the rows that " + referring + " points to, as via says");
    }

    private void refuse(Table table, ForeignKey key, Optional<String> ambiguity) {
        if (ambiguity.isPresent()) {
            throw fault(
                    table,
                    "via: " + KeyGraph.spell(key) + " points to columns of " + graph.nameOf(key.target()) + " that "
                            + ambiguity.get() + ". Mend the schema, choose another key, or write a rows rule");
        }
    }

    /** A key of that column alone is meant before one that has it among others. */
    private static List<ForeignKey> keysWith(List<ForeignKey> keys, String column) {
        List<ForeignKey> having = keys.stream()
                .distinct()
                .filter(key -> key.columns().contains(column))
                .toList();
        List<ForeignKey> alone =
                having.stream().filter(key -> key.columns().size() == 1).toList();
        return alone.isEmpty() ? having : alone;
    }

    ToolException fault(Table table, String detail) {
        return RuleFault.closing("tenant", graph.nameOf(table.name()), "tenant " + detail);
    }
}
