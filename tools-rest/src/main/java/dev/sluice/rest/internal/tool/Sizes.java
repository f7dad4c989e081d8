package dev.sluice.rest.internal.tool;

import dev.sluice.internal.text.Json;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Finds how much of something a result can hold, by writing it and measuring. */
final class Sizes {
    private Sizes() {}

    static int of(Object result) {
        return Json.bytes(result).length;
    }

    /** Returns the largest amount in a range whose result takes at most {@code bytes}, or else the least. */
    static int largest(int least, int most, int bytes, IntFunction<Object> result) {
        IntPredicate fits = amount -> of(result.apply(amount)) <= bytes;
        if (most <= least || fits.test(most)) {
            return Math.max(least, most);
        }
        int low = least;
        int high = most;
        while (high - low > 1) {
            int middle = (low + high) >>> 1;
            if (fits.test(middle)) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
