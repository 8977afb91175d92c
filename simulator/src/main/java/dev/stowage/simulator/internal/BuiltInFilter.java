package dev.stowage.simulator.internal;

import dev.stowage.simulator.framework.FilterPlugin;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;

/**
 * One of the scheduler's own filters. Pod classes already tell apart what these read of a pod's shape and labels, so
 * only one that reads claims or volumes has a signature to add.
 */
public interface BuiltInFilter extends FilterPlugin {
    @Override
    default String name() {
        return getClass().getSimpleName();
    }

    @Override
    default Object signature(PodInfo pod, SnapshotView cluster) {
        return "";
    }
}
