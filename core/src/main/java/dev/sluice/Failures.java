package dev.sluice;

import dev.sluice.internal.text.Texts;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Turns whatever a call threw into what its caller may see. */
final class Failures {
    private static final int MOST_CAUSES = 5;
    private static final int MOST_FRAMES = 12;

    private Failures() {}

    static ToolResult result(Throwable failure, int maxBytes) {
        ToolException coded = coded(failure);
        ToolResult result = ToolResult.error(coded);
        int length = Math.min(maxBytes, coded.getMessage().length());
        while (result.size() > maxBytes) {
            result = ToolResult.error(new ToolException(coded.code(), Texts.clip(coded.getMessage(), length)));
            length /= 2;
        }
        return result;
    }

    static ToolException coded(Throwable failure) {
        if (failure instanceof ToolException coded) {
            return coded;
        }
        String id = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        LoggerFactory.getLogger(Sluice.class).error("Fault {}: {}", id, trace(failure));
        if (failure instanceof OutOfMemoryError) {
            return new ToolException(
                    ErrorCode.TOO_LARGE, "The call needed more memory than there is. Ask for less at a time.");
        }
        return new ToolException(
                        ErrorCode.INTERNAL,
                        "The call failed inside the server. The operator's log has more under the id " + id + ".")
                .with("id", id);
    }

    /** Spells types and places on one line. Messages are left out, since they may quote data or a credential. */
    private static String trace(Throwable failure) {
        return Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .limit(MOST_CAUSES)
                .map(cause -> Arrays.stream(cause.getStackTrace())
                        .limit(MOST_FRAMES)
                        .map(StackTraceElement::toString)
                        .collect(Collectors.joining(" < ", cause.getClass().getName() + " in ", "")))
                .collect(Collectors.joining("; caused by "));
    }
}
