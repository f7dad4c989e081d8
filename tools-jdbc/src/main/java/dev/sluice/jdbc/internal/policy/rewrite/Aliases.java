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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Names each replaced table as the query did, and mends {@code schema.table.column}, which no alias answers to. */
final class Aliases {
    private final Sources sources;
    private final Map<Source, String> aliases = new HashMap<>();

    Aliases(Sources sources, Predicate<Source> replaced, FreshNames names) {
        this.sources = sources;
        Map<String, Set<TableName>> namesakes = sources.all().stream()
                .filter(source -> source.reference().alias().isEmpty())
                .collect(Collectors.groupingBy(
                        source -> source.name().value(),
                        Collectors.mapping(source -> source.exposure().name(), Collectors.toSet())));
        for (Source source : sources.all()) {
            if (replaced.test(source)) {
                boolean clashes = source.reference().alias().isEmpty()
                        && namesakes
                                        .getOrDefault(source.name().value(), Set.of())
                                        .size()
                                > 1
                        && hasNamesakeBeside(source);
                aliases.put(
                        source,
                        clashes
                                ? names.next(source.name().value())
                                : source.name().text());
            }
        }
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
        Query query = sources.query();
        for (Name name : query.names()) {
            List<Token> after =
                    query.tokens(new Span(name.span().end(), query.sql().length()));
            boolean star = !after.isEmpty() && after.get(0).is(".");
            List<Token> table = name.parts().subList(0, name.parts().size() - (star ? 0 : 1));
            if (table.size() < 2 || splice.touches(name.span())) {
                continue;
            }
            int end = star ? after.get(0).end() : name.parts().get(table.size()).start();
            visibility
                    .resolve(table.stream().map(Token::value).toList())
                    .flatMap(relation -> nearest(relation, name))
                    .flatMap(this::of)
                    .ifPresent(alias -> splice.replace(new Span(name.span().start(), end), alias + "."));
        }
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
