package dev.stowage.snapshot.internal;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Shares work between the calling thread and the common pool, or the pool that the caller runs in. Each thread takes the
 * next item when it is free, where a parallel stream would deal out fixed shares. The outcome is that of doing the items in
 * order: if several fail, the first one's exception is thrown.
 */
public final class Parallel {
    private Parallel() {}

    /** The task's results, in the order of the items. */
    public static <T, R> List<R> map(List<T> items, Function<T, R> task) {
        return mapWithState(items, () -> task);
    }

    /** As {@link #map}, with a task of its own for each thread. */
    @SuppressWarnings("unchecked") // The array holds only results, and is never handed out.
    public static <T, R> List<R> mapWithState(List<T> items, Supplier<Function<T, R>> tasks) {
        Object[] results = new Object[items.size()];
        AtomicInteger next = new AtomicInteger();
        NavigableMap<Integer, RuntimeException> failures = new ConcurrentSkipListMap<>();
        int threads = Math.min(items.size(), threads());
        IntStream.range(0, threads).parallel().forEach(unused -> {
            Function<T, R> task = tasks.get();
            int i = next.getAndIncrement();
            try {
                for (; i < results.length; i = next.getAndIncrement()) {
                    results[i] = task.apply(items.get(i));
                }
            } catch (RuntimeException failure) {
                failures.put(i, failure);
            } finally {
                // After an Error too, such as a full heap, the other threads take no more.
                next.set(results.length);
            }
        });
        Map.Entry<Integer, RuntimeException> first = failures.firstEntry();
        if (first != null) {
            throw first.getValue();
        }
        return Collections.unmodifiableList((List<R>) Arrays.asList(results));
    }

    /** How many of so many items make one thread's part, if fewer than {@code smallest} are not worth a thread. */
    public static int share(int items, int smallest) {
        return Math.max(smallest, items / threads() + 1);
    }

    private static int threads() {
        ForkJoinPool pool = ForkJoinTask.getPool();
        return pool == null || pool.equals(ForkJoinPool.commonPool())
                ? ForkJoinPool.getCommonPoolParallelism() + 1
                : pool.getParallelism();
    }

    /** Views of the list's consecutive parts, each of at most this size. */
    public static <T> List<List<T>> batches(List<T> items, int size) {
        return IntStream.iterate(0, start -> start < items.size(), start -> start + size)
                .mapToObj(start -> items.subList(start, Math.min(items.size(), start + size)))
                .toList();
    }
}
