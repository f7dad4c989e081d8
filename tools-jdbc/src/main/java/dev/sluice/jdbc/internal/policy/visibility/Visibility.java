package dev.sluice.jdbc.internal.policy.visibility;

import static java.util.stream.Collectors.toSet;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.rule.Reach;
import dev.sluice.jdbc.internal.policy.rule.Rule;
import dev.sluice.jdbc.internal.policy.rule.RuleFault;
import dev.sluice.jdbc.internal.policy.rule.Rules;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The one answer to what exists for an account, with all of its policies taken together. It lasts for one call. */
public final class Visibility {
    private final Directory directory;
    private final Derivations derivations;
    private final Reach reach;
    private final List<Judge> judges;
    private final List<Rule> lookups;
    private final boolean byDatabase;
    private final ViewContents views;
    private final Map<Relation, Exposure> exposures = new HashMap<>();

    public Visibility(Rules rules, Directory directory, Derivations derivations, Reach reach) {
        this.directory = directory;
        this.derivations = derivations;
        this.reach = reach;
        this.judges = rules.sets().stream()
                .map(set -> new Judge(set, directory, derivations))
                .toList();
        this.byDatabase = rules.byDatabase();
        this.lookups = rules.lookups();
        this.views = new ViewContents(directory, derivations, judges);
    }

    public Directory directory() {
        return directory;
    }

    Derivations derivations() {
        return derivations;
    }

    /** Tells whether the connection may read a schema at all. */
    public boolean reaches(String schema) {
        return reach.includes(schema);
    }

    /** Readies the answers about many tables with a few questions to the catalog. */
    public void load(Collection<TableName> tables) throws SQLException {
        trace(directory.findAll(tables));
    }

    /** Readies, with a few questions, what it takes to judge the views among some relations. */
    public void trace(Collection<Relation> relations) throws SQLException {
        loadColumnRules(derivations.load(relations));
    }

    /** Looks up, with one question, the columns of those relations that a column rule may touch. */
    public void loadColumnRules(Collection<Relation> relations) throws SQLException {
        List<Relation> ruled = new ArrayList<>();
        for (Relation relation : new HashSet<>(relations)) {
            if (mayKeepColumnsBack(relation) || derivations.mayGenerateFromElsewhere(relation)) {
                ruled.add(relation);
            }
        }
        directory.loadFields(ruled);
    }

    boolean mayKeepColumnsBack(Relation relation) throws SQLException {
        return !columnRules(relation).isEmpty() || !filters(relation).isEmpty();
    }

    /** Returns a table unless it is missing or hidden. */
    public Optional<Relation> find(TableName name) throws SQLException {
        Optional<Relation> relation = directory.find(name);
        return relation.isPresent() && shows(relation.get()) ? relation : Optional.empty();
    }

    /** Returns those of some tables that are visible, with a few questions in all. */
    List<Relation> findAll(List<TableName> tables) throws SQLException {
        load(tables);
        List<Relation> shown = new ArrayList<>();
        for (TableName name : tables) {
            find(name).ifPresent(shown::add);
        }
        return shown;
    }

    /** Returns what a name in SQL would mean if the hidden tables did not exist. */
    public Optional<Relation> resolve(List<String> parts) throws SQLException {
        for (Relation candidate : directory.candidates(parts)) {
            if (shows(candidate)) {
                return Optional.of(candidate);
            }
        }
        return Optional.empty();
    }

    public boolean shows(Relation relation) throws SQLException {
        if (relation.kind() == Relation.Kind.SYSTEM || !reach.includes(relation.name())) {
            return false;
        }
        for (Judge judge : judges) {
            if (judge.hides(relation)) {
                return false;
            }
        }
        return !tellsPartitionKey(relation);
    }

    /** Returns why a relation is hidden, for the operator alone. */
    public Optional<String> whyHidden(Relation relation) throws SQLException {
        if (shows(relation)) {
            return Optional.empty();
        } else if (relation.kind() == Relation.Kind.SYSTEM || !reach.includes(relation.name())) {
            return Optional.of("it is the system's own, or lies in another database");
        }
        boolean mayReadOthers = mayReadOthers(relation);
        return whyHiddenByName(relation)
                .or(() -> Optional.of(
                        mayReadOthers
                                ? "it may read a hidden or ruled table, and is not under trusted_views"
                                : "it is a partition, which tells of a hidden or masked column"));
    }

