package dev.sluice.jdbc.internal.engine.files;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.engine.duckdb.Library;
import dev.sluice.jdbc.internal.engine.duckdb.Sandbox;
import dev.sluice.jdbc.internal.engine.duckdb.SharedInstance;
import dev.sluice.jdbc.internal.source.Endpoint;
import dev.sluice.jdbc.internal.source.Outage;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A folder, and the DuckDB instance that holds those of its files that calls have needed. Thread-safe. */
final class Folder implements Endpoint {
    private final Path path;
    private final SharedInstance instance = new SharedInstance(this::open);
    private volatile Opened opened;
    private volatile Map<TableName, FileTable> tables = Map.of();
    private Set<DataFile> withheld = Set.of();

    /** Tells one instance from the next, which starts empty. */
    private record Opened(Path root, long number) {}

    Folder(Path path) {
        this.path = path;
        this.opened = new Opened(path, 0);
    }

    @Override
    public String database() {
        return Objects.toString(path.getFileName(), "");
    }

    @Override
    public String address() {
        return path.toString();
    }

    @Override
    public void requireDriver() {
        Library.DUCKDB.require();
        Library.CSV.require();
    }

    @Override
    public Connection connect(boolean forWriting) throws SQLException {
        return Sandbox.forCallers(instance.connect());
    }

    private Connection open() throws SQLException {
        Path root = root();
        opened = new Opened(root, opened.number() + 1);
        return Sandbox.over(root, Parquet.newScratchPath());
    }

    /** The path may be a link that now leads to another folder, which the instance may not read. */
    @Override
    public boolean wasReplaced() {
        try {
            if (root().equals(opened.root())) {
                return false;
            }
            instance.retire();
            return true;
        } catch (SQLException missing) {
            return false;
        }
    }

    boolean isNamedIn(String message) {
        String root = opened.root() + "/";
        return message.contains(root)
                || message.contains(new String(JsonStringEncoder.getInstance().quoteAsString(root)));
    }

    private Path root() throws SQLException {
        try {
            return path.resolve(".").toRealPath();
        } catch (IOException missing) {
            throw new SQLException("There is no folder " + path, Outage.NO_SUCH_DATABASE, missing);
        }
    }

    /** Looks at the folder, and forgets what was read from files that have changed or gone. */
    synchronized Map<TableName, FileTable> refresh() throws SQLException {
        Opened current = opened;
        Map<TableName, FileTable> fresh = new HashMap<>();
        Set<DataFile> own = new HashSet<>();
        for (DataFile file : FolderScan.of(current.root())) {
            FileTable known = tables.get(file.key());
            if (known != null && known.standsFor(file, current.number())) {
                fresh.put(file.key(), known);
            } else if (withheld.contains(file) || OwnFiles.include(file)) {
                own.add(file);
            } else {
                fresh.put(file.key(), new FileTable(file, instance, current.number()));
            }
        }
        withheld = own;
        for (Map.Entry<TableName, FileTable> known : tables.entrySet()) {
            if (!known.getValue().equals(fresh.get(known.getKey()))) {
                known.getValue().retire();
            }
        }
        tables = Map.copyOf(fresh);
        return tables;
    }

    /** Returns the tables as of the last look, by {@link DataFile#key()}. */
    Map<TableName, FileTable> tables() {
        return tables;
    }

    /** Waits until a table has been read, unless its file is gone. */
    Optional<Contents> read(TableName key, FileTable.Patience patience) throws SQLException {
        while (true) {
            FileTable table = tables.get(key);
            if (table == null) {
                return Optional.empty();
            }
            Contents contents = table.await(patience);
            if (!table.isRetired()) {
                return Optional.of(contents);
            }
            patience.check();
        }
    }
}
