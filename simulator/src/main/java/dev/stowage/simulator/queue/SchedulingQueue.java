package dev.stowage.simulator.queue;

import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.Plugin;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Holds pending pods, and hands out those that are worth trying: the highest priority first, then the longest waiting.
 *
 * <ul>
 *   <li>A pod that failed is parked until an event of a plugin that rejected it, a change to itself, or the flush.
 *   <li>A woken pod first sits out what is left of its backoff.
 *   <li>An event that comes during an attempt counts as if it had come after it.
 *   <li>Any thread may call any method. The queue has no thread: its timers take effect when it is asked for a pod.
 * </ul>
 */
public final class SchedulingQueue implements AutoCloseable {
    /** Where a pod is. */
    public enum Stage {
        /** It has scheduling gates. */
        GATED,
        ACTIVE,
        /** It has been taken for an attempt. */
        IN_FLIGHT,
        BACKOFF,
        /** It is parked. */
        UNSCHEDULABLE
    }

    private static final Duration LONGEST_SLEEP = Duration.ofSeconds(1);

    private final Object lock = new Object();
    private final InstantSource clock;
    private final QueueSettings settings;
    private final Subscribers subscribers;
    private final Map<ObjectKey, QueueEntry> entries = new LinkedHashMap<>();
    private final EntryHeap active = new EntryHeap(QueueEntry.BY_PRIORITY);
    private final EntryHeap backoff = new EntryHeap(QueueEntry.BY_BACKOFF);
    private final ParkedPods parked = new ParkedPods();
    private final EventLog log = new EventLog();
    private long turns;
    private boolean closed;

    /** An empty queue that routes events as these plugins declare. */
    public SchedulingQueue(Collection<? extends Plugin> plugins, InstantSource clock, QueueSettings settings) {
        this.clock = clock;
        this.settings = settings;
        subscribers = new Subscribers(plugins, settings.hints());
    }

    /** Adds a pending pod, or replaces the one with its key. A change to anything but its nomination wakes it. */
    public void add(PodInfo pod) {
        synchronized (lock) {
            QueueEntry entry = entries.computeIfAbsent(pod.key(), key -> new QueueEntry(pod, turns++));
            if (entry.stage == Stage.IN_FLIGHT || (entry.stage != Stage.GATED && isSame(entry.pod, pod))) {
                entry.pod = pod;
            } else {
                unfile(entry);
                entry.pod = pod;
                release(entry, clock.instant());
                lock.notifyAll();
            }
        }
    }

    private static boolean isSame(PodInfo before, PodInfo after) {
        return before.equals(
                after.withState(after.state().withNominatedNode(before.state().nominatedNode())));
    }

    /** Forgets a pod that was deleted, or that someone else bound. Returns it if it was here. */
    public Optional<PodInfo> delete(ObjectKey pod) {
        synchronized (lock) {
            Optional<QueueEntry> removed = Optional.ofNullable(entries.remove(pod));
            removed.ifPresent(this::unfile);
            return removed.map(entry -> entry.pod);
        }
    }

    /** Wakes the parked pods that the change may help, and returns them. Raise it once an attempt would see the change. */
    public List<PodInfo> onEvent(ClusterChange<?> change) {
        List<Subscribers.Listener> listeners = subscribers.of(change);
        List<PodInfo> woken = new ArrayList<>();
        synchronized (lock) {
            log.append(change);
            Instant now = clock.instant();
            for (Subscribers.Listener listener : listeners) {
                parked.take(
                        listener.plugin(),
                        subscribers.wakesAll(listener)
                                ? ParkedPods.ALL
                                : entry -> subscribers.wakes(listener, entry.pod, change),
                        entry -> {
                            wake(entry, now);
                            woken.add(entry.pod);
                        });
            }
            if (!woken.isEmpty()) {
                lock.notifyAll();
            }
        }
        return woken;
    }

    /** Wakes every parked pod, and returns them. For when events may have been missed, as after a lost watch. */
    public List<PodInfo> wakeAll() {
        List<PodInfo> woken = new ArrayList<>();
        synchronized (lock) {
            Instant now = clock.instant();
            parked.takeAll(entry -> {
                wake(entry, now);
                woken.add(entry.pod);
            });
            lock.notifyAll();
        }
        return woken;
    }

    /** Takes the best pod that is ready now. Empty if there is none, or the queue is closed. */
    public Optional<QueuedPod> poll() {
        synchronized (lock) {
            if (closed) {
                return Optional.empty();
            }
            runTimers();
            if (active.isEmpty()) {
                return Optional.empty();
            }
            QueueEntry entry = active.remove(active.first());
            entry.stage = Stage.IN_FLIGHT;
            entry.attempts++;
            return Optional.of(new QueuedPod(entry, log.now()));
        }
    }

