package dev.stowage.snapshot.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParallelTest {
    private static final List<Integer> NUMBERS =
            IntStream.range(0, 10_000).boxed().toList();

    @Test
    void resultsAreInTheOrderOfTheItems() {
        assertThat(Parallel.map(NUMBERS, number -> number)).isEqualTo(NUMBERS);
        assertThat(Parallel.map(List.<Integer>of(), number -> number)).isEmpty();
    }

    @Test
    void theFirstItemsFailureIsThrownEvenIfALaterOneFailsSooner() {
        assertThatThrownBy(() -> Parallel.map(NUMBERS, number -> {
                    long work = number == 0
                            ? IntStream.range(0, 1_000_000).boxed().distinct().count()
                            : 0;
                    throw new IllegalArgumentException(number + " after " + work);
                }))
                .hasMessage("0 after 1000000");
    }

    @Test
    void afterAnErrorTheOtherThreadsTakeNoMoreItems() throws InterruptedException {
        AtomicInteger done = new AtomicInteger();
        ForkJoinPool pool = new ForkJoinPool(2);

        Future<?> work = pool.submit(() -> Parallel.map(NUMBERS, number -> {
            if (number == 0) {
                throw new OutOfMemoryError();
            }
            LockSupport.parkNanos(1_000_000);
            return done.incrementAndGet();
        }));

        assertThatThrownBy(work::get).hasCauseInstanceOf(OutOfMemoryError.class);
        pool.shutdown();
        assertThat(pool.awaitTermination(3, TimeUnit.MINUTES)).isTrue();
        assertThat(done).hasValueLessThan(NUMBERS.size() - 1);
    }

    @Test
    void onlyTheLastBatchIsShort() {
        assertThat(Parallel.batches(List.of(1, 2, 3, 4, 5), 2))
                .containsExactly(List.of(1, 2), List.of(3, 4), List.of(5));
    }
}
