package dev.sluice.jdbc.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecallTest {
    private final AtomicLong clock = new AtomicLong();
    private final Recall<Boolean> recall = new Recall<>(clock::get);

    @Test
    void forgetsAfterItsLifetime() {
        recall.entries().put("lower", true);

        clock.set(Recall.LIFETIME.toNanos());
        assertThat(recall.entries()).containsKey("lower");
        clock.incrementAndGet();
        assertThat(recall.entries()).isEmpty();
    }

    @Test
    void forgetsWhenACallerFillsIt() {
        IntStream.rangeClosed(0, Recall.MOST_ENTRIES)
                .forEach(i -> recall.entries().put("name" + i, true));

        assertThat(recall.entries()).isEmpty();
    }
}
