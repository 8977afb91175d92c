package dev.stowage.dra;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Holds each object as an informer last saw it, and over that a version which the scheduler assumes the API server has
 * or soon will have. Safe for several threads.
 *
 * <ul>
 *   <li>An older resource version never replaces a newer one.
 *   <li>Handlers hear every change of what {@link #get} returns, whatever its source. So a state that was only ever
 *       assumed still has its events, which an informer may skip.
 *   <li>All handlers hear the changes in the order in which they happened, one at a time and outside the lock. A handler
 *       may call back into the cache; it hears of its own change after it has returned.
 *   <li>There is no thread of its own. A writer delivers its events, unless another is delivering and takes them over.
 *       If a handler throws, the remaining events are still delivered, and then that writer gets the exception.
 * </ul>
 *
 * @param <K> the key of an object
 * @param <T> an immutable object
 */
public final class AssumeCache<K, T> {
    /** Hears of changes. */
    @FunctionalInterface
    public interface Handler<T> {
        /** The object is new if {@code before} is null, and gone if {@code after} is. */
        void onChange(@Nullable T before, @Nullable T after);
    }

    /** What came of assuming an object. */
    public enum Assumption {
        ASSUMED,
        /** The cache has a newer version. */
        OUT_OF_DATE,
        /** The informer has not seen the object, or has seen it go. */
        NOT_FOUND
    }

    private record Entry<T>(T informed, @Nullable T assumed) {
        T latest() {
            return assumed == null ? informed : assumed;
        }
    }

    private record Event<T>(
            Handler<T> handler,
            @Nullable T before,
            @Nullable T after) {}

    private final Function<? super T, ? extends K> keyOf;
    private final ToLongFunction<? super T> versionOf;

    private final Object lock = new Object();
    private final Map<K, Entry<T>> entries = new LinkedHashMap<>();
    private final List<Handler<T>> handlers = new ArrayList<>();
    private final Deque<Event<T>> undelivered = new ArrayDeque<>();
    private boolean delivering;

    /** An empty cache that reads an object's key and resource version with these functions. */
    public AssumeCache(Function<? super T, ? extends K> keyOf, ToLongFunction<? super T> versionOf) {
        this.keyOf = keyOf;
        this.versionOf = versionOf;
    }

    /** The assumed version of an object, or else the informer's. */
    public Optional<T> get(K key) {
        synchronized (lock) {
            return Optional.ofNullable(entries.get(key)).map(Entry::latest);
        }
    }

    /** The informer's version of an object, whatever is assumed. */
    public Optional<T> getInformed(K key) {
        synchronized (lock) {
            return Optional.ofNullable(entries.get(key)).map(Entry::informed);
        }
    }

    /** What {@link #get} returns for every key, in the order in which the objects were added. */
    public List<T> list() {
        synchronized (lock) {
            return entries.values().stream().map(Entry::latest).toList();
        }
    }

    /**
     * Takes an informer's addition or update. A newer version than the assumed one ends the assumption; any other only
     * becomes what {@link #restore} goes back to, so that a resync undoes nothing.
     */
    public void inform(T object) {
        K key = keyOf.apply(object);
        long version = versionOf.applyAsLong(object);
        synchronized (lock) {
            Entry<T> old = entries.get(key);
            if (old == null || version > versionOf.applyAsLong(old.latest())) {
                entries.put(key, new Entry<>(object, null));
                announce(old == null ? null : old.latest(), object);
            } else if (version > versionOf.applyAsLong(old.informed)) {
                entries.put(key, new Entry<>(object, old.assumed));
            }
        }
        deliver();
    }

    /** Takes an informer's deletion, which also ends any assumption. */
    public void informDeleted(K key) {
        synchronized (lock) {
            Entry<T> old = entries.remove(key);
            if (old != null) {
                announce(old.latest(), null);
            }
        }
        deliver();
    }

    /** Shows this version of a known object until the informer brings a newer one, or until it is restored. */
    public Assumption assume(T object) {
        K key = keyOf.apply(object);
        long version = versionOf.applyAsLong(object);
        synchronized (lock) {
            Entry<T> old = entries.get(key);
            if (old == null) {
                return Assumption.NOT_FOUND;
            }
            if (version < versionOf.applyAsLong(old.latest())) {
                return Assumption.OUT_OF_DATE;
            }
            entries.put(key, new Entry<>(old.informed, object));
            announce(old.latest(), object);
        }
        deliver();
        return Assumption.ASSUMED;
    }

    /** Goes back to the informer's version of an object. Does nothing if none is assumed. */
    public void restore(K key) {
        synchronized (lock) {
            Entry<T> old = entries.get(key);
            if (old != null && old.assumed != null) {
                entries.put(key, new Entry<>(old.informed, null));
                announce(old.assumed, old.informed);
            }
        }
        deliver();
    }

    /** Adds a handler, which first hears of every object that is there as an addition. */
    public void addHandler(Handler<T> handler) {
        synchronized (lock) {
            handlers.add(handler);
            entries.values().forEach(entry -> undelivered.add(new Event<>(handler, null, entry.latest())));
        }
        deliver();
    }

    private void announce(@Nullable T before, @Nullable T after) {
        handlers.forEach(handler -> undelivered.add(new Event<>(handler, before, after)));
    }

    private void deliver() {
        synchronized (lock) {
            if (delivering) {
                return;
            }
            delivering = true;
        }
        RuntimeException firstFailure = null;
        for (Event<T> event = next(); event != null; event = next()) {
            try {
                event.handler.onChange(event.before, event.after);
            } catch (RuntimeException failure) {
                firstFailure = firstFailure == null ? failure : firstFailure;
            } catch (Error fatal) {
                synchronized (lock) {
                    delivering = false;
                }
                throw fatal;
            }
        }
        if (firstFailure != null) {
            throw firstFailure;
        }
    }

    /** Gives up the turn in the same step in which it finds nothing left, so no event is stranded. */
    private @Nullable Event<T> next() {
        synchronized (lock) {
            Event<T> event = undelivered.poll();
            delivering = event != null;
            return event;
        }
    }
}
