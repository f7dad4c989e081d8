package dev.sluice.jdbc.internal.engine.duckdb;

import dev.sluice.jdbc.internal.source.Endpoint;
import dev.sluice.jdbc.internal.source.FileUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.SQLException;

/** A DuckDB file, which is never created or written. An open instance does not see it change, so it is opened anew. */
final class DuckDbEndpoint implements Endpoint {
    private final FileUrl file;
    private final SharedInstance instance;
    private String opened = "";

    DuckDbEndpoint(FileUrl file) {
        if (file.path().toString().contains(";")) {
            throw new IllegalArgumentException("DuckDB's driver cannot open a path that holds ';'. Rename the file.");
        }
        this.file = file;
        this.instance = new SharedInstance(() -> Sandbox.readOnly(file.path()));
    }

    @Override
    public String database() {
        return file.stem();
    }

    @Override
    public String address() {
        return file.path().toString();
    }

    @Override
    public void requireDriver() {
        Library.DUCKDB.require();
    }

    @Override
    public Connection connect(boolean forWriting) throws SQLException {
        file.requireFile();
        return Sandbox.forCallers(instance.connect());
    }

    @Override
    public boolean opensReadOnly() {
        return true;
    }

    @Override
    public synchronized boolean wasReplaced() {
        String before = opened;
        opened = stamp(file.path()) + stamp(Path.of(file.path() + ".wal"));
        if (opened.equals(before)) {
            return false;
        }
        instance.retire();
        return true;
    }

    private static String stamp(Path path) {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return file.fileKey() + " " + file.lastModifiedTime() + " " + file.size();
        } catch (IOException absent) {
            return "none";
        }
    }
}
