package dev.sluice.audit;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One call, or one decision of an operator. It holds what was asked, and never a result value. Immutable. */
public final class AuditRecord {
    private final Instant time;
    private final String account;
    private final String tool;
    private final Map<String, @Nullable Object> arguments;
    private final String outcome;
    private final Duration duration;
    private final Map<String, Object> details;

    public AuditRecord(
            Instant time,
            String account,
            String tool,
            Map<String, ?> arguments,
            String outcome,
            Duration duration,
            Map<String, ?> details) {
        this.time = time;
        this.account = account;
        this.tool = tool;
        this.arguments = Collections.unmodifiableMap(new LinkedHashMap<>(arguments));
        this.outcome = outcome;
        this.duration = duration;
        this.details = Collections.unmodifiableMap(new LinkedHashMap<>(details));
    }

    /** Returns when the call arrived. */
    public Instant time() {
        return time;
    }

    public String account() {
        return account;
    }

    /** Returns the tool's name as the caller gave it, which may be no tool's. */
    public String tool() {
        return tool;
    }

    /** Returns the arguments as the caller gave them. */
    public Map<String, @Nullable Object> arguments() {
        return arguments;
    }

    /** Returns {@code ok}, an error code, or {@code started} for a record written ahead of a write. */
    public String outcome() {
        return outcome;
    }

    public Duration duration() {
        return duration;
    }

    /** Returns what else is known, such as {@code connection}, {@code tables}, {@code rows} and {@code change_id}. */
    public Map<String, Object> details() {
        return details;
    }
}
