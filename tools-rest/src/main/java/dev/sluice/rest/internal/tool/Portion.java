package dev.sluice.rest.internal.tool;

/**
 * How much of some turns a result shows.
 *
 * @param turns how many of the latest turns
 * @param textLength the characters of a question, an answer or a statement
 * @param data whether columns and charts appear at all
 * @param rows the rows in all, which go to the latest turns first
 * @param cellLength the characters of a value in a row
 * @param overBudget whether it was the daily budget that set the rows
 */
record Portion(int turns, int textLength, boolean data, int rows, int cellLength, boolean overBudget) {
    static Portion whole(int turns, int rows) {
        return new Portion(turns, Integer.MAX_VALUE, true, rows, Integer.MAX_VALUE, false);
    }

    Portion withTurns(int count) {
        return new Portion(count, textLength, data, rows, cellLength, overBudget);
    }

    Portion withTextLength(int length) {
        return new Portion(turns, length, data, rows, cellLength, overBudget);
    }

    Portion withoutData() {
        return new Portion(turns, textLength, false, 0, cellLength, overBudget);
    }

    Portion withRows(int count) {
        return new Portion(turns, textLength, data, count, cellLength, overBudget);
    }

    Portion withCellLength(int length) {
        return new Portion(turns, textLength, data, rows, length, overBudget);
    }

    Portion withinBudget(int count) {
        return new Portion(turns, textLength, data, count, cellLength, true);
    }
}
