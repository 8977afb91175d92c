package dev.stowage.estimator.internal.timeline.log;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.Optional;
import java.util.TreeSet;

/** The virtual clock, and what is to happen at which time. Things of one time happen in the order in which they were added. */
public final class Agenda implements InstantSource {
    public record Item(Duration at, long turn, Runnable action) {}

    private final TreeSet<Item> items =
            new TreeSet<>(Comparator.comparing(Item::at).thenComparingLong(Item::turn));
    private Duration now = Duration.ZERO;
    private long turns;

    public Duration now() {
        return now;
    }

    @Override
    public Instant instant() {
        return Instant.EPOCH.plus(now);
    }

    public static Duration timeOf(Instant instant) {
        return Duration.between(Instant.EPOCH, instant);
    }

    public Item after(Duration delay, Runnable action) {
        Item item = new Item(now.plus(delay), turns++, action);
        items.add(item);
        return item;
    }

    public void cancel(Item item) {
        items.remove(item);
    }

    public Optional<Duration> next() {
        return items.isEmpty() ? Optional.empty() : Optional.of(items.first().at());
    }

    public void jumpTo(Duration time) {
        now = time;
    }

    /** Does the first thing that is due, and tells whether there was one. */
    public boolean runOne() {
        if (items.isEmpty() || items.first().at().compareTo(now) > 0) {
            return false;
        }
        requireNonNull(items.pollFirst()).action().run();
        return true;
    }
}
