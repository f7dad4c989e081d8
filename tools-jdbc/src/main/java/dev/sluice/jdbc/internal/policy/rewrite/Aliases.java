package dev.sluice.jdbc.internal.policy.rewrite;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.policy.fence.Source;
import dev.sluice.jdbc.internal.policy.fence.Sources;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.jdbc.internal.sql.Span;
import dev.sluice.jdbc.internal.sql.Token;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names each replaced table as the query did, and mends {@code schema.table.column}, which no alias answers to. */
final class Aliases {
    private final Sources sources;
    private final Map<Source, String> aliases = new HashMap<>();
    private final Set<Source> renamed = new HashSet<>();

    Aliases(Sources sources, Predicate<Source> replaced, FreshNames names) {
        this.sources = sources;
        Map<String, Set<TableName>> namesakes = sources.all().stream()
                .filter(source -> source.reference().alias().isEmpty())
                .collect(Collectors.groupingBy(
                        source -> source.name().value(),
                        Collectors.mapping(source -> source.exposure().name(), Collectors.toSet())));
        Set<Source> contested = contested();
        for (Source source : sources.all()) {
            if (!replaced.test(source)) {
                continue;
            }
            String name = source.name().value();
            boolean shared = namesakes.getOrDefault(name, Set.of()).size() > 1;
            if (source.reference().alias().isEmpty()
                    && (contested.contains(source) || (shared && hasNamesakeBeside(source)))) {
                renamed.add(source);
            }
            aliases.put(
                    source,
                    renamed.contains(source) ? names.next(name) : source.name().text());
        }
    }

    /** Returns the tables that a column tells from an inner or outer namesake by their schema alone. */
    private Set<Source> contested() {
        Set<Source> contested = new HashSet<>();
        for (Name name : sources.query().names()) {
            List<Token> table = tableOf(name);
            if (table.size() > 1) {
                List<Optional<Source>> meanings =
                        meanings(table.get(table.size() - 1)).toList();
                long tables = meanings.stream()
                        .map(meaning -> meaning.map(source -> source.exposure().name()))
                        .distinct()
                        .count();
                if (tables > 1) {
                    meanings.forEach(meaning -> meaning.ifPresent(contested::add));
                }
            }
        }
        return contested;
    }

    /** Returns what goes by a name in each query around it, the innermost first, if that is a stored table. */
    private Stream<Optional<Source>> meanings(Token table) {
        return sources.around(table.span()).stream()
                .map(sources::scope)
                .filter(scope -> scope.has(table.value()))
                .map(scope -> scope.named(table.value()));
    }

    /** Two schemas' tables of one name may share a FROM clause, which two aliases may not. */
    private boolean hasNamesakeBeside(Source source) {
        return sources.around(source.reference().span()).stream()
                .limit(1)
                .flatMap(block -> sources.scope(block).sources().stream())
                .anyMatch(other -> other.reference().alias().isEmpty()
                        && other.name().value().equals(source.name().value())
                        && !other.exposure().name().equals(source.exposure().name()));
    }

    /** Returns the alias of a source that is replaced. */
    Optional<String> of(Source source) {
        return Optional.ofNullable(aliases.get(source));
    }

    void mendQualifiedColumns(Visibility visibility, Splice splice) throws SQLException {
        for (Name name : sources.query().names()) {
            List<Token> table = tableOf(name);
            if (table.isEmpty() || (table.size() == 1 && renamed.isEmpty()) || splice.touches(name.span())) {
                continue;
            }
            Optional<Source> source = table.size() == 1
                    ? meanings(table.get(0)).findFirst().flatMap(nearest -> nearest.filter(renamed::contains))
                    : visibility
                            .resolve(table.stream().map(Token::value).toList())
                            .flatMap(relation -> nearest(relation, name));
            int end = dotAfter(name)
                    .map(Token::end)
                    .orElseGet(() -> name.parts().get(table.size()).start());
            source.flatMap(this::of)
                    .ifPresent(alias -> splice.replace(new Span(name.span().start(), end), alias + "."));
        }
    }

    /** Returns the parts of a name that stand before its column, or before its star. */
    private List<Token> tableOf(Name name) {
        return name.parts().subList(0, name.parts().size() - (dotAfter(name).isPresent() ? 0 : 1));
    }

    private Optional<Token> dotAfter(Name name) {
        Query query = sources.query();
        return query.tokens(new Span(name.span().end(), query.sql().length())).stream()
                .findFirst()
                .filter(token -> token.is("."));
    }

    private Optional<Source> nearest(Relation relation, Name name) {
        return sources.around(name.span()).stream()
                .flatMap(block -> sources.scope(block).sources().stream())
                .filter(source -> source.exposure().relation().equals(relation)
                        && source.name()
                                .value()
                                .equalsIgnoreCase(relation.name().name()))
                .findFirst();
    }
}
