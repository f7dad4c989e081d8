package dev.sluice.jdbc.internal.state;

import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.config.Section;
import dev.sluice.state.StateStore;
import java.nio.file.Path;

/** Reads the {@code state} key. */
public final class StateConfiguration {
    private static final String SQLITE = "sqlite:";

    private StateConfiguration() {}

    /** Returns the configured store, which reaches and makes nothing until it is used. */
    public static StateStore open(Configuration configuration) {
        Section root = configuration.root();
        Path beside = configuration.auditFile().resolveSibling("sluice-state.db");
        return new TableStateStore(root.findString("state")
                .map(url -> root.checked("state", () -> database(url.strip(), root)))
                .orElseGet(() -> StateDatabase.sqlite(beside)));
    }

    private static StateDatabase database(String url, Section root) {
        return url.startsWith(SQLITE)
                ? StateDatabase.sqlite(root.resolve(url.substring(SQLITE.length())))
                : StateDatabase.postgres(url, root.folder());
    }
}
