package dev.sluice;

import dev.sluice.access.Account;
import dev.sluice.audit.AuditRecord;
import dev.sluice.audit.AuditSink;
import dev.sluice.internal.text.Texts;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Collects what one call's audit record will say, from whichever threads its tool uses. */
final class AuditLine {
    private final AuditSink sink;
    private final Instant arrived;
    private final long arrivedNanos = System.nanoTime();
    private final Account account;
    private final String tool;
    private final Map<String, ?> arguments;
    private final Map<String, Set<String>> sources = new LinkedHashMap<>();
    private final Map<String, Object> details = new LinkedHashMap<>();
    private int rows = -1;
    private boolean started;

    AuditLine(AuditSink sink, Instant arrived, Account account, String tool, Map<String, ?> arguments) {
        this.sink = sink;
        this.arrived = arrived;
        this.account = account;
        this.tool = tool;
        this.arguments = arguments;
    }

    synchronized void addSource(String connection, Collection<String> tables) {
        sources.computeIfAbsent(connection, unused -> new LinkedHashSet<>()).addAll(tables);
    }

    synchronized void addRows(int more) {
        rows = Math.max(0, rows) + more;
    }

    synchronized void addDetail(String name, Object value) {
        details.put(name, value);
    }

    /** @throws ToolException {@code unavailable} if the record cannot be written */
    synchronized void start() {
        write("started", false);
        started = true;
    }

    /** @throws ToolException {@code unavailable} if the record cannot be written */
    synchronized void finish(ToolResult result) {
        write(result.errorCode().map(ErrorCode::id).orElse("ok"), !result.isError());
    }

    private void write(String outcome, boolean answered) {
        Map<String, Object> fields = sourceFields();
        if (answered && rows >= 0) {
            fields.put("rows", rows);
        }
        details.forEach(fields::putIfAbsent);
        Duration duration = Duration.ofNanos(System.nanoTime() - arrivedNanos);
        try {
            sink.write(new AuditRecord(arrived, account.name(), tool, arguments, outcome, duration, fields));
        } catch (IOException | RuntimeException failure) {
            LoggerFactory.getLogger(Sluice.class)
                    .error("The audit trail cannot be written: {}", Texts.printable(failure.toString()));
            throw new ToolException(
                    ErrorCode.UNAVAILABLE,
                    "The audit trail cannot be written, so the call is not answered. "
                            + (started ? "Its work had begun and may have taken effect. " : "")
                            + "Tell the operator, whose log has the cause.",
                    failure);
        }
    }

    /** One source gives {@code connection}. Several give {@code connections}, and each table says whose it is. */
    private Map<String, Object> sourceFields() {
        Map<String, Object> fields = new LinkedHashMap<>();
        List<String> tables = new ArrayList<>();
        sources.forEach((connection, names) -> {
            if (sources.size() == 1) {
                fields.put("connection", connection);
                tables.addAll(names);
            } else {
                fields.computeIfAbsent("connections", unused -> List.copyOf(sources.keySet()));
                names.forEach(name -> tables.add(connection + ":" + name));
            }
        });
        if (!tables.isEmpty()) {
            fields.put("tables", List.copyOf(tables));
        }
        return fields;
    }
}
