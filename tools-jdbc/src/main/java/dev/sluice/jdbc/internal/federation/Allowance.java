package dev.sluice.jdbc.internal.federation;

import dev.sluice.limit.Limits;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import java.util.concurrent.atomic.AtomicLong;

/** What the sources of one call may bring. A source is never cut, since a total over part of it would be wrong. */
final class Allowance {
    private static final String REMEDY = " Filter or aggregate in the source's own SQL, or select fewer columns."
            + " For work of this size, ask the operator for a Trino connection.";

    private final Limits limits;
    private final AtomicLong bytes = new AtomicLong();

    Allowance(Limits limits) {
        this.limits = limits;
    }

    long rows() {
        return limits.maxSourceRows();
    }

    void checkRows(long count) {
        if (count > rows()) {
            throw exceeded("It has more than " + rows() + " rows (max_source_rows).");
        }
    }

    void takeBytes(long more) {
        if (bytes.addAndGet(more) > limits.maxSourceBytes()) {
            throw exceeded(
                    "The sources together hold more than " + limits.maxSourceBytes() + " bytes (max_source_bytes).");
        }
    }

    static ToolException exceeded(String what) {
        return new ToolException(ErrorCode.TOO_LARGE, what + REMEDY);
    }
}
