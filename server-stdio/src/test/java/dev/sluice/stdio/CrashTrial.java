package dev.sluice.stdio;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.text.Json;
import dev.sluice.internal.trail.TrailVerifier;
import dev.sluice.jdbc.testing.Programs;
import dev.sluice.jdbc.testing.TestDatabase;
import dev.sluice.jdbc.testing.TestEngine;
import dev.sluice.jdbc.testing.TestEngines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Kills the server at random moments during 200 applies, and sends each unanswered one again to the next server. It
 * fails unless every change is whole or absent, none is there twice, and the trail verifies and mentions each that is
 * there. Its arguments name engines; with none, it takes all.
 */
public final class CrashTrial {
    private static final int CHANGES = 200;
    private static final int ROWS = 5;
    private static final int IN_FLIGHT = 4;
    private static final int MOST_REPLIES_IN_A_LIFE = 12;
    private static final int LONGEST_LAST_MOMENT_NANOS = 30_000_000;

    private enum Outcome {
        APPLIED,
        APPLIED_EARLIER,
        UNKNOWN
    }

    private final Random random = new Random();
    private final Path configuration = Programs.scratchFolder("crashes").resolve("sluice.yaml");
    private final List<String> ids = new ArrayList<>();
    private final Map<Integer, Outcome> outcomes = new HashMap<>();
    private final TestDatabase database;
    private int kills;
    private int interrupted;

    private CrashTrial(TestEngine engine) throws IOException {
        // The engine makes up the keys, so nothing but Sluice stands in the way of a second copy.
        String key = engine.name().equals("sqlite") ? "INTEGER" : "SERIAL";
        database = engine.createDatabase("CREATE TABLE parts (id " + key + " PRIMARY KEY, of_change INTEGER)");
        Files.writeString(configuration, """
                connections: {shop: {url: "%s"}}
                roles: {editor: {mode: read-write, connections: {shop: {write: {parts: [insert]}, approval: none}}}}
                accounts: {acme: {role: editor}}
                audit: {file: audit.jsonl}
                """.formatted(database.url()));
    }

    public static void main(String[] engines) throws IOException {
        for (TestEngine engine :
                List.of(TestEngines.POSTGRES, TestEngines.MYSQL, TestEngines.MARIADB, TestEngines.SQLITE)) {
            if (engines.length == 0 || List.of(engines).contains(engine.name())) {
                CrashTrial trial = new CrashTrial(engine);
                trial.propose();
                while (trial.outcomes.size() < CHANGES) {
                    trial.applyUntilKilled();
                }
                System.out.println(engine + ": " + trial.verify());
            }
        }
    }

    private void propose() throws IOException {
        try (ServerProcess server = new ServerProcess(configuration)) {
            for (int change = 0; change < CHANGES; change++) {
                List<?> rows = Collections.nCopies(ROWS, Map.of("of_change", change));
                server.send(change, "insert_rows", Map.of("table", "parts", "rows", rows));
                ids.add(server.receive().result().required("change_id").asText());
            }
        }
    }

    private void applyUntilKilled() throws IOException {
        List<Integer> waiting = IntStream.range(0, CHANGES)
                .filter(change -> !outcomes.containsKey(change))
                .boxed()
                .toList();
        int replies = Math.min(waiting.size(), 1 + random.nextInt(MOST_REPLIES_IN_A_LIFE));
        int sent = Math.min(waiting.size(), replies + IN_FLIGHT);
        try (ServerProcess server = new ServerProcess(configuration)) {
            for (int turn = 0; turn < replies + IN_FLIGHT; turn++) {
                if (turn >= IN_FLIGHT) {
                    ServerProcess.Reply reply = server.receive();
                    outcomes.put(reply.id(), outcomeOf(reply.result()));
                }
                if (turn < sent) {
                    int change = waiting.get(turn);
                    server.send(change, "apply_change", Map.of("change_id", ids.get(change)));
                }
            }
            LockSupport.parkNanos(random.nextInt(LONGEST_LAST_MOMENT_NANOS));
        }
        kills++;
        interrupted += sent - replies;
    }

    private static Outcome outcomeOf(JsonNode result) {
        if (result.path("status").asText().equals("applied")) {
            return result.has("notes") ? Outcome.APPLIED_EARLIER : Outcome.APPLIED;
        }
        assertThat(result.at("/error/message").asText()).startsWith("The outcome is unknown");
        return Outcome.UNKNOWN;
    }

    private String verify() throws IOException {
        Path trail = configuration.resolveSibling("audit.jsonl");
        TrailVerifier.Verdict verdict = TrailVerifier.verify(trail);
        assertThat(verdict.fault()).isEmpty();
        Set<Object> started = Files.readAllLines(trail).stream()
                .filter(line -> line.contains("\"outcome\":\"started\"") && line.endsWith("}"))
                .map(line -> Json.object(line).get("change_id"))
                .collect(Collectors.toSet());
        List<List<String>> written = database.query("SELECT of_change, count(*) FROM parts GROUP BY of_change");
        Map<Integer, Outcome> absent = new HashMap<>(outcomes);
        for (List<String> row : written) {
            int change = Integer.parseInt(row.get(0));
            assertThat(Integer.parseInt(row.get(1)))
                    .as("rows of change %s", change)
                    .isEqualTo(ROWS);
            assertThat(started).contains(ids.get(change));
            absent.remove(change);
        }
        assertThat(absent.values()).allMatch(Outcome.UNKNOWN::equals);
        return "%s kills cut off %s applies. Answers: %s. Whole %s, absent %s. The trail verifies, with %s lines."
                .formatted(
                        kills,
                        interrupted,
                        outcomes.values().stream().collect(Collectors.groupingBy(Enum::name, Collectors.counting())),
                        written.size(),
                        absent.size(),
                        verdict.records());
    }
}
