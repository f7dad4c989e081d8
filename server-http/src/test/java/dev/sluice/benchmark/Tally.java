package dev.sluice.benchmark;

import dev.sluice.internal.text.Texts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What the fault run's clients have seen. Thread-safe. */
final class Tally {
    static final String UNANSWERED = "(no reply)";

    private static final Set<String> OUTAGE_CODES = Set.of("unavailable", "timeout");

    private final Map<String, Integer> duringFaults = new TreeMap<>();
    private final Map<String, Integer> unexcused = new TreeMap<>();
    private final List<Double> calmMillis = new ArrayList<>();
    private long calmSince = System.nanoTime();
    private boolean calm = true;
    private long answers;
    private double slowestMillis;
    private long wrong;
    private String firstWrong = "";

    synchronized void faultBegins() {
        calm = false;
    }

    synchronized void serviceIsBack() {
        calm = true;
        calmSince = System.nanoTime();
    }

    synchronized void answered(Answer answer, String expected, long began) {
        boolean undisturbed = calm && began - calmSince > 0;
        answers++;
        slowestMillis = Math.max(slowestMillis, answer.millis());
        if (undisturbed) {
            calmMillis.add(answer.millis());
        }
        if (!answer.outcome().equals(expected)) {
            boolean excused = !undisturbed && OUTAGE_CODES.contains(answer.outcome());
            (excused ? duringFaults : unexcused).merge(answer.outcome(), 1, Integer::sum);
        }
    }

    synchronized void unanswered(IOException failure) {
        unexcused.merge(UNANSWERED + " " + failure, 1, Integer::sum);
    }

    /** Notes whether a reply was its caller's own. */
    synchronized void checked(boolean right, Answer answer) {
        if (!right && wrong++ == 0) {
            firstWrong = ", the first being " + Texts.clip(answer.message().toString(), 300);
        }
    }

    synchronized long answers() {
        return answers;
    }

    /** Returns the median time of the undisturbed calls since it was last asked. */
    synchronized double takeCalmMedian() {
        double median = calmMillis.isEmpty()
                ? Double.NaN
                : Timing.median(calmMillis.stream().mapToDouble(Double::doubleValue));
        calmMillis.clear();
        return median;
    }

    synchronized void judge(Report report, int patienceSeconds) {
        report.promise(
                "No reply crosses accounts",
                wrong == 0 && answers > 0,
                wrong + " wrong in " + Report.cell(answers) + " replies" + firstWrong);
        report.promise(
                "A call fails only during an outage, and says so",
                unexcused.isEmpty(),
                "During outages " + duringFaults + ", otherwise " + unexcused);
        report.promise(
                "Every call is answered within " + patienceSeconds + " s",
                slowestMillis < patienceSeconds * 1000,
                "The slowest took " + Report.cell(slowestMillis) + " ms");
    }
}
