package dev.sluice.jdbc.internal.policy.visibility;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.policy.rule.RuleSet;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Relation;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What one policy, taken alone, says of each relation. A partition or child table takes its parents' rules. */
final class Judge {
    private final RuleSet rules;
    private final Directory directory;
    private final Derivations derivations;
    private final Map<Relation, Boolean> exposing = new HashMap<>();

    Judge(RuleSet rules, Directory directory, Derivations derivations) {
        this.rules = rules;
        this.directory = directory;
        this.derivations = derivations;
    }

    List<Rule> on(Rule.Kind kind, Relation relation) throws SQLException {
        if (relation.kind() != Relation.Kind.CHILD) {
            return rules.on(kind, relation.name(), directory.home());
        }
        Set<Rule> found = new LinkedHashSet<>();
        for (TableName table : directory.lineage(relation)) {
            found.addAll(rules.on(kind, table, directory.home()));
        }
        return List.copyOf(found);
    }

    boolean hides(Relation relation) throws SQLException {
        return whyHiddenByName(relation).isPresent() || exposesSources(relation);
    }

    /** Returns the rule that hides a relation whatever it reads, in words for the operator. */
    Optional<String> whyHiddenByName(Relation relation) throws SQLException {
        if (rules.listsTables() && !isListed(Rule.Kind.TABLES, relation)) {
            return Optional.of(rules.isLock() ? "lock: it is not listed as it is now" : "tables: it is not listed");
        }
        Optional<String> hiding =
                on(Rule.Kind.HIDE_TABLES, relation).stream().findFirst().map(Rule::toString);
        if (hiding.isEmpty() && rules.tenant().isPresent() && !isListed(Rule.Kind.TENANT, relation)) {
            return Optional.of("tenant: it has no owner");
        }
        return hiding;
    }

    /** Tells whether rules of a kind name every topmost table that shows these rows. */
    private boolean isListed(Rule.Kind kind, Relation relation) throws SQLException {
        for (TableName table : directory.lineage(relation)) {
            boolean topmost = relation.kind() != Relation.Kind.CHILD
                    || !directory.parents().containsKey(table);
            if (topmost && rules.on(kind, table, directory.home()).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    /** Returns the test of which of a relation's columns this policy hides. */
    Predicate<String> hiddenColumns(Relation relation) throws SQLException {
        List<Rule> only = on(Rule.Kind.COLUMNS, relation);
        List<Rule> hidden = on(Rule.Kind.HIDE_COLUMNS, relation);
        return column -> (!only.isEmpty() && !anyMatches(only, column)) || anyMatches(hidden, column);
    }

    /** Returns the rules that may hide or mask a column of a relation. */
    List<Rule> columnRules(Relation relation) throws SQLException {
        List<Rule> found = new ArrayList<>(on(Rule.Kind.COLUMNS, relation));
        found.addAll(on(Rule.Kind.HIDE_COLUMNS, relation));
        found.addAll(on(Rule.Kind.MASK, relation));
        return found;
    }

    private boolean exposesSources(Relation relation) throws SQLException {
        if (!on(Rule.Kind.TRUSTED_VIEWS, relation).isEmpty()) {
            return false;
        } else if (relation.kind() != Relation.Kind.DERIVED) {
            return directory.hasForeignRows(relation);
        }
        // Put down as exposing while it is judged, so that views which read each other end hidden.
        Boolean known = exposing.putIfAbsent(relation, true);
        if (known != null) {
            return known;
        }
        Optional<List<Relation>> sources = derivations.sourcesOf(relation);
        if (sources.isEmpty()) {
            return true;
        }
        for (Relation source : sources.get()) {
            if (source.kind() == Relation.Kind.SYSTEM || hides(source) || narrows(source)) {
                return true;
            }
        }
        exposing.put(relation, false);
        return false;
    }

    private boolean narrows(Relation relation) throws SQLException {
        if (rules.isLock()) {
            return directory.fields(relation).stream().map(Field::name).anyMatch(hiddenColumns(relation));
        } else if (!on(Rule.Kind.ROWS, relation).isEmpty()
                || !on(Rule.Kind.COLUMNS, relation).isEmpty()
                || !derivations.generatedFromElsewhere(relation).isEmpty()) {
            return true;
        }
        List<Rule> columnRules = columnRules(relation);
        if (columnRules.isEmpty()) {
            return false;
        }
        List<Field> fields = directory.fields(relation);
        return fields.isEmpty()
                || fields.contains(Field.UNDISCLOSED)
                || fields.stream()
                        .flatMap(
                                field -> Stream.concat(Stream.of(field.name()), field.inferred().otherNames().stream()))
                        .anyMatch(name -> name.equals(Field.Inferred.ANY_NAME) || anyMatches(columnRules, name));
    }

    private static boolean anyMatches(List<Rule> rules, String column) {
        return rules.stream().anyMatch(rule -> rule.matchesColumn(column));
    }
}
