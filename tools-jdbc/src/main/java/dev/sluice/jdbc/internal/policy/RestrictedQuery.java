package dev.sluice.jdbc.internal.policy;

import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.dialect.Dialect;
import dev.sluice.jdbc.internal.dialect.PlanNode;
import dev.sluice.jdbc.internal.policy.reply.ErrorFilter;
import dev.sluice.jdbc.internal.policy.reply.PlanFilter;
import dev.sluice.jdbc.internal.policy.rewrite.Rewritten;
import dev.sluice.result.Column;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/** A restricted account's read, rewritten. */
final class RestrictedQuery implements ReadyQuery {
    private final Rewritten query;
    private final Dialect dialect;
    private final Catalog visible;

    RestrictedQuery(Rewritten query, Dialect dialect, Catalog visible) {
        this.query = query;
        this.dialect = dialect;
        this.visible = visible;
    }

    @Override
    public String sql() {
        return query.sql();
    }

    @Override
    public List<String> tables() {
        return query.sources().all().stream()
                .map(source -> source.reference().name().toString())
                .distinct()
                .toList();
    }

    @Override
    public List<Column> columns(List<Column> reported) {
        return IntStream.range(0, reported.size())
                .mapToObj(i -> new Column(
                        query.label(i, reported.get(i).name()), reported.get(i).type()))
                .toList();
    }

    @Override
    public PlanNode plan(PlanNode reported) throws SQLException {
        return new PlanFilter(query, visible).filter(reported);
    }

    @Override
    public boolean showsEstimates() {
        return !query.filtersRows();
    }

    @Override
    public ToolException failure(SQLException failure) {
        return new ErrorFilter(query).filter(dialect.explain(failure));
    }
}
