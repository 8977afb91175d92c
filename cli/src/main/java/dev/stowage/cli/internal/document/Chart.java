package dev.stowage.cli.internal.document;

import dev.stowage.estimator.internal.Durations;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.time.Duration;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/**
 * Amounts that change in steps, drawn as areas.
 *
 * @param caption what the axes show
 * @param end where the horizontal axis ends; it starts at 0
 * @param series each is drawn in front of those after it
 */
public record Chart(String caption, long end, long tickStep, LongFunction<String> tickLabel, Vector<Series> series)
        implements Block {
    private static final int TICKS = 12;

    /** Round spans of time, in seconds. Beyond them, whole days serve. */
    private static final long[] SPANS = {1, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200
    };

    /** An amount that holds from {@code x} until the next point. */
    public record Point(long x, long y) {}

    /** Points in the order of {@code x}. One that {@code isBad} is drawn in the colour of trouble. */
    public record Series(String name, boolean isBad, Vector<Point> points) {}

    /** Each {@code x} is a time in milliseconds. */
    public static Chart overTime(String caption, Duration length, Seq<Series> series) {
        return new Chart(
                caption,
                length.toMillis(),
                roundSpan(length).toMillis(),
                millis -> Durations.format(Duration.ofMillis(millis)),
                series.toVector());
    }

    /** Each {@code x} is a count, such as of pods moved. The axis goes on past the last point, so that its amount shows. */
    public static Chart overCount(String caption, Series series) {
        long last = series.points().isEmpty() ? 0 : series.points().last().x();
        long step = roundCount(last / TICKS + 1);
        return new Chart(caption, (last / step + 1) * step, step, Text::count, Vector.of(series));
    }

    /** The shortest round span of which a dozen cover the length. */
    public static Duration roundSpan(Duration length) {
        long least = length.minusMillis(1).toSeconds() / TICKS + 1;
        return LongStream.of(SPANS)
                .filter(span -> span >= least)
                .mapToObj(Duration::ofSeconds)
                .findFirst()
                .orElseGet(() -> Duration.ofDays(Duration.ofSeconds(least - 1).toDays() + 1));
    }

    /** The least of 1, 2, 5, 10, 20 and so on that reaches the count. */
    public static long roundCount(long least) {
        return LongStream.iterate(1, power -> power * 10)
                .flatMap(power -> LongStream.of(power, 2 * power, 5 * power))
                .filter(round -> round >= least)
                .findFirst()
                .orElseThrow();
    }

    public long highest() {
        return series.flatMap(Series::points).map(Point::y).fold(0L, Math::max);
    }

    @Override
    public boolean isEmpty() {
        return end == 0 || highest() == 0;
    }

    @Override
    public boolean isPicture() {
        return true;
    }
}
