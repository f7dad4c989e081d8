package dev.sluice.http;

import dev.sluice.internal.config.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The configuration file, and a cheap way to tell that it has changed. Links are followed each time. */
record ConfigFile(Path path, Map<String, String> environment) {
    private static final Stamp NO_FILE = new Stamp(FileTime.fromMillis(0), -1, null);
    private static final int QUIET_MILLIS = 150;
    private static final int MOST_WAITS = 20;

    /** Differs once the file has been written to or replaced. */
    record Stamp(FileTime modified, long size, @Nullable Object identity) {}

    Configuration read() {
        return Configuration.read(path, environment);
    }

    Stamp stamp() {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return file.isRegularFile() ? new Stamp(file.lastModifiedTime(), file.size(), file.fileKey()) : NO_FILE;
        } catch (IOException gone) {
            return NO_FILE;
        }
    }

    /** Waits for a writer to finish, since the first half of a file can be valid and lack the rules of the second. */
    Stamp settledStamp() throws InterruptedException {
        Stamp before;
        Stamp after = stamp();
        int waits = 0;
        do {
            before = after;
            Thread.sleep(QUIET_MILLIS);
            after = stamp();
        } while (!after.equals(before) && ++waits < MOST_WAITS);
        return after;
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
