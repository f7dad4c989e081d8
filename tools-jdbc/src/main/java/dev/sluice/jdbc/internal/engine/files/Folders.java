package dev.sluice.jdbc.internal.engine.files;

import dev.sluice.jdbc.internal.engine.duckdb.DuckDb;
import dev.sluice.jdbc.internal.source.Engine;
import dev.sluice.jdbc.internal.source.FileUrl;
import dev.sluice.jdbc.internal.source.Location;

/** Takes the URLs of the form {@code files:FOLDER}, and gives each an engine of its own. */
public final class Folders extends DuckDb {
    @Override
    public String name() {
        return "files";
    }

    @Override
    public boolean accepts(Location location) {
        return location.scheme().equals(name());
    }

    @Override
    public Engine at(Location location) {
        if (location.rest().isEmpty()) {
            throw new IllegalArgumentException("The URL must name a folder, as in files:./exports");
        }
        return new FolderEngine(new Folder(FileUrl.parse(location).path()));
    }
}
