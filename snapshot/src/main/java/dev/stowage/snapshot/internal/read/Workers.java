package dev.stowage.snapshot.internal.read;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tasks of one reading thread on all cores, and fails as if they had run in order.
 *
 * <p>The queue is short, and the reading thread runs a batch itself when it is full, which bounds memory. Input that
 * fills no batch starts no thread.
 */
final class Workers {
    private static final int BATCH_BYTES = 128 << 10;
    private static final int MAX_THREADS = 7;

    /** Only the reading thread takes larger tasks, so that no two of them share the heap. */
    private static final int MAX_SHARED_BYTES = 256 << 10;

    private record Failure(long batch, Throwable cause) {}

    /** Unwinds the reading thread once a task has failed. */
    private static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private @Nullable ThreadPoolExecutor pool;
    private List<Runnable> tasks = new ArrayList<>();
    private int bytes;
    private long batches;
    private volatile @Nullable Failure first;

    private Workers() {}

    /** Calls the reader, waits for all its tasks, and throws what the earliest of them threw, or else the reader. */
    static void run(Consumer<Workers> reader) {
        Workers workers = new Workers();
        try {
            reader.accept(workers);
        } catch (RuntimeException | Error e) {
            workers.fail(Long.MAX_VALUE, e);
        }
        workers.takeBatch().run();
        workers.awaitPool();
        Failure failure = workers.first;
        if (failure != null) {
            if (failure.cause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) failure.cause();
        }
    }

    /** Adds a task whose memory is in proportion to the given size. */
    void submit(int size, Runnable task) {
        if (first != null) {
            throw new Stopped();
        }
        tasks.add(task);
        bytes += size;
        if (size > MAX_SHARED_BYTES) {
            takeBatch().run();
        } else if (bytes >= BATCH_BYTES) {
            pool().execute(takeBatch());
        }
    }

    private Runnable takeBatch() {
        List<Runnable> taken = tasks;
        long batch = batches++;
        tasks = new ArrayList<>();
        bytes = 0;
        return () -> {
            try {
                Failure failure = first;
                if (failure == null || failure.batch() > batch) {
                    taken.forEach(Runnable::run);
                }
            } catch (RuntimeException | Error e) {
                fail(batch, e);
            }
        };
    }

    private synchronized void fail(long batch, Throwable cause) {
        Failure failure = first;
        if (failure == null || batch < failure.batch()) {
            first = new Failure(batch, cause);
        }
    }

    private ThreadPoolExecutor pool() {
        if (pool == null) {
            int threads = Math.max(1, Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors() - 1));
            pool = new ThreadPoolExecutor(
                    threads,
                    threads,
                    0,
                    TimeUnit.SECONDS,
                    new ArrayBlockingQueue<>(4 * threads),
                    work -> new Thread(work, "stowage-reader"),
                    new ThreadPoolExecutor.CallerRunsPolicy());
        }
        return pool;
    }

    /** Waits through interrupts: little work is left, and the sink must not be called after the read has ended. */
    private void awaitPool() {
        if (pool == null) {
            return;
        }
        pool.shutdown();
        boolean interrupted = false;
        while (!pool.isTerminated()) {
            try {
                pool.awaitTermination(1, TimeUnit.DAYS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
