package dev.sluice.jdbc.internal.engine.duckdb;

import dev.sluice.jdbc.engine.Endpoint;
import dev.sluice.jdbc.engine.Engine;
import dev.sluice.jdbc.engine.EngineError;
import dev.sluice.jdbc.engine.Location;
import dev.sluice.jdbc.engine.ReadTransaction;
import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.connection.FileUrl;
import dev.sluice.jdbc.internal.dialect.Planner;
import dev.sluice.jdbc.internal.guard.SqlRules;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.jdbc.internal.value.ColumnTypes;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** DuckDB, on a file that is opened read-only and from which no other file can be reached. */
public class DuckDb implements Engine {
    private static final Pattern EXTENSION = Pattern.compile("(?i).*\\.(?:duckdb|ddb)");
    private static final Pattern STEM = Pattern.compile("([^/\\\\.]+)[^/\\\\]*$");
    private static final int SIGNATURE_OFFSET = 8;

    private final String catalog;

    public DuckDb() {
        this("memory");
    }

    private DuckDb(String catalog) {
        this.catalog = catalog;
    }

    @Override
    public String name() {
        return "duckdb";
    }

    /** A bare path is known by its extension, or by what the file starts with. */
    @Override
    public boolean accepts(Location location) {
        if (!location.scheme().isEmpty() || location.url().isEmpty()) {
            return location.scheme().equals("duckdb");
        }
        return EXTENSION.matcher(location.url()).matches()
                || FileUrl.parse(location).hasSignature(SIGNATURE_OFFSET, "DUCK");
    }

    /** DuckDB names a database after its file, up to the first dot. */
    @Override
    public Engine at(Location location) {
        Matcher stem = STEM.matcher(location.rest());
        return stem.find() ? new DuckDb(stem.group(1)) : this;
    }

    /** DuckDB finds {@code a.b} ambiguous when both a schema and a database are called {@code a}. */
    @Override
    public String quote(TableName table) {
        boolean ambiguous = Stream.of(catalog, "temp", "system").anyMatch(table.schema()::equalsIgnoreCase);
        return (ambiguous ? quote(catalog) + "." : "") + Engine.super.quote(table);
    }

    @Override
    public Endpoint endpoint(Location location) {
        return new DuckDbEndpoint(FileUrl.parse(location));
    }

    @Override
    public ReadTransaction begin(Connection connection, Duration timeout, boolean borrowed) throws SQLException {
        DuckDbTransaction transaction = new DuckDbTransaction(connection);
        if (borrowed) {
            transaction.borrowTimeZone();
        }
        transaction.restart();
        return transaction;
    }

    @Override
    public boolean estimatesCost() {
        return false;
    }

    @Override
    public Syntax syntax() {
        return DuckDbSyntax.INSTANCE;
    }

    @Override
    public SqlRules newRules() {
        return DuckDbRules.ofStoredDatabase();
    }

    @Override
    public PolicyDialect policy() {
        return new DuckDbPolicy(DuckDbRelations::new, true, rule -> Optional.empty());
    }

    @Override
    public Catalog catalog(Session session) {
        return new DuckDbCatalog(session);
    }

    @Override
    public ColumnTypes types() {
        return DuckDbTypes::of;
    }

    @Override
    public Planner planner() {
        return DuckDbPlans::explain;
    }

    @Override
    public EngineError explain(SQLException failure) {
        return DuckDbErrors.explain(failure);
    }
}
