package dev.sluice.jdbc.internal.engine.h2;

import dev.sluice.jdbc.engine.Endpoint;
import dev.sluice.jdbc.engine.Engine;
import dev.sluice.jdbc.engine.EngineError;
import dev.sluice.jdbc.engine.Location;
import dev.sluice.jdbc.engine.ReadTransaction;
import dev.sluice.jdbc.engine.StandardEngine;
import dev.sluice.jdbc.engine.StandardSql;
import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.JooqCatalog;
import dev.sluice.jdbc.internal.dialect.Planner;
import dev.sluice.jdbc.internal.guard.SqlRules;
import dev.sluice.jdbc.internal.relation.PolicyDialect;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.value.ColumnTypes;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** H2, version 2. Sluice only reads it. */
public final class H2 extends StandardEngine {
    /** Null until a database has been asked. */
    private final @Nullable H2Settings settings;

    public H2() {
        this(null);
    }

    private H2(@Nullable H2Settings settings) {
        this.settings = settings;
    }

    @Override
    public String name() {
        return "h2";
    }

    @Override
    public boolean accepts(Location location) {
        return location.scheme().isEmpty()
                ? location.url().endsWith(H2Endpoint.EXTENSION)
                : location.scheme().equals(name());
    }

    @Override
    public Endpoint endpoint(Location location) {
        return new H2Endpoint(location);
    }

    @Override
    public Engine adaptedTo(Connection connection, boolean borrowed) throws SQLException {
        H2Settings found = H2Settings.of(connection);
        return found.equals(settings) ? this : new H2(found);
    }

    @Override
    public Optional<String> timeZone() {
        return settings == null ? Optional.empty() : Optional.of("UTC");
    }

    private H2Settings settings() {
        return settings == null ? H2Settings.DEFAULT : settings;
    }

    @Override
    protected StandardSql sql() {
        return settings().sql();
    }

    @Override
    public SqlRules newRules() {
        return new H2Rules(super.newRules());
    }

    @Override
    public ReadTransaction begin(Connection connection, Duration timeout, boolean borrowed) {
        return new H2Transaction(connection, borrowed);
    }

    @Override
    public Catalog catalog(Session session) {
        return new JooqCatalog(session, sql().systemSchemas(), EmbeddedH2.ReadStructure::from, new H2Versions());
    }

    @Override
    public ColumnTypes types() {
        return new H2Types();
    }

    @Override
    public Planner planner() {
        return H2Plans::explain;
    }

    @Override
    public boolean estimatesCost() {
        return false;
    }

    @Override
    public PolicyDialect policy() {
        return new H2Policy(syntax(), settings().ignoresCase());
    }

    @Override
    public EngineError explain(SQLException failure) {
        return H2Errors.explain(failure);
    }
}
