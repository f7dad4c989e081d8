package dev.sluice.jdbc.internal.policy;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.Table;
import dev.sluice.jdbc.internal.dialect.PlanNode;
import dev.sluice.jdbc.internal.policy.pushdown.Pushdown;
import dev.sluice.jdbc.internal.policy.query.ResolvedQuery;
import dev.sluice.jdbc.internal.policy.query.TableUse;
import dev.sluice.jdbc.internal.policy.repair.QueryRepairs;
import dev.sluice.jdbc.internal.policy.repair.ResultLabels;
import dev.sluice.jdbc.internal.policy.reply.ErrorFilter;
import dev.sluice.jdbc.internal.policy.reply.PlanFilter;
import dev.sluice.jdbc.internal.policy.rewrite.FieldTrial;
import dev.sluice.jdbc.internal.policy.rewrite.Narrowings;
import dev.sluice.jdbc.internal.policy.rewrite.Rewriter;
import dev.sluice.jdbc.internal.policy.rewrite.Rewritten;
import dev.sluice.jdbc.internal.policy.rewrite.RuledTables;
import dev.sluice.jdbc.internal.policy.visibility.Exposure;
import dev.sluice.jdbc.internal.policy.visibility.ShownColumn;
import dev.sluice.jdbc.internal.policy.visibility.Visibility;
import dev.sluice.jdbc.internal.relation.Field;
import dev.sluice.jdbc.internal.relation.Literals;
import dev.sluice.jdbc.internal.relation.Relation;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Name;
import dev.sluice.jdbc.internal.sql.TableReference;
import dev.sluice.jdbc.internal.sql.Token;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.Column;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A restricted account's read, from the moment that its tables are known. */
final class RestrictedQuery implements ResolvedRead {
    private static final Set<String> INDEX_HINT_WORDS =
            Words.setOf("USE FORCE IGNORE INDEX KEY FOR JOIN ORDER GROUP BY INDEXED NOT PRIMARY");

    private final Dialect dialect;
    private final Session session;
    private final Visibility visibility;
    private final RuledTables ruledTables;
    private final Catalog visible;
    private final ResolvedQuery resolved;

    RestrictedQuery(ResolvedQuery resolved, Dialect dialect, Session session, AppliedRules rules, Catalog visible)
            throws SQLException {
        this.dialect = dialect;
        this.session = session;
        this.visibility = rules.visibility();
        this.ruledTables = rules.tables();
        this.visible = visible;
        this.resolved = resolved;
        for (TableUse table : resolved.tables()) {
            requireHintedIndexes(table);
            refuseWhatNoViewTakes(table);
            refusePartsUnderFallibleRules(table);
            refuseVirtualColumnsWithoutKey(table);
        }
    }

    /** To name a part of a table is to choose the rows that its filter meets, as a condition would. */
    private void refusePartsUnderFallibleRules(TableUse table) throws SQLException {
        Exposure exposure = table.exposure();
        if (exposure.isFiltered()
                && table.hazards().mayFail()
                && (exposure.relation().kind() == Relation.Kind.CHILD || leavesOutChildren(table))) {
            throw new ToolException(
                    ErrorCode.UNSUPPORTED_SQL,
                    "Under this account's policy, " + Texts.quote(exposure.ruledAs())
                            + " can only be read whole. Name it, without ONLY, and choose the rows with WHERE.");
        }
    }

    private boolean leavesOutChildren(TableUse table) throws SQLException {
        return table.reference().has(TableReference.Modifier.Kind.ONLY)
                && visibility.directory().hasChildren(table.exposure().name());
    }

    /** Only by its key can a row be read a second time, for such a column, once it is known to be visible. */
    private void refuseVirtualColumnsWithoutKey(TableUse table) throws SQLException {
        Exposure exposure = table.exposure();
        for (ShownColumn column : resolved.columnsRead(table)) {
            if (exposure.isComputedBeforeFilter(column.field(), dialect.policy())
                    && visibility.directory().fields(exposure.relation()).stream()
                            .noneMatch(Field::key)) {
                throw new ToolException(
                        ErrorCode.UNSUPPORTED_SQL,
                        "Under this account's policy, the column " + Texts.quote(column.name())
                                + " cannot be read: it is virtual, or is refused or cast in its file, and its table has no primary key. Name the other columns.");
            }
        }
    }

