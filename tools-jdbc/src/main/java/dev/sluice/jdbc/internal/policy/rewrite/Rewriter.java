package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.TableLookup;
import dev.sluice.jdbc.internal.dialect.Dialect;
import dev.sluice.jdbc.internal.policy.fence.Harmlessness;
import dev.sluice.jdbc.internal.policy.fence.Source;
import dev.sluice.jdbc.internal.policy.fence.Sources;
import dev.sluice.jdbc.internal.policy.visibility.Directory;
import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.Quirk;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Alias;
import dev.sluice.jdbc.internal.sql.CommonTable;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds one guarded query to an account's policy. */
public final class Rewriter {
    private final Query query;
    private final Dialect dialect;
    private final Visibility visibility;
    private final Catalog visible;
    private final RuleCompiler compiler;
    private final Splice splice;
    private final FreshNames names;
    private final Preamble preamble;
    private final Wanted wanted;
    private final Stars stars;

    public Rewriter(Query query, Dialect dialect, Visibility visibility, Catalog visible, RuleCompiler compiler) {
        this.query = query;
        this.dialect = dialect;
        this.visibility = visibility;
        this.visible = visible;
        this.compiler = compiler;
        this.splice = new Splice(query.sql());
        this.names = new FreshNames(query.sql());
        this.preamble = new Preamble(names, dialect.policy());
        this.wanted = new Wanted(query);
        this.stars = new Stars(query);
    }

    /**
     * Returns the SQL to run.
     *
     * @throws ToolException {@code not_found} for a table that is hidden or missing
     */
    public Rewritten rewrite() throws SQLException {
        Sources sources = resolve();
        Replacements replacements = new Replacements(sources, dialect, preamble, wanted);
        Modifiers modifiers = new Modifiers(query, visible);
        boolean filtersAtScan = true;

        for (Source source : sources.all()) {
            if (!source.exposure().isOpen()) {
                RuledTable table = compiler.compile(source.exposure());
                replacements.define(source, table, modifiers.from(source, table));
                filtersAtScan &= table.filtersAtScan();
            }
        }
        Aliases aliases = new Aliases(sources, replacements::replaces, names);
        replaceTables(sources, replacements, aliases, filtersAtScan);
        renameCommonTables();
        stars.spellOut(sources, aliases::of, splice);
        aliases.mendQualifiedColumns(visibility, splice);
        if (dialect.policy().has(Quirk.GROUPS_BY_STORED_KEY)) {
            new KeyGrouping(sources, splice).mend(aliases::of);
        }
        if (sources.all().stream().anyMatch(replacements::replaces)) {
            modifiers.requirePeriodsOnTables(sources.all());
            modifiers.dropHints(splice);
        }
        new Backstop(query, visibility, splice).raise(preamble, names);
        return new Rewritten(sources, splice, names, preamble.addTo(query, splice), filtersAtScan);
    }

    private Sources resolve() throws SQLException {
        Directory directory = visibility.directory();
        directory.load(wanted.words());
        List<TableReference> references = query.storedTables();
        List<Relation> candidates = new ArrayList<>();
        for (TableReference reference : references) {
            candidates.addAll(directory.candidates(parts(reference)));
        }
        visibility.trace(candidates);
        List<Relation> relations = new ArrayList<>();
        for (TableReference reference : references) {
            Optional<Relation> relation = visibility.resolve(parts(reference));
            if (relation.isEmpty()) {
                throw TableLookup.notFound(visible, reference.name().toString());
            }
            relations.add(relation.get());
        }
        directory.loadFields(relations);
        List<Source> sources = new ArrayList<>();
        for (int i = 0; i < references.size(); i++) {
            Exposure exposure = visibility.exposure(relations.get(i));
            TableReference reference = references.get(i);
            sources.add(new Source(reference, exposure, wanted.columnsOf(exposure, stars.canSkipColumnsOf(reference))));
        }
        return new Sources(query, dialect.policy(), sources);
    }

    private static List<String> parts(TableReference reference) {
        return reference.name().parts().stream().map(Token::value).toList();
    }

    private void replaceTables(Sources sources, Replacements replacements, Aliases aliases, boolean filtersAtScan) {
        boolean fenced =
                sources.all().stream().anyMatch(source -> source.exposure().isFiltered())
                        && !Harmlessness.holds(sources, filtersAtScan);
        for (Source source : sources.all()) {
            TableReference reference = source.reference();
            Optional<String> alias = aliases.of(source);
            if (alias.isPresent()) {
                String rows = (fenced && source.exposure().isFiltered())
                                || maySearchHiddenColumns(source)
                                || mayTakeAnothersSortKey(source)
                        ? replacements.fenced(source)
                        : replacements.unfenced(source);
                splice.replace(reference.span(), standIn(reference, rows, alias.get()));
            } else if (visibility.directory().metAs(reference.name().simple()).size() > 1) {
                // Its bare name might find a hidden namesake first, or the shadow of one.
                splice.replace(reference.name().span(), replacements.unfenced(source));
            }
        }
    }

    /** A search cannot pass a fence, and so cannot reach the index. */
    private boolean maySearchHiddenColumns(Source source) {
        return dialect.policy().has(Quirk.SEARCHES_NAME_COLUMNS)
                && source.exposure().relation().kind() == Relation.Kind.DERIVED
                && wanted.says("match");
    }

    /** Behind a fence, its columns go by its alias alone. */
    private boolean mayTakeAnothersSortKey(Source source) {
        String stored = source.exposure().ruledAs();
        return dialect.policy().has(Quirk.SORTS_BY_STORED_NAMES)
                && !source.name().value().equals(stored)
                && wanted.maySortBy(stored);
    }

    private String standIn(TableReference reference, String rows, String alias) {
        String columns =
                reference.alias().flatMap(Alias::columns).map(query::text).orElse("");
        return switch (reference.place()) {
            case FROM -> rows + " AS " + alias + columns;
            case TABLE_QUERY -> "SELECT * FROM " + rows + " AS " + alias;
            case OPERAND -> rows;
        };
    }

    /** Under its own name, a caller's entry could clash with a shadow, or be found by a rule that the reader misread. */
    private void renameCommonTables() {
        Map<Integer, String> renamed = new HashMap<>();
        for (CommonTable table : query.commonTables()) {
            String name = names.next(table.name().value());
            renamed.put(table.name().start(), name);
            splice.replace(table.name().span(), name);
        }
        for (TableReference reference : query.tables()) {
            reference.commonTable().ifPresent(table -> {
                boolean needsAlias = reference.place() == TableReference.Place.FROM
                        && reference.alias().isEmpty();
                Span span = reference.name().span();
                splice.replace(span, renamed.get(table.name().start()) + (needsAlias ? " AS " + query.text(span) : ""));
            });
        }
    }
}
