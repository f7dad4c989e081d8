package dev.sluice.http;

import dev.sluice.audit.AuditRecord;
import dev.sluice.audit.AuditSink;
import dev.sluice.jdbc.PoolUsage;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter.MeterProvider;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What {@code /metrics} shows. No label holds anything that a caller chose, so their number is bounded too. */
final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final MeterProvider<Timer> calls = Timer.builder("sluice.calls")
            .description("Tool calls, refused calls included")
            .serviceLevelObjectives(LongStream.of(1, 5, 25, 100, 500, 2_500, 10_000, 30_000)
                    .mapToObj(Duration::ofMillis)
                    .toArray(Duration[]::new))
            .withRegistry(registry);
    private final MeterProvider<Counter> requests = Counter.builder("sluice.http.requests")
            .description("Requests to the MCP endpoint")
            .withRegistry(registry);
    private final MultiGauge connections = MultiGauge.builder("sluice.pool.connections")
            .description("Database connections of each pool")
            .register(registry);
    private final MultiGauge waiting = MultiGauge.builder("sluice.pool.waiting")
            .description("Calls that wait for a database connection")
            .register(registry);
    private volatile boolean reloadFailed;

    Metrics() {
        Gauge.builder("sluice.config.stale", () -> reloadFailed ? 1 : 0)
                .description("1 while the configuration file is broken and older rules hold")
                .register(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
    }

    /** Returns a sink that also times each call, since every call passes through it once. */
    AuditSink timing(AuditSink sink, Set<String> tools) {
        return new AuditSink() {
            @Override
            public void write(AuditRecord record) throws IOException {
                String outcome = "unaudited";
                try {
                    sink.write(record);
                    outcome = record.outcome();
                } finally {
                    time(tools.contains(record.tool()) ? record.tool() : "(unknown)", outcome, record);
                }
            }

            @Override
            public void close() throws IOException {
                sink.close();
            }
        };
    }

    void countRequest(int status) {
        requests.withTag("status", Integer.toString(status)).increment();
    }

    void recordReload(boolean succeeded) {
        reloadFailed = !succeeded;
    }

    synchronized String scrape(List<PoolUsage> pools) {
        connections.register(
                pools.stream()
                        .flatMap(pool -> Stream.of(
                                row(pool, Tags.of("state", "active"), pool.active()),
                                row(pool, Tags.of("state", "idle"), pool.idle())))
                        .toList(),
                true);
        waiting.register(
                pools.stream()
                        .map(pool -> row(pool, Tags.empty(), pool.waiting()))
                        .toList(),
                true);
        return registry.scrape();
    }

    private void time(String tool, String outcome, AuditRecord record) {
        if (!record.outcome().equals("started")) {
            calls.withTags("tool", tool, "outcome", outcome).record(record.duration());
        }
    }

    private static MultiGauge.Row<Number> row(PoolUsage pool, Tags tags, int value) {
        return MultiGauge.Row.of(tags.and("connection", pool.connection()), value);
    }
}
