package dev.sluice.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What the server holds as the fault run goes on. A leak shows as a second half that lies above the first. */
final class Levels {
    private static final double TOLERANCE = 1.2;

    private final List<Sample> samples = new ArrayList<>();

    record Sample(double heapMebibytes, int threads, int openFiles, int connections) {}

    void add(Sample sample) {
        samples.add(sample);
    }

    void judge(Report report) {
        judge(report, "The live heap stays level", Sample::heapMebibytes, 4);
        judge(report, "Threads stay level", Sample::threads, 8);
        judge(report, "Open files and sockets stay level", Sample::openFiles, 8);
        judge(report, "Database connections stay level", Sample::connections, 4);
    }

    private void judge(Report report, String promise, ToDoubleFunction<Sample> figure, int slack) {
        int half = (samples.size() + 1) / 2;
        double early = Timing.median(samples.subList(0, half).stream().mapToDouble(figure));
        double late = Timing.median(
                samples.subList(samples.size() - half, samples.size()).stream().mapToDouble(figure));
        report.promise(
                promise,
                late <= early * TOLERANCE + slack,
                "A median of " + Math.round(early) + " in the first half, and " + Math.round(late) + " in the second");
    }
}
