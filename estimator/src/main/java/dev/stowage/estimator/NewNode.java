package dev.stowage.estimator;

import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Optional;

/**
 * A node to add.
 *
 * @param info the node as it would be, with its DaemonSet pods too
 * @param pods the pending pods that it takes
 */
public record NewNode(NodeInfo info, Vector<PodInfo> pods, Vector<DeviceCount> devices) {
    public String name() {
        return info.name();
    }

    public Optional<String> zone() {
        return Optional.ofNullable(info.labels().get(Labels.ZONE));
    }
}
