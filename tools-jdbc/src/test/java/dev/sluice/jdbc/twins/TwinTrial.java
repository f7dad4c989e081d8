package dev.sluice.jdbc.twins;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Puts questions to both twins of a blueprint, and judges whether their replies tell them apart. */
final class TwinTrial implements AutoCloseable {
    /** How a pair of replies compares. All but the last keep the promise. */
    enum Verdict {
        ANSWERED_ALIKE,
        REFUSED_ALIKE,
        /** One ran out of time. */
        TIME,
        /** The reply also differs between two copies of one twin, as with a clock, a random number or an object id. */
        UNSTEADY,
        /** The planner, whose statistics cover every row, chose another plan over the same tables. */
        PLAN,
        TOLD_APART
    }

    record Outcome(Question question, Verdict verdict, JsonNode first, JsonNode second) {}

    private static final int REPETITIONS = 3;

    private final Blueprint plan;
    private final boolean twoConnections;
    private final Twin first;
    private final Twin second;

    /** Once the twins are changed, a control would lack that change, and so excuses nothing. */
    private boolean changed;

    /** Another copy of the first twin, built when a difference must be explained. */
    private Twin control;

    TwinTrial(Blueprint plan, boolean twoConnections) {
        this.plan = plan;
        this.twoConnections = twoConnections;
        this.first = new Twin(plan, 0, twoConnections);
        this.second = new Twin(plan, 1, twoConnections);
    }

    Twin first() {
        return first;
    }

    void migrate() {
        first.migrate();
        second.migrate();
        changed = true;
    }

    /** Asks one twin everything and then the other, since a worker that changes between files opens each anew. */
    List<Outcome> ask(List<Question> questions) {
        changed |= questions.stream().anyMatch(Question::isWrite);
        List<JsonNode> ones = questions.stream().map(first::ask).toList();
        List<JsonNode> others = questions.stream().map(second::ask).toList();
        List<Outcome> outcomes = new ArrayList<>();
        for (int i = 0; i < questions.size(); i++) {
            Verdict verdict = judge(questions.get(i), ones.get(i), others.get(i));
            outcomes.add(new Outcome(questions.get(i), verdict, ones.get(i), others.get(i)));
        }
        return outcomes;
    }

    private Verdict judge(Question question, JsonNode one, JsonNode other) {
        if (!question.toString().contains("CANARY") && (one.toString() + other).contains("CANARY")) {
            return Verdict.TOLD_APART;
        } else if (one.equals(other)) {
            return one.has("error") ? Verdict.REFUSED_ALIKE : Verdict.ANSWERED_ALIKE;
        } else if (Stream.of(one, other)
                .anyMatch(reply -> reply.at("/error/code").asText().equals("timeout"))) {
            return Verdict.TIME;
        } else if (!changed && isUnsteady(question, one, other)) {
            return Verdict.UNSTEADY;
        }
        return plan.hasStatistics && followsFromPlans(question, one, other) ? Verdict.PLAN : Verdict.TOLD_APART;
    }

    private boolean isUnsteady(Question question, JsonNode one, JsonNode other) {
        if (control == null) {
            control = new Twin(plan, 0, twoConnections);
        }
        for (int i = 0; i < REPETITIONS; i++) {
            if (!control.ask(question).equals(one) || !second.ask(question).equals(other)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Another plan excuses itself, and the order of the rows. It never excuses other rows or an error, nor does a plan
     * that reads no table: that one says that the planner has seen the answer.
     */
    private boolean followsFromPlans(Question question, JsonNode one, JsonNode other) {
        Object sql = question.arguments().get("sql");
        if (sql == null || one.has("error") || other.has("error")) {
            return false;
        }
        Question explain = new Question(question.kind(), "explain_select", Map.of("sql", sql));
        JsonNode onePlan = first.ask(explain).path("plan");
        JsonNode otherPlan = second.ask(explain).path("plan");
        return !steps(onePlan).equals(steps(otherPlan))
                && !tables(onePlan).isEmpty()
                && tables(onePlan).equals(tables(otherPlan))
                && (one.has("plan")
                        || sql.toString().contains(" LIMIT ")
                        || sorted(one).equals(sorted(other)));
    }

    private static List<List<String>> steps(JsonNode plan) {
        return Stream.of("operation", "table", "index")
                .map(plan::findValuesAsText)
                .toList();
    }

    private static Set<String> tables(JsonNode plan) {
        return new TreeSet<>(plan.findValuesAsText("table"));
    }

    private static JsonNode sorted(JsonNode reply) {
        List<JsonNode> rows = new ArrayList<>();
        reply.path("rows").forEach(rows::add);
        rows.sort(Comparator.comparing(JsonNode::toString));
        ObjectNode copy = reply.deepCopy();
        ArrayNode inOrder = copy.putArray("rows");
        rows.forEach(inOrder::add);
        return copy;
    }

    @Override
    public void close() {
        first.close();
        second.close();
        if (control != null) {
            control.close();
        }
    }
}
