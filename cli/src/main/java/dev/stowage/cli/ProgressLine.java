package dev.stowage.cli;

import dev.stowage.cli.internal.document.Text;
import dev.stowage.snapshot.ProgressListener;
import java.io.PrintWriter;
import java.util.Timer;
import java.util.TimerTask;

/**
 * One line on a terminal that shows what a long run is doing and how far it is. It is drawn by a timer, so that the seconds
 * go on while a step reports nothing. A short run never shows it, and it is gone when the run ends.
 */
final class ProgressLine implements ProgressListener, AutoCloseable {
    private static final long QUIET_MILLIS = 1500;
    private static final long REDRAW_MILLIS = 250;

    /** A longer line could wrap, and then not be drawn over. */
    private static final int LONGEST_STEP = 48;

    private record Status(String step, long done, long total) {}

    private final PrintWriter terminal;
    private volatile Status status = new Status("Starting", 0, 0);
    private Runnable stopTimer = () -> {};
    private int width;
    private boolean isClosed;

    ProgressLine(PrintWriter terminal) {
        this.terminal = terminal;
    }

    /** A line on standard error, which is drawn only if that is a terminal. */
    static ProgressLine on(Console console) {
        ProgressLine line = new ProgressLine(console.err());
        if (Console.showsProgress()) {
            long start = System.nanoTime();
            Timer timer = new Timer("progress", true);
            TimerTask redraw = new TimerTask() {
                @Override
                public void run() {
                    line.show((System.nanoTime() - start) / 1_000_000_000);
                }
            };
            timer.schedule(redraw, QUIET_MILLIS, REDRAW_MILLIS);
            line.stopTimer = timer::cancel;
        }
        return line;
    }

    @Override
    public void report(String step, long done, long total) {
        status = new Status(step, done, total);
    }

    synchronized void show(long seconds) {
        Status now = status;
        String step = Text.safe(now.step());
        String howFar = now.total() > 0
                ? ": " + Text.percent((double) now.done(), (double) now.total())
                : now.done() > 0 ? ": " + now.done() : "";
        if (!isClosed) {
            draw(step.substring(0, Math.min(step.length(), LONGEST_STEP)) + howFar + " (" + seconds + "s)");
        }
    }

    @Override
    public synchronized void close() {
        stopTimer.run();
        isClosed = true;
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
