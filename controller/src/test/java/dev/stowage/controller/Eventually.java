package dev.stowage.controller;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Polls for what other processes will do. The bound is far above what they need, so a slow machine fails no test. */
public final class Eventually {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final long LONGEST_PAUSE_MILLIS = 200;

    /** Assertions that may throw. */
    public interface Check {
        void run() throws Exception;
    }

    private Eventually() {}

    /** Repeats the assertions until they hold. */
    public static void eventually(Check check) {
        eventuallyGet(() -> {
            check.run();
            return true;
        });
    }

    /** Repeats the call until it returns. */
    public static <T> T eventuallyGet(Callable<T> attempt) {
        Instant deadline = Instant.now().plus(PATIENCE);
        for (long pause = 10; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                return attempt.call();
            } catch (AssertionError | Exception notYet) {
                if (Instant.now().isAfter(deadline)) {
                    throw new AssertionError(
                            "still not so after " + PATIENCE.toSeconds() + " seconds: " + notYet.getMessage(), notYet);
                }
            }
            pause(Duration.ofMillis(pause));
        }
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }
}
