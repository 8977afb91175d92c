package dev.stowage.simulator.plugins.noderesources;

import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.simulator.plugins.dynamicresources.ExtendedResources;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;

/** Checks that a node has enough left of every resource that the pod requests. */
public final class NodeResourcesFit implements BuiltInFilter {
    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        return new ResourceFilter(pod.shape().requests(), ExtendedResources.backedByDevices(pod, cluster));
    }
}
