package dev.stowage.controller.live;

import dev.stowage.simulator.framework.EventResource;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.storage.NodeCsiDriver;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Joins each Node with its CSINode and its pods, which may come and go in any order. */
final class LiveNodes {
    private final Ledger ledger;
    private final LivePods pods;
    private final Map<String, Map<String, NodeCsiDriver>> drivers = new HashMap<>();

    LiveNodes(Ledger ledger, LivePods pods) {
        this.ledger = ledger;
        this.pods = pods;
    }

    void setDrivers(String name, @Nullable Map<String, NodeCsiDriver> listed) {
        drivers.compute(name, (unused, old) -> listed);
        ledger.snapshot.getNodeInfo(name).ifPresent(node -> setNode(name, node.spec()));
    }

    void setNode(String name, @Nullable NodeSpec given) {
        NodeSpec before = ledger.snapshot.getNodeInfo(name).map(NodeInfo::spec).orElse(null);
        NodeSpec after = given == null ? null : given.withCsiDrivers(drivers.getOrDefault(name, Map.of()));
        if (Objects.equals(before, after)) {
            return;
        }
        if (after == null) {
            pods.removeNode(name);
        } else if (before == null) {
            pods.addNode(after);
        } else {
            ledger.snapshot.updateNode(after);
        }
        ledger.outdateGroups();
        ledger.raise(EventResource.NODE, before, after);
    }
}
