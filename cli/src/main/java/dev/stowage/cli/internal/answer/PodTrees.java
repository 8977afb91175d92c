package dev.stowage.cli.internal.answer;

import dev.stowage.cli.internal.document.Text;
import dev.stowage.cli.internal.document.Tree;
import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Unplaced;
import dev.stowage.simulator.explain.Rejection;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;

/** The JSON and YAML forms of the parts that several answers have. */
final class PodTrees {
    private PodTrees() {}

    static Tree placement(Assignment placement) {
        return new Tree().put("pod", placement.pod()).put("node", placement.node());
    }

    static Tree newNode(NewNode node) {
        return new Tree()
                .put("name", node.name())
                .put("instanceType", node.offering().instanceType())
                .put("zone", node.zone())
                .put("capacityType", node.offering().capacityType())
                .put("pricePerHour", node.offering().pricePerHour())
                .put("pods", node.pods())
                .putIf(!node.devices().isEmpty(), "devices", devices(node.devices()));
    }

    static Tree newNodeInWave(NewNode node) {
        return newNode(node).put("wave", node.wave());
    }

    static Vector<Tree> devices(Vector<DeviceCount> counts) {
        return counts.map(count -> new Tree()
                .put("driver", count.driver())
                .put("used", count.used())
                .put("idle", count.idle()));
    }

    static Tree rejection(Rejection rejection) {
        return new Tree()
                .put("plugin", rejection.plugin())
                .put("reasons", rejection.reasons())
                .put("nodes", rejection.nodes())
                .put("details", rejection.details())
                .putIf(rejection.error(), "error", true);
    }

    static Tree unplaced(Unplaced entry) {
        return new Tree()
                .put("pods", entry.pods())
                .put("cause", Text.camelCase(entry.cause()))
                .put("plugin", entry.plugin())
                .put("reasons", entry.reasons())
                .put("details", entry.details());
    }

    static Tree gated(PodInfo pod) {
        return new Tree().put("pod", pod).put("gates", pod.state().gates());
    }
}
