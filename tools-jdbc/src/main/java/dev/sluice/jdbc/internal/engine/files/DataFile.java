package dev.sluice.jdbc.internal.engine.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.jdbc.internal.catalog.TableName;
import dev.sluice.jdbc.internal.sql.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/**
 * One version of a file that is a table.
 *
 * @param path where it really is, within the root
 * @param stamp what changes when its content does
 * @param clashes whether another file would give the same table
 */
record DataFile(TableName table, Path root, Path path, Format format, boolean gzipped, String stamp, boolean clashes) {
    private static final int BUFFER_BYTES = 1 << 16;

    enum Format {
        DELIMITED,
        JSON,
        PARQUET
    }

    /** Returns a table's name as DuckDB compares it. */
    static TableName key(TableName table) {
        return new TableName(Words.lower(table.schema()), Words.lower(table.name()));
    }

    TableName key() {
        return key(table);
    }

    DataFile clashing() {
        return new DataFile(table, root, path, format, gzipped, stamp, true);
    }

    /** Opens the file, unpacked. */
    InputStream bytes() throws IOException {
        InputStream bytes = Files.newInputStream(path, LinkOption.NOFOLLOW_LINKS);
        try {
            return gzipped ? new GZIPInputStream(bytes, BUFFER_BYTES) : bytes;
        } catch (IOException failure) {
            bytes.close();
            throw failure;
        }
    }

    /** Opens the file as text: UTF-8, unless a byte-order mark says UTF-16. Bytes that are neither fail the reading. */
    BufferedReader text() throws IOException {
        InputStream bytes = bytes();
        try {
            BOMInputStream marked = BOMInputStream.builder()
                    .setInputStream(bytes)
                    .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get();
            Charset charset = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : UTF_8;
            return new BufferedReader(new InputStreamReader(marked, charset.newDecoder()));
        } catch (IOException failure) {
            bytes.close();
            throw failure;
        }
    }

    /** Returns the text's first characters. */
    String head(int length) throws IOException {
        try (Reader text = text()) {
            StringWriter head = new StringWriter();
            IOUtils.copyLarge(text, head, 0, length);
            return head.toString();
        }
    }
}
