package dev.sluice.http;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.audit.AuditSink;
import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.config.HttpSettings;
import dev.sluice.jdbc.internal.state.StateConfiguration;
import dev.sluice.mcp.AccountResolver;
import dev.sluice.mcp.SluiceServlet;
import dev.sluice.state.StateStore;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that one reading of a configuration gives: the boundary, who may call it, and the servlet in between. */
final class Rules implements AutoCloseable {
    private final Sluice sluice;
    private final Providers providers;
    private final HttpSettings settings;
    private final BooleanSupplier readiness;
    private final SluiceServlet servlet;

    private Rules(
            Configuration configuration,
            Function<HttpSettings, AccountResolver> accounts,
            Metrics metrics,
            @Nullable Rules previous) {
        this.providers = new Providers();
        Sluice.Builder builder = configuration.builder(providers.factories());
        if (previous != null) {
            builder.replacing(previous.sluice);
        }
        AuditSink audit = metrics.timing(AuditSink.file(configuration.auditFile()), providers.toolNames());
        StateStore state = StateConfiguration.open(configuration);
        this.settings = HttpSettings.read(configuration.root());
        this.sluice = configuration.build(builder.audit(audit).state(state));
        this.readiness = configuration.root().has("state") ? new Readiness(state) : () -> true;
        this.servlet = SluiceServlet.builder(sluice, accounts.apply(settings))
                .allowedHosts(settings.sites().hosts())
                .allowedOrigins(settings.sites().origins())
                .maxWaitingRequests(HttpService.MAX_WAITING_PER_ACCOUNT)
                .build();
    }

    /**
     * Builds rules that go on counting calls where the previous ones did. Nothing is opened until a call needs it, so a
     * configuration that is refused leaves nothing to close.
     */
    static Rules of(Configuration configuration, Metrics metrics, @Nullable Rules previous) {
        return new Rules(configuration, settings -> new Bearers(settings, configuration.accounts()), metrics, previous);
    }

    /** Builds rules under which every request is the configuration's first account. */
    static Rules withoutKeys(Configuration configuration, Metrics metrics) {
        Account everyone = configuration.accounts().stream().findFirst().orElse(Account.local());
        return new Rules(configuration, settings -> request -> everyone, metrics, null);
    }

    SluiceServlet servlet() {
        return servlet;
    }

    HttpSettings settings() {
        return settings;
    }

    Providers providers() {
        return providers;
    }

    boolean isReady() {
        return readiness.getAsBoolean();
    }

    @Override
    public void close() {
        sluice.close();
    }
}
