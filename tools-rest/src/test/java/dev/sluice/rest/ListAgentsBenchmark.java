package dev.sluice.rest;

import dev.sluice.Sluice;
import dev.sluice.access.Account;
import dev.sluice.limit.Limit;
import dev.sluice.limit.Limits;
import dev.sluice.rest.testing.StandIn;
import dev.sluice.result.ToolResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Times {@code list_agents} over 200 agents, each request taking 50 ms. The first run is in a cold JVM. */
public final class ListAgentsBenchmark {
    private static final int AGENTS = 200;
    private static final int RUNS = 5;

    private ListAgentsBenchmark() {}

    public static void main(String[] arguments) {
        try (StandIn api = StandIn.start();
                Sluice sluice = Sluice.builder()
                        .provider(AgentTools.builder()
                                .url(api.url())
                                .operatorKey(StandIn.OPERATOR_KEY)
                                .build())
                        // Room for all of them on one page.
                        .limits(Limits.defaults().with(Limit.MAX_BYTES, 131_072))
                        .audit(line -> {})
                        .build()) {
            IntStream.range(0, AGENTS).forEach(n -> api.agent("NL2SQL_%08X".formatted(n), "key-" + n));
            api.delayEachRequest(Duration.ofMillis(50));
            for (int run = 1; run <= RUNS; run++) {
                api.requests().clear();
                long start = System.nanoTime();
                ToolResult result = sluice.call(Account.local(), "list_agents", Map.of());
                long millis = Duration.ofNanos(System.nanoTime() - start).toMillis();
                int listed = ((List<?>) result.data().get("agents")).size();
                System.out.printf(
                        "%d agents, %d requests, %d ms%n",
                        listed, api.requests().size(), millis);
            }
        }
    }
}
