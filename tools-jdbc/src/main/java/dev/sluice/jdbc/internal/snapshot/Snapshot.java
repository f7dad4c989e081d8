package dev.sluice.jdbc.internal.snapshot;

import dev.sluice.jdbc.engine.Dialect;
import dev.sluice.jdbc.internal.catalog.Catalog;
import dev.sluice.jdbc.internal.catalog.CatalogVersions.Extent;
import dev.sluice.jdbc.internal.guard.Lookup;
import dev.sluice.jdbc.internal.relation.Relations;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * One call's use of what is known of a catalog, with no policy applied. A question that any call has asked since the
 * catalog last changed is answered from memory. Not thread-safe.
 */
public final class Snapshot {
    /** Works a value out, perhaps by asking the database. */
    @FunctionalInterface
    public interface Loader<T> {
        T load() throws SQLException;
    }

    /** A source's engine is replaced when its database proves to read SQL otherwise, and then so is what was worked out. */
    private record Derived(Dialect dialect, Object key) {}

    private final Dialect dialect;
    private final SnapshotSession session;

    Snapshot(Dialect dialect, SnapshotSession session) {
        this.dialect = dialect;
        this.session = session;
    }

    /** Returns the session for all of the call's statements, since it is what sends the proof ahead of them. */
    public Session session() {
        return session;
    }

    public Catalog catalog() {
        return new KeptCatalog(dialect.catalog(session), session, false);
    }

    /** Returns the catalog from which a restricted account's is made. */
    public Catalog restrictedCatalog() {
        return new KeptCatalog(dialect.restrictedCatalog(session), session, true);
    }

    public Relations relations() {
        return new KeptRelations(dialect.policy().relations(session), session);
    }

    /** Returns the guard's way to the catalog. For a restricted account, it asks about tables' types too. */
    public Lookup lookup(boolean restricted) {
        return new Lookup() {
            @Override
            public List<List<String>> rows(String sql, Object... parameters) throws SQLException {
                return session.query(sql, Lookup::texts, parameters);
            }

            @Override
            public <V> Map<String, V> remembered(Object topic) throws SQLException {
                return session.answers(restricted ? Extent.EVERYTHING : Extent.ROUTINES)
                        .about(topic);
            }
        };
    }

    /**
     * Returns a value that follows from the catalog, working it out only if no call has since the catalog changed. A
     * loader that throws leaves nothing behind.
     *
     * @param key equal to another only if the value is; best a record of the caller's own
     * @param loader gives what is safe to share between threads, holds no session, and depends on no row
     */
    public <T> T keep(Object key, Loader<T> loader) throws SQLException {
        return session.answers(Extent.EVERYTHING).get(new Derived(dialect, key), loader);
    }

    /** As {@link #keep}, for values that each account has its own of, and that would crowd out the rest. */
    public <T> T keepApart(Record key, Loader<T> loader) throws SQLException {
        Map<Record, T> kept = session.answers(Extent.EVERYTHING).about(new Derived(dialect, key.getClass()));
        T value = kept.get(key);
        if (value == null) {
            value = loader.load();
            kept.put(key, value);
        }
        return value;
    }
}
