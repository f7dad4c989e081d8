package dev.sluice.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What one run of the command printed. */
record Run(int status, String out, String err) {
    /** Runs it in this process, with its default audit trail under {@code state}. */
    static Run of(Path state, Map<String, String> variables, String... arguments) {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put("XDG_STATE_HOME", state.toString());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                environment);
        int status = Main.run(terminal, arguments);
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    static Run of(Path state, String... arguments) {
        return of(state, Map.of(), arguments);
    }
}
