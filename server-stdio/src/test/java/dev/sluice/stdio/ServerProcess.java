package dev.sluice.stdio;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.text.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** A server in a process of its own, which gets no chance to clean up when it is closed. */
final class ServerProcess implements AutoCloseable {
    private final Process process;
    private final Writer requests;
    private final BufferedReader replies;

    /** A tool's result, and the id of its request. */
    record Reply(int id, JsonNode result) {}

    ServerProcess(Path configuration) throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Djava.io.tmpdir=" + configuration.getParent(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "--config",
                        configuration.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        requests = process.outputWriter(UTF_8);
        replies = process.inputReader(UTF_8);
    }

    void send(int id, String tool, Map<String, ?> arguments) throws IOException {
        Map<String, ?> call = Map.of("name", tool, "arguments", arguments);
        requests.write(Json.mapper()
                .writeValueAsString(Map.of("jsonrpc", "2.0", "id", id, "method", "tools/call", "params", call)));
        requests.write('\n');
        requests.flush();
    }

    Reply receive() throws IOException {
        JsonNode reply = Json.mapper().readTree(Objects.requireNonNull(replies.readLine(), "The server has ended"));
        return new Reply(reply.path("id").asInt(), reply.at("/result/structuredContent"));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
