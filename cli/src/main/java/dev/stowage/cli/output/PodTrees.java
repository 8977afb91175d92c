package dev.stowage.cli.output;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.DeviceCount;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Unplaced;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.Optional;

/** The JSON and YAML forms of the parts that several answers have. */
public final class PodTrees {
    private PodTrees() {}

    public static Tree placement(Assignment placement) {
        return new Tree().put("pod", placement.pod()).put("node", placement.node());
    }

    public static Tree newNode(NewNode node) {
        return new Tree()
                .put("name", node.name())
                .put("zone", node.zone())
                .put("pods", node.pods())
                .put("devices", Optional.of(devices(node.devices())).filter(devices -> !devices.isEmpty()));
    }

    public static Vector<Tree> devices(Vector<DeviceCount> counts) {
        return counts.map(count -> new Tree()
                .put("driver", count.driver())
                .put("used", count.used())
                .put("idle", count.idle()));
    }

    public static Tree unplaced(Unplaced entry) {
        return new Tree()
                .put("pods", entry.pods())
                .put("cause", Text.camelCase(entry.cause()))
                .put("plugin", entry.plugin())
                .put("reasons", entry.reasons())
                .put("details", entry.details());
    }

    public static Tree gated(PodInfo pod) {
        return new Tree().put("pod", pod).put("gates", pod.state().gates());
    }

    public static Tree notEvaluated(NotEvaluated entry) {
        return new Tree().put("pod", entry.pod()).put("reason", entry.reason());
    }
}
