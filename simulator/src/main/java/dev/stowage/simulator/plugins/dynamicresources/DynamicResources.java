package dev.stowage.simulator.plugins.dynamicresources;

import dev.stowage.simulator.framework.PreFilterResult;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.internal.BuiltInFilter;
import dev.stowage.snapshot.SnapshotView;
import dev.stowage.snapshot.model.PodInfo;

/** Allocates the devices that a pod claims. */
public final class DynamicResources implements BuiltInFilter {
    @Override
    public PreFilterResult preFilter(PodInfo pod, SnapshotView cluster) {
        return pod.claims().isEmpty() || !cluster.objects().dra().isEnabled()
                ? PreFilterResult.SKIP
                : Verdict.notEvaluated("has resource claims, which Stowage does not allocate");
    }
}
