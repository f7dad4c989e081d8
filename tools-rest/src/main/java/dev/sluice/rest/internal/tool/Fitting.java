package dev.sluice.rest.internal.tool;

import dev.sluice.rest.internal.api.Turn;
import dev.sluice.result.ErrorCode;
import dev.sluice.result.ToolException;
import dev.sluice.result.ToolResult;
import dev.sluice.tool.Call;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * Brings turns within the account's bytes and its daily rows. An answer has been paid for, so it is cut rather than
 * refused. Words come first, but leave up to half of the room to rows.
 */
final class Fitting {
    /** Older turns are left out before texts are cut shorter than this. */
    private static final int READABLE_TEXT = 1_000;

    /** Below this a cut says nothing, and dates would be cut too. */
    private static final int SHORTEST_CUT = 40;

    private final Call call;
    private final List<Turn> turns;
    private final int rowLimit;
    private final Function<Excerpt, Object> layout;
    private final int maxBytes;

    private Fitting(Call call, List<Turn> turns, int rowLimit, Function<Excerpt, Object> layout) {
        this.call = call;
        this.turns = turns;
        this.rowLimit = rowLimit;
        this.layout = layout;
        this.maxBytes = call.scope().limits().maxBytes();
    }

    /**
     * Returns as much of the turns as the account may have, and charges its rows.
     *
     * @param rowLimit the most rows that were kept of each turn
     * @param layout arranges an excerpt as the tool's result
     */
    static ToolResult fit(Call call, List<Turn> turns, int rowLimit, Function<Excerpt, Object> layout) {
        Fitting fitting = new Fitting(call, turns, rowLimit, layout);
        return ToolResult.of(fitting.result(fitting.charged(fitting.withinBytes())));
    }

    private Portion withinBytes() {
        Portion whole = Portion.whole(turns.size(), rowsOfLatest(turns.size()));
        int size = size(whole);
        if (size <= maxBytes) {
            return whole;
        }
        Portion words = whole.withRows(0);
        int roomForRows = Math.max(0, Math.min(maxBytes / 2, size - size(words)));
        Portion portion = withRows(withWords(words, maxBytes - roomForRows));
        if (size(portion) > maxBytes) {
            throw new ToolException(
                    ErrorCode.TOO_LARGE,
                    "The Database Agent answered, but not even the outline of its answer fits in " + maxBytes
                            + " bytes. The operator can raise max_bytes.");
        }
        // What the rows left unused goes back to the words.
        return largest(portion.textLength(), maxBytes, maxBytes, portion::withTextLength);
    }

    private Portion withWords(Portion words, int room) {
        Portion readable = words.withTextLength(READABLE_TEXT);
        Portion latest = largest(Math.min(1, turns.size()), turns.size(), room, readable::withTurns);
        if (size(latest) <= maxBytes) {
            return largest(READABLE_TEXT, maxBytes, room, latest::withTextLength);
        }
        Portion outline = latest.withTextLength(SHORTEST_CUT);
        return size(outline) <= maxBytes
                ? largest(SHORTEST_CUT, READABLE_TEXT, room, outline::withTextLength)
                : outline.withoutData();
    }

    private Portion withRows(Portion words) {
        int atHand = words.data() ? rowsOfLatest(words.turns()) : 0;
        Portion rows = largest(0, atHand, maxBytes, words::withRows);
        if (rows.rows() > 0 || atHand == 0) {
            return rows;
        }
        Portion cutRow = largest(SHORTEST_CUT, maxBytes, maxBytes, words.withRows(1)::withCellLength);
        return size(cutRow) <= maxBytes ? cutRow : rows;
    }

    private Portion charged(Portion portion) {
        int covered = charge(portion.rows());
        return covered == portion.rows() ? portion : largest(0, covered, maxBytes, portion::withinBudget);
    }

    private int charge(int rows) {
        try {
            return call.chargeRows(rows);
        } catch (ToolException failure) {
            if (failure.code() != ErrorCode.RATE_LIMITED) {
                throw failure;
            }
            // Another call took the last rows while this one waited. The words are still worth having.
            return 0;
        }
    }

    private int rowsOfLatest(int count) {
        return turns.stream().skip(turns.size() - count).mapToInt(Turn::rows).sum();
    }

    private Portion largest(int least, int most, int bytes, IntFunction<Portion> portion) {
        return portion.apply(Sizes.largest(least, most, bytes, amount -> result(portion.apply(amount))));
    }

    private int size(Portion portion) {
        return Sizes.of(result(portion));
    }

    private Object result(Portion portion) {
        return layout.apply(
                new Excerpt(turns, portion, rowLimit, call.scope().limits().maxRows()));
    }
}
