package dev.sluice.http;

import dev.sluice.internal.text.Sha256;
import java.io.PrintWriter;
import java.security.SecureRandom;
import java.util.Base64;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints a key of 256 random bits, which is why a plain SHA-256 of it is safe to store. */
@Command(name = "new-key", description = "Print a fresh key for a client, and the key_sha256 line for its account.")
final class NewKeyCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    CommandSpec command;

    private final SecureRandom random = new SecureRandom();

    @Override
    public void run() {
        byte[] secret = new byte[32];
        random.nextBytes(secret);
        String key = "sluice_" + Base64.getUrlEncoder().withoutPadding().encodeToString(secret);
        PrintWriter out = command.commandLine().getOut();
        out.println("key: " + key);
        out.println("key_sha256: " + Sha256.hex(key));
        out.flush();
    }
}
