package dev.sluice.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every store promises, seen through two servers that share one. */
public abstract class StateStoreContractTest {
    protected static final LocalDate DAY = LocalDate.parse("2026-03-01");

    protected StateStore first;
    protected StateStore second;

    /** Opens the test's store once more. */
    protected abstract StateStore open();

    @BeforeEach
    void openTwice() {
        first = open();
        second = open();
    }

    @AfterEach
    void close() {
        if (second != null) {
            first.close();
            second.close();
        }
    }

    private StateStore either(int n) {
        return n % 2 == 0 ? first : second;
    }

    private static <T> List<T> atOnce(IntFunction<T> work) {
        List<CompletableFuture<T>> running = IntStream.range(0, 16)
                .mapToObj(n -> CompletableFuture.supplyAsync(() -> work.apply(n), task -> new Thread(task).start()))
                .toList();
        return running.stream().map(CompletableFuture::join).toList();
    }

    @Test
    void concurrentTakersGetExactlyTheLimit() {
        List<Long> granted = atOnce(n -> either(n).take("rows:ada", DAY, 7, 100));

        assertThat(granted.stream().mapToLong(Long::longValue).sum()).isEqualTo(100);
        assertThat(second.taken("rows:ada", DAY)).isEqualTo(100);
        assertThat(second.taken("rows:bob", DAY)).isZero();
        assertThat(second.take("rows:ada", DAY.plusDays(1), 500, 100)).isEqualTo(100);
    }

    @Test
    void aLoweredLimitTakesNothingBack() {
        first.take("rows:ada", DAY, 80, 100);

        assertThat(second.take("rows:ada", DAY, 5, 50)).isZero();
        assertThat(second.taken("rows:ada", DAY)).isEqualTo(80);
    }

    @Test
    void oneOfManyCreatesAndOneOfManyReplaces() {
        assertThat(atOnce(n -> either(n).create("change", "k", "ready"))).containsOnlyOnce(true);
        assertThat(atOnce(n -> either(n).replace("change", "k", "ready", "claimed by " + n)))
                .containsOnlyOnce(true);
    }

    @Test
    void entriesAreKeptByKindWhateverTheyHold() {
        String awkward = "'; DROP TABLE sluice_entries; -- é😀?";
        first.create("a", awkward, awkward);
        first.create("b", awkward, "other");

        assertThat(second.list("a")).isEqualTo(Map.of(awkward, awkward));
        assertThat(second.read("a", "\0")).isEmpty();
        second.remove("a", awkward);
        assertThat(first.read("a", awkward)).isEmpty();
        assertThat(first.read("b", awkward)).contains("other");
    }
}
