package dev.sluice.jdbc.internal.query;

import dev.sluice.access.Grant;
import dev.sluice.access.Role;
import dev.sluice.access.Scope;
import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.engine.Engine;
import dev.sluice.jdbc.internal.connection.Source;
import dev.sluice.jdbc.internal.guard.Guard;
import dev.sluice.jdbc.internal.policy.AccountView;
import dev.sluice.jdbc.internal.policy.ConnectionPolicy;
import dev.sluice.jdbc.internal.policy.PolicySettings;
import dev.sluice.jdbc.internal.policy.lock.LockSource;
import dev.sluice.jdbc.internal.semantics.Glossary;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.session.SqlFunction;
import dev.sluice.jdbc.internal.snapshot.Snapshot;
import dev.sluice.jdbc.internal.snapshot.Snapshots;
import dev.sluice.jdbc.internal.sql.Syntax;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.tool.Call;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One named connection: its source, and the policy that stands between it and every account. Thread-safe. */
public final class Database {
    private final Source source;
    private final QualifiedNames qualifiedNames = new QualifiedNames();
    private final Snapshots snapshots;
    private final @Nullable String description;
    private final PolicySettings settings;
    private final Glossary glossary;
    private volatile @Nullable Compiled compiled;

    /** Rules mean what they mean to the database, so they are read again when it proves to read SQL in another way. */
    private record Compiled(Syntax syntax, ConnectionPolicy policy) {}

    /**
     * Returns a connection that has not been reached yet.
     *
     * @throws IllegalArgumentException if its engine is known, and could not honour the policy
     */
    public Database(Source source, @Nullable String description, PolicySettings settings, Glossary glossary) {
        this.source = source;
        this.snapshots = new Snapshots(source);
        this.description = description;
        this.settings = settings;
        this.glossary = glossary;
        this.compiled = source.knownEngine().map(this::compile).orElse(null);
    }

    private Compiled compile(Engine engine) {
        return new Compiled(
                engine.syntax(), new ConnectionPolicy(source.name(), settings, engine, new Guard(engine.newRules())));
    }

    public String name() {
        return source.name();
    }

    public Optional<String> description() {
        return Optional.ofNullable(description);
    }

    /** Returns the way to read the catalog with no policy applied, as a check of the rules must. */
    public Snapshots snapshots() {
        return snapshots;
    }

    public Optional<LockSource> lock() {
        return settings.lock();
    }

    public Glossary glossary() {
        return glossary;
    }

    /** Tells whether an account may see what other sessions do here, which no policy could be applied to. */
    public boolean isMonitoredBy(Scope scope) {
        return !settings.restrictsEveryAccount()
                && scope.grant(name()).filter(Grant::monitors).isPresent();
    }

    public Source source() {
        return source;
    }

    /** Returns the policy. For a host's data source, this may have to connect to learn the engine. */
    public ConnectionPolicy policy() {
        Engine engine = source.engine();
        Compiled known = compiled;
        if (known == null || !known.syntax().equals(engine.syntax())) {
            known = compile(engine);
            compiled = known;
        }
        return known.policy();
    }

    /** Rejects a role whose grant cannot be honoured. On an engine that is not known yet, its calls fail instead. */
    public void validate(Role role) {
        if (settings.restrictsEveryAccount()
                && Optional.ofNullable(role.grants().get(name()))
                        .filter(Grant::monitors)
                        .isPresent()) {
            throw new IllegalArgumentException(
                    "monitor cannot stand beside the policy of connection " + Texts.quote(name())
                            + ", since other sessions' statements show what it hides. Add a second connection without it");
        }
        if (source.knownEngine().isPresent()) {
            policy().validate(role);
        }
    }

    /** Lends the database as the call's account sees it. The work may be started again, as {@link Snapshots#read} says. */
    public <T> T read(Call call, SqlFunction<AccountDatabase, T> work) {
        call.auditSource(name(), List.of());
        return snapshots.read(call, snapshot -> database(snapshot).lendTo(work));
    }

    /** As {@link #read}, and on an engine with writes all of its queries see one moment. */
    public <T> T readSnapshot(Call call, SqlFunction<AccountDatabase, T> work) {
        call.auditSource(name(), List.of());
        return snapshots.read(call, snapshot -> {
            source.engine().writes().ifPresent(writes -> writes.holdSnapshot(snapshot.session()));
            return database(snapshot).lendTo(work);
        });
    }

    private AccountDatabase database(Snapshot snapshot) throws SQLException {
        return new AccountDatabase(
                name(), source.engine(), snapshot, view(snapshot), qualifiedNames, this::isConnected);
    }

    private boolean isConnected() {
        Source.Usage pool = source.usage();
        return pool.idle() + pool.active() > 0;
    }

    /** Returns the database as a writing session's account sees it, having given the session that account's settings. */
    public AccountDatabase in(Session writing) throws SQLException {
        return database(snapshots.in(writing));
    }

    private AccountView view(Snapshot snapshot) throws SQLException {
        Optional<String> tooOld = source.engine().tooOldForPolicy();
        if (tooOld.isPresent() && restricts(snapshot.session().call().scope())) {
            throw new ToolException(
                    ErrorCode.POLICY_ERROR,
                    "The rules of connection " + Texts.quote(name()) + " cannot be applied: " + tooOld.get() + ".");
        }
        try {
            return policy().open(snapshot);
        } catch (IllegalArgumentException unfit) {
            LoggerFactory.getLogger(Database.class).error(Texts.printable(String.valueOf(unfit.getMessage())));
            throw new ToolException(
                    ErrorCode.POLICY_ERROR,
                    "The rules of connection " + Texts.quote(name())
                            + " cannot be applied. Its operator must mend them.",
                    unfit);
        }
    }

    /** Tells whether anything is hidden, masked or filtered here for an account. */
    public boolean restricts(Scope scope) {
        return settings.restrictsEveryAccount()
                || scope.grant(name())
                        .filter(grant -> grant.policy().restricts())
                        .isPresent();
    }
}
