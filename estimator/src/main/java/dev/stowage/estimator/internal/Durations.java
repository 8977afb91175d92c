package dev.stowage.estimator.internal;

import static java.util.Objects.requireNonNull;

import dev.stowage.snapshot.model.InputException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spans of virtual time as Kubernetes writes them, such as {@code 1h30m}, to the millisecond. */
public final class Durations {
    /** Ten years. It keeps every sum of times far from overflow. */
    public static final Duration LONGEST = Duration.ofDays(3650);

    private static final String NUMBER = "\\d{1,12}(?:\\.\\d{1,9})?";
    private static final Pattern BARE = Pattern.compile(NUMBER);
    private static final Pattern PART = Pattern.compile("(" + NUMBER + ")(ms|s|m|h|d)");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private Durations() {}

    /**
     * Reads the units {@code d}, {@code h}, {@code m}, {@code s} and {@code ms}. A bare number is seconds.
     *
     * @throws InputException for any other text, and beyond ten years
     */
    public static Duration parse(String text) {
        String parts = BARE.matcher(text).matches() ? text + "s" : text;
        Matcher part = PART.matcher(parts);
        BigDecimal millis = BigDecimal.ZERO;
        int read = 0;
        do {
            if (!part.region(read, parts.length()).lookingAt()) {
                throw new InputException('"' + text + "\" is not a span of time; write one such as 90s, 5m or 1h30m");
            }
            millis = millis.add(new BigDecimal(part.group(1))
                    .multiply(BigDecimal.valueOf(requireNonNull(MILLIS.get(part.group(2))))));
            read = part.end();
        } while (read < parts.length());
        if (millis.compareTo(BigDecimal.valueOf(LONGEST.toMillis())) > 0) {
            throw new InputException('"' + text + "\" is beyond the limit of " + format(LONGEST));
        }
        return Duration.ofMillis(millis.setScale(0, RoundingMode.HALF_UP).longValueExact());
    }

    /** The shortest form that {@link #parse} reads back, such as {@code 1h5s}. */
    public static String format(Duration span) {
        BigDecimal seconds = seconds(Duration.ofMillis(span.toMillis() % 60_000));
        String text = part(span.toDays(), "d") + part(span.toHoursPart(), "h") + part(span.toMinutesPart(), "m");
        return seconds.signum() == 0 && !text.isEmpty() ? text : text + seconds.toPlainString() + "s";
    }

    /** The span in seconds, exactly. */
    public static BigDecimal seconds(Duration span) {
        return BigDecimal.valueOf(span.toMillis(), 3).stripTrailingZeros();
    }

    private static String part(long amount, String unit) {
        return amount == 0 ? "" : amount + unit;
    }
}
