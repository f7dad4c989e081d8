package dev.sluice.jdbc.internal.engine.files;

import dev.sluice.jdbc.engine.Endpoint;
import dev.sluice.jdbc.engine.EngineError;
import dev.sluice.jdbc.engine.Location;
import dev.sluice.jdbc.engine.ReadTransaction;
import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDb;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDbPolicy;
import dev.sluice.jdbc.internal.engine.duckdb.DuckDbRules;
import dev.sluice.jdbc.internal.guard.SqlRules;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Query;
import dev.sluice.result.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/** DuckDB over one folder. Its catalog is the folder's, so that listing tables reads no file. */
final class FolderEngine extends DuckDb {
    private final Folder folder;

    FolderEngine(Folder folder) {
        this.folder = folder;
    }

    @Override
    public Endpoint endpoint(Location location) {
        return folder;
    }

    @Override
    public ReadTransaction begin(Connection connection, Duration timeout, boolean borrowed) throws SQLException {
        return new FolderTransaction(connection, folder, folder.refresh());
    }

    @Override
    public SqlRules newRules() {
        return DuckDbRules.ofOwnDatabase();
    }

    @Override
    public PolicyDialect policy() {
        return new DuckDbPolicy(
                session -> new FolderCatalog(folder, session, ImportResult::restricted), false, AmbiguousNames::in);
    }

    @Override
    public Catalog catalog(Session session) {
        return new FolderCatalog(folder, session, UnaryOperator.identity());
    }

    @Override
    public Catalog restrictedCatalog(Session session) {
        return new FolderCatalog(folder, session, ImportResult::restricted);
    }

    /** DuckDB names a Parquet file that turns out to be damaged by its whole path. */
    @Override
    public EngineError explain(SQLException failure) {
        return folder.isNamedIn(String.valueOf(failure.getMessage()))
                ? EngineError.of(
                        ErrorCode.SQL_ERROR, "A Parquet file is damaged, or changed while it was read.", failure)
                : super.explain(failure);
    }

    @Override
    public boolean hasKeys() {
        return false;
    }

    @Override
    public List<String> remarks(Query query, List<String> tables, Catalog catalog) throws SQLException {
        return FileRemarks.of(query, tables, catalog);
    }
}
