package dev.sluice.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.text.Json;
import dev.sluice.internal.text.Sha256;
import dev.sluice.internal.text.Texts;
import dev.sluice.internal.trail.TrailFile;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;

/** Spells records as the lines of a trail. */
final class FileSink implements AuditSink {
    /** Holds the longest SQL that can run, while a refused message of megabytes cannot fill the disk as quickly. */
    private static final int LONGEST_ARGUMENTS = 512 * 1024;

    private static final int LONGEST_EXCERPT = 4096;
    private static final int LONGEST_TOOL_NAME = 128;

    private final TrailFile trail;

    FileSink(TrailFile trail) {
        this.trail = trail;
    }

    @Override
    public void write(AuditRecord record) throws IOException {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("time", record.time().truncatedTo(ChronoUnit.MILLIS).toString());
        fields.put("account", record.account());
        fields.put("tool", Texts.clip(record.tool(), LONGEST_TOOL_NAME));
        fields.put("arguments", record.arguments());
        fields.put("outcome", record.outcome());
        fields.put("duration_ms", record.duration().toMillis());
        record.details().forEach(fields::putIfAbsent);
        byte[] json = Json.bytes(fields);
        if (json.length > LONGEST_ARGUMENTS && !record.outcome().equals("ok")) {
            fields.put("arguments", excerpt(Json.bytes(record.arguments())));
            json = Json.bytes(fields);
        }
        trail.append(json);
    }

    private static Map<String, Object> excerpt(byte[] arguments) {
        return Map.of(
                "excerpt", Texts.clip(new String(arguments, UTF_8), LONGEST_EXCERPT),
                "bytes", arguments.length,
                "sha256", Sha256.hex(arguments));
    }

    @Override
    public void close() throws IOException {
        trail.close();
    }
}
