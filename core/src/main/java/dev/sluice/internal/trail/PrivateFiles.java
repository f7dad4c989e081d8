package dev.sluice.internal.trail;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Makes the files that hold callers' SQL and rows, which are often personal data. */
public final class PrivateFiles {
    private PrivateFiles() {}

    /** Makes an empty file that only its owner can read, and its folder, unless the file is there. */
    public static void create(Path file) throws IOException {
        Path folder = file.toAbsolutePath().resolveSibling(".").normalize();
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        try {
            if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            } else {
                Files.createFile(file);
            }
        } catch (FileAlreadyExistsException expected) {
            // An earlier run or another process made it.
        }
    }
}