    private Optional<String> whyHiddenByName(Relation relation) throws SQLException {
        for (Judge judge : judges) {
            Optional<String> rule = judge.whyHiddenByName(relation);
            if (rule.isPresent()) {
                return rule;
            }
        }
        return Optional.empty();
    }

    /** Tells whether rows may be found by the real value of a masked column. */
    public boolean allowsLookup(Relation relation, String column) throws SQLException {
        String home = directory.home();
        return directory.lineage(relation).stream()
                .anyMatch(table -> lookups.stream()
                        .anyMatch(rule -> rule.table().matches(table, home) && rule.matchesColumn(column)));
    }

    /** That a row lies in a partition tells of the value by which it was put there. */
    private boolean tellsPartitionKey(Relation relation) throws SQLException {
        if (relation.kind() != Relation.Kind.CHILD || columnRules(relation).isEmpty()) {
            return false;
        }
        Set<String> secret = keptBack(
                        directory.fields(relation), exposure(relation).columns())
                .map(Field::name)
                .collect(toSet());
        List<TableName> lineage = directory.lineage(relation);
        for (TableName ancestor : lineage.subList(1, lineage.size())) {
            Optional<Relation> parent = directory.find(ancestor);
            if (parent.isEmpty()
                    || directory.fields(parent.get()).stream()
                            .anyMatch(field -> field.partitionKey() && secret.contains(field.name()))) {
                return true;
            }
        }
        return false;
    }

    private static Stream<Field> keptBack(List<Field> fields, List<ShownColumn> shown) {
        Set<String> unmasked = ShownColumn.unmaskedNames(shown);
        return fields.stream().filter(field -> !unmasked.contains(field.name()));
    }

    /** Tells whether a relation is hidden by no rule of its own, but for what it reads. */
    public boolean hidesOnlyForItsSources(Relation relation) throws SQLException {
        return mayReadOthers(relation) && whyHiddenByName(relation).isEmpty() && !shows(relation);
    }

    private boolean mayReadOthers(Relation relation) throws SQLException {
        return relation.kind() == Relation.Kind.DERIVED || directory.hasForeignRows(relation);
    }

    /** Tells whether a column of a visible table is masked. */
    public boolean masks(TableName table, String column) throws SQLException {
        Optional<Relation> relation = find(table);
        return relation.isPresent()
                && rules(Rule.Kind.MASK, relation.get()).stream().anyMatch(rule -> rule.matchesColumn(column));
    }

    /** Tells whether the account may read a relation directly, because no rule touches it. */
    public boolean leavesOpen(Relation relation) throws SQLException {
        if (byDatabase || !shows(relation) || !filters(relation).isEmpty() || views.readsSecrets(relation)) {
            return false;
        }
        return (columnRules(relation).isEmpty()
                        && derivations.generatedFromElsewhere(relation).isEmpty())
                || exposure(relation).isOpen();
    }

    public List<Rule> filters(Relation relation) throws SQLException {
        return rules(Rule.Kind.ROWS, relation);
    }

    /** Returns the names of the columns that a visible relation has and the account does not see. */
    Set<String> hiddenColumns(Relation relation) throws SQLException {
        return mayKeepColumnsBack(relation) ? exposure(relation).hidden() : Set.of();
    }

    /**
     * Returns what the account sees of a visible relation.
     *
     * @throws ToolException {@code policy_error} if a rule names a column that it lacks
     */
    public Exposure exposure(Relation relation) throws SQLException {
        Exposure exposure = exposures.get(relation);
        if (exposure == null) {
            exposure = expose(relation);
            exposures.put(relation, exposure);
        }
        return exposure;
    }

    /** Returns what the account sees of those among some tables that are visible, with a few questions in all. */
    public List<Exposure> exposures(List<TableName> tables) throws SQLException {
        List<Relation> shown = findAll(tables);
        directory.loadFields(shown);
        List<Exposure> all = new ArrayList<>();
        for (Relation relation : shown) {
            all.add(exposure(relation));
        }
        return all;
    }

