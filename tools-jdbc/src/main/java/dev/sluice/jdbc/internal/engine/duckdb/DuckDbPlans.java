package dev.sluice.jdbc.internal.engine.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.jdbc.internal.dialect.PlanNode;
import dev.sluice.jdbc.internal.dialect.PlanText;
import dev.sluice.jdbc.internal.session.Session;
import dev.sluice.jdbc.internal.sql.Lexer;
import dev.sluice.jdbc.internal.sql.Token;
import java.sql.SQLException;
import java.util.List;

/** Reads DuckDB's plans, which estimate rows but no cost. */
final class DuckDbPlans {
    /** A scan has other fields too, among them the paths of its files. */
    private static final List<String> DETAILS =
            List.of("Join Type", "Conditions", "Filters", "Expression", "Groups", "Aggregates", "Order By", "Top");

    private DuckDbPlans() {}

    static PlanNode explain(Session session, String sql, boolean analyze) throws SQLException {
        JsonNode plan = PlanText.json(
                PlanText.of(session, (analyze ? DuckDbTransaction.ANALYZE : DuckDbTransaction.EXPLAIN) + sql));
        List<PlanNode> steps = steps(analyze ? plan.path("children").path(0).path("children") : plan);
        return steps.size() == 1 ? steps.get(0) : PlanNode.of("QUERY", steps);
    }

    private static List<PlanNode> steps(JsonNode steps) {
        return steps.isArray() ? steps.valueStream().map(DuckDbPlans::step).toList() : List.of();
    }

    private static PlanNode step(JsonNode step) {
        JsonNode info = step.path("extra_info");
        Double seconds = PlanText.number(step, "operator_timing");
        return new PlanNode(
                step.path(step.has("name") ? "name" : "operator_name").asText().strip(),
                info.has("Table") ? table(info.path("Table").asText()) : null,
                null,
                info.has("Estimated Cardinality")
                        ? info.path("Estimated Cardinality").asDouble()
                        : null,
                null,
                PlanText.number(step, "operator_cardinality"),
                seconds == null ? null : Math.round(seconds * 1e6) / 1e3,
                null,
                PlanText.detail(info, DETAILS),
                steps(step.path("children")));
    }

    /** A table comes as SQL, with its catalog and schema. */
    private static String table(String qualified) {
        List<Token> parts = Lexer.tokens(qualified, DuckDbSyntax.INSTANCE);
        return parts.isEmpty() ? qualified : parts.get(parts.size() - 1).value();
    }
}
