package dev.sluice.mcp;

import static jakarta.servlet.http.HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE;
import static jakarta.servlet.http.HttpServletResponse.SC_REQUEST_TIMEOUT;
import static jakarta.servlet.http.HttpServletResponse.SC_UNSUPPORTED_MEDIA_TYPE;

import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Reads a request's body, unless it is of the wrong type, too large, or too slow in coming. */
final class RequestBody {
    private static final Pattern JSON = Pattern.compile("application/json\\s*(;.*)?", Pattern.CASE_INSENSITIVE);
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long NANOS_PER_BYTE = TimeUnit.SECONDS.toNanos(1) / (64 * 1024);

    private RequestBody() {}

    static byte[] read(HttpServletRequest request, AccountQuota.Claim memory) throws HttpRefusal {
        if (!JSON.matcher(String.valueOf(request.getContentType())).matches()) {
            throw new HttpRefusal(SC_UNSUPPORTED_MEDIA_TYPE, "Send the message with Content-Type: application/json.");
        }
        checkSize(request.getContentLengthLong());
        try {
            return readInTime(request.getInputStream(), memory);
        } catch (IOException stalledOrCut) {
            throw tooSlow();
        }
    }

    private static byte[] readInTime(InputStream input, AccountQuota.Claim memory) throws IOException, HttpRefusal {
        long start = System.nanoTime();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        byte[] buffer = new byte[2048];
        for (int count = input.read(buffer); count >= 0; count = input.read(buffer)) {
            checkSize(body.size() + count);
            memory.take(count);
            body.write(buffer, 0, count);
            if (System.nanoTime() - start > GRACE_NANOS + body.size() * NANOS_PER_BYTE) {
                throw tooSlow();
            }
        }
        return body.toByteArray();
    }

    private static void checkSize(long bytes) throws HttpRefusal {
        if (bytes > MessageReader.MAX_BYTES) {
            throw new HttpRefusal(SC_REQUEST_ENTITY_TOO_LARGE, MessageReader.TOO_LARGE);
        }
    }

    private static HttpRefusal tooSlow() {
        return new HttpRefusal(SC_REQUEST_TIMEOUT, "The body did not arrive whole and in time. Send it again.");
    }
}
