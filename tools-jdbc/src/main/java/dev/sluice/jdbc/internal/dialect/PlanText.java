package dev.sluice.jdbc.internal.dialect;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.internal.text.Json;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.JsonText;
import dev.sluice.result.ToolException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Helps a planner whose engine prints its plan as one value. */
public final class PlanText {
    private PlanText() {}

    /** Runs an {@code EXPLAIN}, and returns the last column of its first row. */
    public static String of(Session session, String explain) throws SQLException {
        return session.select(explain, Long.MAX_VALUE, rows -> {
            Object plan = rows.next() ? rows.row().get(rows.row().size() - 1) : "";
            rows.next();
            return plan instanceof JsonText json ? json.text() : String.valueOf(plan);
        });
    }

    /** Parses a plan, in whose conditions an engine may have left SQL's escapes. */
    public static JsonNode json(String plan) {
        try {
            return Json.mapper()
                    .reader()
                    .with(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
                    .with(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
                    .readTree(plan);
        } catch (JsonProcessingException quotingThePlan) {
            throw new ToolException(ErrorCode.UNSUPPORTED_SQL, "The engine's plan cannot be read. Simplify the query.");
        }
    }

    public static @Nullable Double number(JsonNode step, String field) {
        return step.path(field).isNumber() ? step.path(field).doubleValue() : null;
    }

    /** Returns those of the fields that the step has, as one line. */
    public static @Nullable String detail(JsonNode step, List<String> fields) {
        String detail = fields.stream()
                .filter(step::hasNonNull)
                .map(field -> field + ": " + text(step.path(field)))
                .collect(joining("; "));
        return detail.isEmpty() ? null : detail;
    }

    private static String text(JsonNode value) {
        return value.isArray() ? value.valueStream().map(JsonNode::asText).collect(joining(", ")) : value.asText();
    }
}
