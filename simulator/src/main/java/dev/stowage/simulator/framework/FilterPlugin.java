package dev.stowage.simulator.framework;

import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;

/** A plugin that decides where a pod may run. */
public interface FilterPlugin extends Plugin {
    /**
     * Looks at the pod once, before any node. Returns {@link PreFilterResult#SKIP} if the plugin has nothing to check, a
     * {@link Verdict} that holds for every node, or a {@link NodeFilter} that judges each node.
     */
    PreFilterResult preFilter(PodInfo pod, SnapshotView cluster);

    /**
     * A value that is equal for two pending pods only if this plugin judges them alike. It lets a packer skip the nodes
     * that refused an equal pod. Override it if the plugin reads a pod's name or owner, or to let more pods be equal.
     */
    default Object signature(PodInfo pod, SnapshotView cluster) {
        return List.of(pod.labels(), pod.annotations(), pod.shape());
    }
}
