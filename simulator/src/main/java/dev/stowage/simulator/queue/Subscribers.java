package dev.stowage.simulator.queue;

import dev.stowage.simulator.framework.ClusterChange;
import dev.stowage.simulator.framework.EventResource;
import dev.stowage.simulator.framework.Plugin;
import dev.stowage.simulator.framework.QueueingHint;
import dev.stowage.simulator.framework.Subscription;
import dev.stowage.snapshot.model.PodInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The map from events to the plugins that declared them. Immutable. */
final class Subscribers {
    /** Stands in for the plugins of a pod that has none, or one that declared nothing. It hears every event. */
    static final String ANY = "";

    /** A plugin that hears an event. */
    record Listener(String plugin, Subscription<?> subscription) {}

    private final Map<EventResource<?>, List<Listener>> byResource = new HashMap<>();
    private final Set<String> selective = new HashSet<>();
    private final QueueSettings.Hints hints;

    /** Plugins of one name, from different profiles, count as one that hears what any of them does. */
    Subscribers(Collection<? extends Plugin> plugins, QueueSettings.Hints hints) {
        this.hints = hints;
        EventResource.ALL.forEach(resource -> subscribe(ANY, resource.on().wakesAll()));
        Set<String> hearingAll = new HashSet<>();
        for (Plugin plugin : new LinkedHashSet<>(plugins)) {
            List<Subscription<?>> events = plugin.events();
            (events.isEmpty() ? hearingAll : selective).add(plugin.name());
            events.forEach(subscription -> subscribe(plugin.name(), subscription));
        }
        selective.removeAll(hearingAll);
    }

    private void subscribe(String plugin, Subscription<?> subscription) {
        byResource
                .computeIfAbsent(subscription.event().resource(), unused -> new ArrayList<>())
                .add(new Listener(plugin, subscription));
    }

    /** The names to file a pod under when these plugins rejected it. */
    Set<String> filing(Collection<String> rejectedBy) {
        return rejectedBy.isEmpty() || !selective.containsAll(rejectedBy) ? Set.of(ANY) : Set.copyOf(rejectedBy);
    }

    List<Listener> of(ClusterChange<?> change) {
        List<Listener> listeners = new ArrayList<>();
        for (Listener listener : byResource.getOrDefault(change.event().resource(), List.of())) {
            if (listener.subscription().event().overlaps(change.event())) {
                listeners.add(listener);
            }
        }
        return listeners;
    }

    /** Whether there is no hint to ask. */
    boolean wakesAll(Listener listener) {
        return hints == QueueSettings.Hints.OFF
                || listener.subscription().hint().equals(QueueingHint.ALWAYS);
    }

    boolean wakes(Listener listener, PodInfo pod, ClusterChange<?> change) {
        try {
            return wakesAll(listener) || listener.subscription().wakes(pod, change);
        } catch (RuntimeException brokenHint) {
            // A needless attempt is harmless, whereas giving up here would lose the event for the other pods too.
            return true;
        }
    }

    /** For an event during the pod's attempt. That it gave up its own place is no news to it. */
    boolean wakes(Set<String> filing, PodInfo pod, ClusterChange<?> change) {
        if (change.object() instanceof PodInfo other && other.key().equals(pod.key())) {
            return false;
        }
        return of(change).stream()
                .anyMatch(listener -> filing.contains(listener.plugin()) && wakes(listener, pod, change));
    }
}
