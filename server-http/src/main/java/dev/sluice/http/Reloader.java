package dev.sluice.http;

import dev.sluice.internal.config.ConfigurationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a changed configuration file in force, or keeps the old rules and says why. Thread-safe, and never throws. */
final class Reloader implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

    private final ConfigFile file;
    private final LiveRules live;
    private final Metrics metrics;
    private volatile ConfigFile.Stamp seen;

    Reloader(ConfigFile file, ConfigFile.Stamp seen, LiveRules live, Metrics metrics) {
        this.file = file;
        this.seen = seen;
        this.live = live;
        this.metrics = metrics;
    }

    /** Returns when the file as it is now has been dealt with. Costs one {@code stat} if it has not changed. */
    @Override
    public void run() {
        if (hasChanged()) {
            synchronized (this) {
                if (hasChanged()) {
                    reloadWhenSettled();
                }
            }
        }
    }

    private boolean hasChanged() {
        return !file.stamp().equals(seen);
    }

    private void reloadWhenSettled() {
        try {
            ConfigFile.Stamp stamp = file.settledStamp();
            metrics.recordReload(reload());
            seen = stamp;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean reload() {
        try {
            live.replace(Rules.of(file.read(), metrics, live.current()));
            LOG.info("Reloaded {}", file);
            return true;
        } catch (ConfigurationException e) {
            LOG.error("The reload failed, so the old rules and keys still hold: {}", e.getMessage());
        } catch (RuntimeException e) {
            LOG.error("The reload of {} failed, so the old rules and keys still hold", file, e);
        }
        return false;
    }
}
