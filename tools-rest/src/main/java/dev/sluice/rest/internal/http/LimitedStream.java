package dev.sluice.rest.internal.http;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Gives up on a reply that is too long to be worth reading to its end. */
final class LimitedStream extends FilterInputStream {
    static final int MOST_MIB = 256;

    private long left = (long) MOST_MIB << 20;

    LimitedStream(InputStream source) {
        super(source);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        left -= Math.max(count, 0);
        if (left < 0) {
            throw new StreamConstraintsException("The reply is too long");
        }
        return count;
    }
}
