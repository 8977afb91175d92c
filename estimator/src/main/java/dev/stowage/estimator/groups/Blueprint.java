package dev.stowage.estimator.groups;

import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;

/**
 * A template in the making, before DaemonSets are matched against it.
 *
 * @param residents the pods that a typical member runs without the scheduler's say: static and DaemonSet pods
 */
record Blueprint(NodeSpec spec, List<SliceInfo> slices, List<PodInfo> residents) {
    /** Stands for a new node's name. No real node or label has such a value. */
    static final String NAME = "<new node>";

    Blueprint withSpec(NodeSpec changed) {
        return new Blueprint(changed, slices, residents);
    }

    Blueprint withSlices(List<SliceInfo> changed) {
        return new Blueprint(spec, changed, residents);
    }
}