    /** As {@link #poll}, but waits for a pod. The timeout is in real time, whatever the queue's clock. */
    public Optional<QueuedPod> pop(Duration timeout) throws InterruptedException {
        long start = System.nanoTime();
        synchronized (lock) {
            while (true) {
                Optional<QueuedPod> next = poll();
                long left = TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - start);
                if (next.isPresent() || closed || left <= 0) {
                    return next;
                }
                // An injected clock may jump without a word, so no sleep is long.
                Duration sleep = nextTimer()
                        .map(timer -> Duration.between(clock.instant(), timer))
                        .filter(untilTimer -> untilTimer.compareTo(LONGEST_SLEEP) < 0)
                        .orElse(LONGEST_SLEEP);
                TimeUnit.NANOSECONDS.timedWait(lock, Math.min(left, TimeUnit.NANOSECONDS.convert(sleep)));
            }
        }
    }

    /** Ends an attempt that placed the pod, and forgets the pod. */
    public void done(QueuedPod attempt) {
        synchronized (lock) {
            if (isUnderWay(attempt)) {
                entries.remove(attempt.pod().key());
            }
        }
    }

    /**
     * Ends an attempt that failed. Nothing happens if the pod has been deleted since.
     *
     * @param rejectedBy the plugins whose events are to wake the pod; with none, any event does
     * @return the event during the attempt, if there was one, that sends the pod to backoff instead
     */
    public Optional<ClusterChange<?>> park(QueuedPod attempt, Collection<String> rejectedBy) {
        Set<String> filing = subscribers.filing(rejectedBy);
        synchronized (lock) {
            if (!isUnderWay(attempt)) {
                return Optional.empty();
            }
            QueueEntry entry = attempt.entry;
            entry.turn = turns++;
            entry.failedAt = clock.instant();
            entry.backOffUntil(entry.failedAt.plus(settings.backoffAfter(entry.attempts)));
            Optional<ClusterChange<?>> missed =
                    attempt.takenAt.firstSince(change -> subscribers.wakes(filing, entry.pod, change));
            if (missed.isPresent() || !isSame(attempt.pod(), entry.pod)) {
                release(entry, entry.failedAt);
            } else {
                entry.stage = Stage.UNSCHEDULABLE;
                parked.add(entry, filing);
            }
            lock.notifyAll();
            return missed;
        }
    }

    private boolean isUnderWay(QueuedPod attempt) {
        QueueEntry entry = attempt.entry;
        return entry.equals(entries.get(attempt.pod().key()))
                && entry.stage == Stage.IN_FLIGHT
                && entry.attempts == attempt.attempt();
    }

    /** Ends the backoffs and runs the flush as far as they are due, and returns the pods flushed. Taking a pod does so too. */
    public List<PodInfo> runTimers() {
        synchronized (lock) {
            Instant now = clock.instant();
            List<PodInfo> flushed = new ArrayList<>();
            while (nextFlush().filter(due -> !due.isAfter(now)).isPresent()) {
                QueueEntry entry = parked.oldest().orElseThrow();
                parked.remove(entry);
                wake(entry, now);
                flushed.add(entry.pod);
            }
            while (!backoff.isEmpty() && backoff.first().isReadyAt(now)) {
                wake(backoff.remove(backoff.first()), now);
            }
            return flushed;
        }
    }

    /** When the next backoff ends or the next pod is flushed. */
    public Optional<Instant> nextTimer() {
        synchronized (lock) {
            Optional<Instant> flush = nextFlush();
            if (backoff.isEmpty()
                    || flush.filter(backoff.first().readyAt()::isAfter).isPresent()) {
                return flush;
            }
            return Optional.of(backoff.first().readyAt());
        }
    }

    private Optional<Instant> nextFlush() {
        return settings.flushAfter().flatMap(after -> parked.oldest().map(entry -> entry.failedAt.plus(after)));
    }

    /** Whether no pod is active or in backoff, so that only an event or the flush leads to another attempt. */
    public boolean isIdle() {
        synchronized (lock) {
            return active.isEmpty() && backoff.isEmpty();
        }
    }

    /** The pod with this key, if it is here. */
    public Optional<PodInfo> get(ObjectKey pod) {
        synchronized (lock) {
            return Optional.ofNullable(entries.get(pod)).map(entry -> entry.pod);
        }
    }

    /** The pods in any of these stages, in the order in which they were first added. */
    public List<PodInfo> pods(Stage... stages) {
        List<Stage> wanted = List.of(stages);
        synchronized (lock) {
            return entries.values().stream()
                    .filter(entry -> wanted.contains(entry.stage))
                    .map(entry -> entry.pod)
                    .toList();
        }
    }

    /** Hands out no more pods, and ends every waiting {@link #pop}. */
    @Override
    public void close() {
        synchronized (lock) {
            closed = true;
            lock.notifyAll();
        }
    }

    private void release(QueueEntry entry, Instant now) {
        if (!entry.pod.state().gates().isEmpty()) {
            entry.stage = Stage.GATED;
        } else {
            wake(entry, now);
        }
    }

    private void wake(QueueEntry entry, Instant now) {
        if (!entry.isReadyAt(now)) {
            entry.stage = Stage.BACKOFF;
            backoff.add(entry);
        } else {
            entry.stage = Stage.ACTIVE;
            active.add(entry);
        }
    }

    private void unfile(QueueEntry entry) {
        switch (entry.stage) {
            case ACTIVE -> active.remove(entry);
            case BACKOFF -> backoff.remove(entry);
            case UNSCHEDULABLE -> parked.remove(entry);
            case GATED, IN_FLIGHT -> {}
        }
    }
}
