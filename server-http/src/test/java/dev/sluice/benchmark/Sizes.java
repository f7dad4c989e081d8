package dev.sluice.benchmark;

/** One thing at a usual size and at ten times that, and the table that compares them. */
record Sizes<T>(Report report, T usual, T tenfold) {
    /** Cheap work is repeated for about this long, so that its code is compiled and one run meets a quiet moment. */
    private static final int REPEAT_MILLIS = 1_500;

    private static final int FEWEST_RUNS = 3;

    interface Step<T, R> {
        R apply(T subject) throws Exception;
    }

    /** Starts a table. */
    static Sizes<Integer> of(Report report, String what, int usual) {
        report.table(what, Report.cell(usual), Report.cell(10 * usual), "Ratio");
        return new Sizes<>(report, usual, 10 * usual);
    }

    <R> Sizes<R> map(Step<T, R> step) throws Exception {
        return new Sizes<>(report, step.apply(usual), step.apply(tenfold));
    }

    /** Prints the best time of each size. They take turns, so that both meet the same noise. */
    void time(String what, Step<T, Double> millis) throws Exception {
        double small = Double.MAX_VALUE;
        double large = Double.MAX_VALUE;
        long began = System.nanoTime();
        for (int run = 0; run < FEWEST_RUNS || Timing.millisSince(began) < REPEAT_MILLIS; run++) {
            small = Math.min(small, millis.apply(usual));
            large = Math.min(large, millis.apply(tenfold));
        }
        print(what + ", ms", small, large);
    }

    /** Prints a figure that is taken once. */
    void measure(String what, Step<T, Number> figure) throws Exception {
        print(what, figure.apply(usual), figure.apply(tenfold));
    }

    private void print(String what, Number small, Number large) {
        report.row(what, small, large, large.doubleValue() / small.doubleValue());
    }
}
