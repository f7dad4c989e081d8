package dev.sluice.jdbc.internal.engine.files;

import dev.sluice.jdbc.internal.catalog.TableColumn;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDbSyntax;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDbTransaction;
import dev.sluice.jdbc.internal.guard.NameList;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Has the files that a statement names read before it runs, whether a caller or a rule of the policy named them. */
final class FolderTransaction extends DuckDbTransaction {
    /** A query that has one of these asks what tables there are. */
    private static final NameList CATALOGS =
            new NameList("information_schema pg_* duckdb_* sqlite_* pragma_* show describe");

    private final Folder folder;
    private final Map<TableName, FileTable> atStart;
    private volatile boolean cancelled;

    FolderTransaction(Connection connection, Folder folder, Map<TableName, FileTable> atStart) {
        super(connection);
        this.folder = folder;
        this.atStart = atStart;
    }

    @Override
    protected ResultSet query(String sql, Object[] parameters) throws SQLException {
        prepare(words(sql)::contains);
        return super.query(sql, parameters);
    }

    @Override
    public ResultSet select(String sql, long mostRows, boolean rowByRow) throws SQLException {
        Set<String> words = words(sql);
        prepare(words.stream().anyMatch(CATALOGS::contains) ? name -> true : words::contains);
        return super.select(sql, mostRows, rowByRow);
    }

    private static Set<String> words(String sql) {
        return Lexer.tokens(sql, DuckDbSyntax.INSTANCE).stream()
                .map(token -> Words.lower(token.value()))
                .collect(Collectors.toSet());
    }

    /** Takes a snapshot in which all the wanted tables stand, though other calls may be replacing them. */
    private void prepare(Predicate<String> wanted) throws SQLException {
        List<FileTable> read = new ArrayList<>();
        do {
            read.clear();
            for (Map.Entry<TableName, FileTable> table : folder.tables().entrySet()) {
                if (wanted.test(table.getKey().name())) {
                    requireSameColumns(
                            atStart.get(table.getKey()), table.getValue().await(this::checkRunning), table.getValue());
                    read.add(table.getValue());
                }
            }
            checkRunning();
            restart();
            setUp("SELECT count(*) FROM duckdb_schemas()");
        } while (read.stream().anyMatch(FileTable::isRetired));
    }

    /** Policy has been applied to the columns that the file had when the call began. */
    private static void requireSameColumns(@Nullable FileTable earlier, Contents now, FileTable current) {
        Optional<Contents> judged = earlier == null || current.isRetired() ? Optional.empty() : earlier.known();
        if (judged.isPresent() && !names(judged.get()).equals(names(now))) {
            throw new ToolException(ErrorCode.UNAVAILABLE, "A file changed during the call. Try again.");
        }
    }

    private static List<String> names(Contents contents) {
        return contents.columns().stream().map(TableColumn::name).toList();
    }

    private void checkRunning() throws SQLException {
        if (cancelled) {
            throw new SQLException("Stopped while a file was read");
        }
    }

    @Override
    public void cancel() throws SQLException {
        cancelled = true;
        super.cancel();
    }
}
