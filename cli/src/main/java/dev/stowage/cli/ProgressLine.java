package dev.stowage.cli;

import dev.stowage.estimator.internal.Durations;
import dev.stowage.estimator.timeline.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** One line on a terminal that shows how far a long run has come, and is gone when it ends. */
final class ProgressLine implements Consumer<Progress>, AutoCloseable {
    private static final long QUIET_NANOS = 1_000_000_000;
    private static final long REDRAW_NANOS = 200_000_000;

    private final PrintWriter terminal;
    private final LongSupplier nanoTime;
    private long nextDraw;
    private int width;

    ProgressLine(PrintWriter terminal, LongSupplier nanoTime) {
        this.terminal = terminal;
        this.nanoTime = nanoTime;
        nextDraw = nanoTime.getAsLong() + QUIET_NANOS;
    }

    @Override
    public void accept(Progress progress) {
        long now = nanoTime.getAsLong();
        if (now - nextDraw >= 0) {
            nextDraw = now + REDRAW_NANOS;
            draw("Simulating: at "
                    + Durations.format(Duration.ofSeconds(progress.now().toSeconds()))
                    + (progress.events() == 0
                            ? ""
                            : ", event " + progress.eventsPlayed() + " of " + progress.events()));
        }
    }

    @Override
    public void close() {
        if (width > 0) {
            draw("");
        }
    }

    private void draw(String text) {
        terminal.print(text + " ".repeat(Math.max(0, width - text.length())) + "\r");
        terminal.flush();
        width = text.length();
    }
}
