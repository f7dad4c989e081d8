package dev.sluice.benchmark;

import java.util.List;
import java.util.stream.DoubleStream;

/** Clocks and averages, in milliseconds. */
final class Timing {
    private Timing() {}

    /** Does something once, and returns how long the part that counts took. */
    interface Trial {
        double millis() throws Exception;
    }

    static double millisSince(long nanoTime) {
        return (System.nanoTime() - nanoTime) / 1e6;
    }

    /** Returns the median of the later half of the runs, by when the code is compiled. */
    static double warmMedian(int runs, Trial trial) throws Exception {
        double[] times = new double[runs];
        for (int run = 0; run < runs; run++) {
            times[run] = trial.millis();
        }
        return median(DoubleStream.of(times).skip(runs / 2));
    }

    static double median(DoubleStream figures) {
        List<Double> sorted = figures.sorted().boxed().toList();
        return sorted.get(sorted.size() / 2);
    }
}
