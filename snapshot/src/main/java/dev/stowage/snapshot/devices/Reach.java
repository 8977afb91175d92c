package dev.stowage.snapshot.devices;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSelector;
import org.jspecify.annotations.Nullable;

/** The nodes that can use a device: one by name, those that a selector picks, or all if both are null. */
public record Reach(@Nullable String nodeName, @Nullable NodeSelector selector) {
    public static final Reach ALL_NODES = new Reach(null, null);

    public static Reach node(String nodeName) {
        return new Reach(nodeName, null);
    }

    public boolean includes(String name, Labels labels) {
        return nodeName != null ? nodeName.equals(name) : (selector == null || selector.matches(name, labels));
    }
}
