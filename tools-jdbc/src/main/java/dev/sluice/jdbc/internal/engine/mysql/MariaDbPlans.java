package dev.sluice.jdbc.internal.engine.mysql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.jdbc.internal.dialect.PlanNode;
import dev.sluice.jdbc.internal.dialect.PlanText;
import dev.sluice.jdbc.internal.session.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads MariaDB's JSON form of {@code EXPLAIN}, in which each nested object is a step named by its key. */
final class MariaDbPlans {
    private static final List<String> DETAILS =
            List.of("message", "ref", "index_condition", "attached_condition", "having_condition", "sort_key");

    private static final Pattern TEXT_FIELD = Pattern.compile("(?md)^( *\"\\w+\": \")(.*)(\",?)$");
    private static final Pattern ESCAPE_OR_QUOTE = Pattern.compile("\\\\.|\"");

    private MariaDbPlans() {}

    static PlanNode explain(Session session, String sql, boolean analyze) throws SQLException {
        String plan = PlanText.of(session, (analyze ? "ANALYZE" : "EXPLAIN") + " FORMAT=JSON " + sql);
        return node("query_block", PlanText.json(withQuotesEscaped(plan)).path("query_block"));
    }

    /** MariaDB leaves the double quotes of a literal bare, but does keep each field on one line. */
    private static String withQuotesEscaped(String plan) {
        return TEXT_FIELD.matcher(plan).replaceAll(field -> {
            String text = ESCAPE_OR_QUOTE
                    .matcher(field.group(2))
                    .replaceAll(found -> found.group().length() == 1 ? "\\\\$0" : "$0");
            return Matcher.quoteReplacement(field.group(1) + text + field.group(3));
        });
    }

    private static PlanNode node(String key, JsonNode step) {
        List<PlanNode> children = step.isArray() ? new ArrayList<>() : stepsIn(step);
        if (step.isArray()) {
            step.forEach(element -> children.addAll(stepsIn(element)));
        }
        Double rows = PlanText.number(step, "rows");
        Double time = PlanText.number(step, step.has("r_total_time_ms") ? "r_total_time_ms" : "r_table_time_ms");
        return new PlanNode(
                step.has("access_type") ? operation(step.path("access_type").asText()) : key.replaceAll("[_-]", " "),
                step.path("table_name").textValue(),
                step.path("key").textValue(),
                rows,
                step.has("cost") ? PlanText.number(step, "cost") : rowsExamined(key, rows, children),
                PlanText.number(step, "r_rows"),
                time,
                PlanText.number(step, "r_loops"),
                PlanText.detail(step, DETAILS),
                children);
    }

    private static List<PlanNode> stepsIn(JsonNode parent) {
        List<PlanNode> steps = new ArrayList<>();
        parent.properties().forEach(field -> {
            if (!field.getKey().startsWith("r_")
                    && (field.getValue().isObject() || field.getValue().path(0).isObject())) {
                steps.add(node(field.getKey(), field.getValue()));
            }
        });
        return steps;
    }

    private static String operation(String accessType) {
        return switch (accessType) {
            case "ALL" -> "table scan";
            case "index" -> "index scan";
            default -> accessType + " lookup";
        };
    }

    /** Before version 11 MariaDB prints no cost, so the rows that it expects to examine stand in for one. */
    private static @Nullable Double rowsExamined(String key, @Nullable Double rows, List<PlanNode> children) {
        List<Double> costs = Stream.concat(
                        Stream.ofNullable(rows), children.stream().map(PlanNode::cost))
                .filter(Objects::nonNull)
                .toList();
        boolean multiplies = key.equals("nested_loop")
                && children.stream().noneMatch(child -> child.cost() != null && child.cost() < 1);
        return costs.stream().reduce(multiplies ? (a, b) -> a * b : Double::sum).orElse(null);
    }
}
