package dev.sluice.jdbc.internal.engine.files;

import dev.sluice.internal.text.Texts;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.engine.duckdb.Sandbox;
import dev.sluice.jdbc.internal.engine.duckdb.SharedInstance;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One version of a file as a table. It is read on a thread of its own, so a file that takes longer than one call may
 * wait is there for a later one.
 */
final class FileTable {
    private static final Logger LOG = LoggerFactory.getLogger(FileTable.class);
    private static final long PATIENCE_MILLIS = 50;

    /** A file may fail for want of memory or permission, which can change while it does not. */
    private static final Duration FAILURE_LIFETIME = Duration.ofSeconds(30);

    /** Throws when the one who waits should give up. */
    interface Patience {
        void check() throws SQLException;
    }

    private final DataFile file;
    private final SharedInstance instance;
    private final long instanceNumber;
    private final FutureTask<Contents> reading = new FutureTask<>(this::read);
    private volatile boolean started;
    private volatile boolean retired;
    private volatile @Nullable Contents contents;
    private volatile long readAt;

    FileTable(DataFile file, SharedInstance instance, long instanceNumber) {
        this.file = file;
        this.instance = instance;
        this.instanceNumber = instanceNumber;
    }

    TableName name() {
        return file.table();
    }

    /** Tells whether this can go on serving for the file as it is now. A reading under way is left to finish. */
    boolean standsFor(DataFile now, long currentInstance) {
        Contents known = contents;
        boolean lapsed =
                known != null && known.problem() != null && System.nanoTime() - readAt > FAILURE_LIFETIME.toNanos();
        return instanceNumber == currentInstance && !lapsed && (file.equals(now) || (started && known == null));
    }

    /** Returns what is known without reading. */
    Optional<Contents> known() {
        return Optional.ofNullable(contents);
    }

    boolean isRetired() {
        return retired;
    }

    Contents await(Patience patience) throws SQLException {
        if (!started) {
            started = true;
            Thread thread = new Thread(reading, "sluice-files");
            thread.setDaemon(true);
            thread.start();
        }
        while (true) {
            try {
                return reading.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                patience.check();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SQLException("Interrupted while a file was read", e);
            } catch (ExecutionException e) {
                throw new IllegalStateException("A file could not be read", e);
            }
        }
    }

    private synchronized Contents read() {
        Contents result = retired ? Contents.broken(Storage.CHANGED) : attempt();
        readAt = System.nanoTime();
        contents = result;
        return result;
    }

    private Contents attempt() {
        try (Connection connection = instance.connect()) {
            return new TableLoader(file, connection, this::isRetired).load();
        } catch (Unreadable failure) {
            return Contents.broken(String.valueOf(failure.getMessage()));
        } catch (CharacterCodingException failure) {
            return Contents.broken("its text is not UTF-8. Save it as UTF-8, which Excel calls CSV UTF-8.");
        } catch (ZipException | EOFException failure) {
            return Contents.broken("it is not a whole gzip file.");
        } catch (IOException | SQLException | RuntimeException | LinkageError failure) {
            LOG.warn(
                    "{} cannot be read: {}",
                    Texts.printable(file.path().toString()),
                    Texts.printable(failure.toString()));
            return Contents.broken(
                    Sandbox.isOutOfMemory(failure)
                            ? "it does not fit in memory. Convert it to Parquet, which is read in place."
                            : "it is damaged, closed to the server, or not what its name says. The server's log has more.");
        }
    }

    /** Takes the table out of the instance. Transactions that have begun keep seeing it. */
    void retire() throws SQLException {
        retired = true;
        if (started) {
            synchronized (this) {
                try (Connection connection = instance.connect()) {
                    new TableLoader(file, connection, this::isRetired).drop();
                }
            }
        }
    }
}