    /** The engine would take {@code ONLY} before a view, and pay it no heed. */
    private void refuseWhatNoViewTakes(TableUse table) throws SQLException {
        TableReference reference = table.reference();
        if (table.exposure().throughView()
                && (reference.has(TableReference.Modifier.Kind.SAMPLE) || leavesOutChildren(table))) {
            throw new ToolException(
                    ErrorCode.UNSUPPORTED_SQL,
                    "This account reads " + Texts.quote(reference.name().simple())
                            + " through a view, which takes neither ONLY nor TABLESAMPLE. Leave that out.");
        }
    }

    @Override
    public List<String> notes() throws SQLException {
        return Lookups.notes(resolved, visibility);
    }

    /** An index that is not described must answer as a missing one does, even where its hint is dropped. */
    private void requireHintedIndexes(TableUse table) throws SQLException {
        List<String> named = table.reference().modifiers().stream()
                .filter(modifier -> modifier.kind() == TableReference.Modifier.Kind.INDEX_HINT)
                .flatMap(hint -> resolved.query().tokens(hint.span()).stream())
                .filter(token -> token.isName()
                        && !INDEX_HINT_WORDS.contains(token.value().toUpperCase(Locale.ROOT)))
                .map(Token::value)
                .toList();
        for (String name : named) {
            if (visible.describe(table.exposure().name()).map(Table::indexes).orElse(List.of()).stream()
                    .noneMatch(index -> index.name().equalsIgnoreCase(name))) {
                throw new ToolException(
                        ErrorCode.SQL_ERROR, "There is no index " + Texts.quote(name) + ". describe_table lists them.");
            }
        }
    }

    @Override
    public List<String> tables() {
        return resolved.tables().stream()
                .map(table -> table.exposure().name().toString())
                .distinct()
                .toList();
    }

    @Override
    public ReadyQuery rewrite(long mostRows) throws SQLException {
        for (Name field : dialect.policy().fieldsOrCasts(resolved.query())) {
            FieldTrial.require(field, rewriter(), ruledTables, dialect, session);
        }
        // A warning from a hidden row can crowd out the one that fails a call. So a query either narrows or heeds them.
        Narrowings narrowings = dialect.policy().mayCutValues(resolved.query())
                ? new Narrowings(resolved, dialect.policy())
                : Pushdown.find(resolved, dialect.policy(), new Literals(dialect.policy(), session), mostRows);
        return new Ready(rewriter().overVisibleRows(ruledTables, narrowings), narrowings);
    }

    private Rewriter rewriter() {
        return new Rewriter(
                resolved,
                dialect,
                visibility,
                names -> new QueryRepairs(resolved, visibility, dialect.policy(), names));
    }

    private final class Ready implements ReadyQuery {
        private final Rewritten query;
        private final Narrowings narrowings;

        Ready(Rewritten query, Narrowings narrowings) {
            this.query = query;
            this.narrowings = narrowings;
        }

        @Override
        public String sql() {
            return query.sql();
        }

        @Override
        public List<String> copies() {
            return query.copies();
        }

        @Override
        public List<Column> columns(List<Column> reported) {
            return new ResultLabels(query, dialect.policy()).of(reported);
        }

        @Override
        public PlanNode plan(PlanNode reported) throws SQLException {
            return new PlanFilter(query, narrowings, dialect.policy(), visible, !showsEstimates()).filter(reported);
        }

        @Override
        public boolean showsEstimates() throws SQLException {
            return !resolved.isRuled() && !dialect.policy().securesRows(session);
        }

        @Override
        public boolean heedsWarnings() {
            return narrowings.isEmpty();
        }

        @Override
        public ToolException failure(SQLException failure) throws SQLException {
            return ErrorFilter.explain(
                    failure, dialect, session, () -> rewriter().overNoRows(ruledTables));
        }
    }
}
