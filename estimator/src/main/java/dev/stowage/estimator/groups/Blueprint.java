package dev.stowage.estimator.groups;

import dev.stowage.estimator.catalogue.InstanceType;
import dev.stowage.snapshot.devices.SliceInfo;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.Optional;

/**
 * A template in the making, before DaemonSets are matched against it.
 *
 * @param residents the pods that a typical member runs without the scheduler's say: static and DaemonSet pods
 * @param type present once the machine has been found in the catalogue
 */
record Blueprint(NodeSpec spec, List<SliceInfo> slices, List<PodInfo> residents, Optional<InstanceType> type) {
    /** Stands for a new node's name. No real node or label has such a value. */
    static final String NAME = "<new node>";

    static final Blueprint BLANK = new Blueprint(
            NodeSpec.named(NAME)
                    .labels(Labels.NONE.with(Labels.HOSTNAME, NAME))
                    .planned(true)
                    .build(),
            List.of(),
            List.of(),
            Optional.empty());

    Labels labels() {
        return spec.labels();
    }

    Blueprint withSpec(NodeSpec changed) {
        return new Blueprint(changed, slices, residents, type);
    }

    Blueprint withLabels(Labels changed) {
        return withSpec(spec.plannedCopy(NAME, changed));
    }

    Blueprint withSlices(List<SliceInfo> changed) {
        return new Blueprint(spec, changed, residents, type);
    }

    Blueprint withType(Optional<InstanceType> found) {
        return new Blueprint(spec, slices, residents, found);
    }
}