    private Exposure expose(Relation relation) throws SQLException {
        List<Field> fields = directory.fields(relation);
        for (Rule rule : columnRules(relation)) {
            if (rule.isLiteral()
                    && !rule.isOptional()
                    && fields.stream().noneMatch(field -> rule.matchesColumn(field.name()))) {
                throw RuleFault.noMatch(rule);
            }
        }
        Predicate<String> hidden = column -> false;
        for (Judge judge : judges) {
            hidden = hidden.or(judge.hiddenColumns(relation));
        }
        hidden = hidden.or(mayBeMisnamed(relation, fields, hidden)::contains);
        hidden = hidden.or(hiddenUnlessListed(relation, fields)::contains)
                .or(derivations.generatedFromElsewhere(relation)::contains);
        List<TableName> lineage = directory.lineage(relation);
        List<Rule> masks = rules(Rule.Kind.MASK, relation);
        ColumnRuling columns = new ColumnRuling(fields, hidden, masks);
        // A column that only a child has is no secret merely for being missing here.
        Predicate<String> ruled = hidden.or(name -> masks.stream().anyMatch(mask -> mask.matchesColumn(name)));
        boolean readsSecrets = views.readsSecrets(relation);
        List<Field> keptBack = keptBack(fields, columns.shown()).toList();
        // A view may group, join or sort by anything, with no index at all.
        boolean ranksBySecret = mayReadOthers(relation)
                ? readsSecrets || !keptBack.isEmpty() || !filters(relation).isEmpty()
                : keptBack.stream().anyMatch(field -> field.indexed() || field.partitionKey());
        return new Exposure(
                relation,
                lineage.get(lineage.size() - 1).name(),
                columns.shown(),
                columns.key(),
                columns.hidden(),
                filters(relation),
                readsSecrets,
                ranksBySecret,
                keptBack.stream()
                        .anyMatch(field -> field.partitionKey()
                                && (field.isNameable() || field.computedFrom() != null || ruled.test(field.name()))),
                views.orderOf(relation, columns.shown(), readsSecrets),
                byDatabase);
    }

    /** Returns the words that a view's column is computed from, or nothing if it could be any of its tables' columns. */
    public Optional<Set<String>> wordsBehind(Relation view, String column) throws SQLException {
        return views.wordsBehind(view, column);
    }

    /**
     * Returns the columns that a rule would hide or mask, but for spaces or had a file's header been read otherwise. A list
     * of columns counts only against the name of another column, since it lists no word of a title.
     */
    private Set<String> mayBeMisnamed(Relation relation, List<Field> fields, Predicate<String> hidden)
            throws SQLException {
        List<Rule> rules = columnRules(relation);
        Set<String> names = fields.stream().map(Field::name).collect(toSet());
        return fields.stream()
                .filter(field -> field.inferred().otherNames().stream().anyMatch(hidden.and(names::contains))
                        || rules.stream()
                                .anyMatch(rule -> rule.kind() != Rule.Kind.COLUMNS
                                        && !rule.matchesColumn(field.name())
                                        && (rule.matchesColumn(field.name().strip())
                                                || field.inferred().otherNames().stream()
                                                        .anyMatch(rule::matchesColumn))))
                .map(Field::name)
                .collect(toSet());
    }

    /**
     * Returns, of a file's columns that no rule asks for, those that only some records have, which may be filtered-out
     * ones, and those whose real names a rule on names cannot know.
     */
    private Set<String> hiddenUnlessListed(Relation relation, List<Field> fields) throws SQLException {
        List<Rule> listed = rules(Rule.Kind.COLUMNS, relation);
        boolean filtered = !filters(relation).isEmpty();
        boolean goesByNames = columnRules(relation).stream().anyMatch(rule -> rule.kind() != Rule.Kind.COLUMNS);
        return fields.stream()
                .filter(field -> (filtered && field.inferred().name())
                        || (goesByNames && field.inferred().mayHaveAnyName()))
                .map(Field::name)
                .filter(name -> listed.stream()
                        .noneMatch(rule -> !rule.isDerived() && rule.isLiteral() && rule.matchesColumn(name)))
                .collect(toSet());
    }

    private List<Rule> columnRules(Relation relation) throws SQLException {
        List<Rule> rules = new ArrayList<>();
        for (Judge judge : judges) {
            rules.addAll(judge.columnRules(relation));
        }
        return rules;
    }

    /** Returns the rules of one kind that bear on a relation. */
    public List<Rule> rules(Rule.Kind kind, Relation relation) throws SQLException {
        List<Rule> rules = new ArrayList<>();
        for (Judge judge : judges) {
            rules.addAll(judge.on(kind, relation));
        }
        return rules;
    }
}
