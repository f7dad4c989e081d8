package dev.sluice.mcp;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Serves one account over a pair of streams, as MCP's stdio transport: a JSON-RPC message on each line, in UTF-8. */
public final class StdioServer {
    private final Sluice sluice;
    private final Account account;

    public StdioServer(Sluice sluice, Account account) {
        this.sluice = sluice;
        this.account = account;
    }

    /**
     * Answers requests until the input ends. Calls run side by side, and a bad line gets an error and no more. At the
     * end, calls in flight have five seconds to answer and are then cancelled. Closes neither the streams nor the Sluice.
     *
     * @throws IOException if the input cannot be read
     * @throws dev.sluice.result.ToolException {@code forbidden} if the account's role is unknown
     */
    public void serve(InputStream input, OutputStream output) throws IOException {
        sluice.warmUp(account);
        LineReader lines = new LineReader(input, MessageReader.MAX_BYTES + 1);
        try (StdioSession session = new StdioSession(new Dispatcher(sluice, account), output)) {
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                if (!isBlank(line)) {
                    session.receive(line);
                }
            }
        }
    }

    private static boolean isBlank(byte[] line) {
        for (byte character : line) {
            if (character != ' ' && character != '\t' && character != '\r') {
                return false;
            }
        }
        return true;
    }
}
