package dev.sluice.jdbc.internal.engine.files;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.source.FileUrl;
import dev.sluice.jdbc.internal.source.Outage;
import dev.sluice.jdbc.internal.sql.Words;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the data files of a folder. It skips what is hidden, links to folders, and links that leave the folder. */
final class FolderScan extends SimpleFileVisitor<Path> {
    static final String ROOT_SCHEMA = "main";

    private static final int DEEPEST = 8;
    private static final int MOST_ENTRIES = 50_000;
    private static final Pattern NAME =
            Pattern.compile("(?is)(.+)\\.(csv|tsv|json|jsonl|ndjson|parquet)(\\.gz(?:ip)?)?");

    private final Path root;
    private final Map<TableName, DataFile> found = new HashMap<>();
    private int entries;

    private FolderScan(Path root) {
        this.root = root;
    }

    static Collection<DataFile> of(Path root) throws SQLException {
        FolderScan scan = new FolderScan(root);
        try {
            Files.walkFileTree(root, Set.of(), DEEPEST, scan);
        } catch (IOException unreadable) {
            throw new SQLException("The folder cannot be read: " + unreadable, Outage.NO_SUCH_DATABASE, unreadable);
        }
        if (scan.entries > MOST_ENTRIES) {
            throw new ToolException(
                    ErrorCode.TOO_LARGE,
                    "The folder holds over " + MOST_ENTRIES + " entries. Its operator must name a smaller one.");
        }
        return scan.found.values();
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        return !folder.equals(root) && isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : counted();
    }

    @Override
    public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
        Matcher name = NAME.matcher(String.valueOf(path.getFileName()));
        if (name.matches() && !isHidden(path)) {
            try {
                Path real = attributes.isSymbolicLink() ? path.toRealPath() : path;
                BasicFileAttributes file = attributes.isSymbolicLink()
                        ? Files.readAttributes(real, BasicFileAttributes.class)
                        : attributes;
                if (real.startsWith(root) && file.isRegularFile()) {
                    DataFile data = new DataFile(
                            new TableName(schemaOf(path), name.group(1)),
                            root,
                            real,
                            format(name.group(2)),
                            name.group(3) != null && isGzipped(real),
                            file.fileKey() + " " + file.lastModifiedTime() + " " + file.size(),
                            false);
                    found.merge(data.key(), data, (first, second) -> first.clashing());
                }
            } catch (IOException danglingLink) {
                return counted();
            }
        }
        return counted();
    }

    @Override
    public FileVisitResult visitFileFailed(Path path, IOException failure) throws IOException {
        if (path.equals(root)) {
            throw failure;
        }
        return counted();
    }

    /** Some programs so name a Parquet file whose pages alone are compressed, and browsers unpack what they fetch. */
    private static boolean isGzipped(Path path) {
        return new FileUrl(path).hasSignature(0, "\u001f\u008b");
    }

    private FileVisitResult counted() {
        return ++entries > MOST_ENTRIES ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
    }

    private String schemaOf(Path file) {
        Path folder = root.relativize(file).getParent();
        return folder == null ? ROOT_SCHEMA : folder.toString().replace(File.separatorChar, '/');
    }

    /** Office programs keep a lock file beside each open one. */
    private static boolean isHidden(Path path) {
        String name = String.valueOf(path.getFileName());
        return name.startsWith(".") || name.startsWith("~$");
    }

    private static DataFile.Format format(String extension) {
        return switch (Words.lower(extension)) {
            case "csv", "tsv" -> DataFile.Format.DELIMITED;
            case "parquet" -> DataFile.Format.PARQUET;
            default -> DataFile.Format.JSON;
        };
    }
}
