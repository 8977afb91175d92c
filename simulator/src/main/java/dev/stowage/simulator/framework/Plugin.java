package dev.stowage.simulator.framework;

import java.util.List;

/** A scheduler plugin. It must be safe for several threads: what concerns one pod belongs in what PreFilter returns. */
public interface Plugin {
    /** The name under which its verdicts are reported, such as {@code NodeAffinity}. */
    String name();

    /**
     * The events that can cure this plugin's rejections. Only these move a pod that it rejected, so a filter's list must
     * include new nodes. A plugin that declares none hears them all.
     */
    default List<Subscription<?>> events() {
        return List.of();
    }
}
