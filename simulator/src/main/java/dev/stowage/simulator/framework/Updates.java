package dev.stowage.simulator.framework;

import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells what an update changed. */
final class Updates {
    private Updates() {}

    static Set<Action> ofNode(NodeSpec before, NodeSpec after) {
        Set<Action> actions = EnumSet.of(Action.UPDATE);
        if (!before.labels().equals(after.labels())) {
            actions.add(Action.UPDATE_LABEL);
        }
        if (!before.taints().equals(after.taints()) || before.unschedulable() != after.unschedulable()) {
            actions.add(Action.UPDATE_TAINT);
        }
        if (!before.allocatable().equals(after.allocatable())) {
            actions.add(Action.UPDATE_ALLOCATABLE);
        }
        if (!before.features().equals(after.features())) {
            actions.add(Action.UPDATE_FEATURES);
        }
        if (!before.csiDrivers().equals(after.csiDrivers()) || before.planned() != after.planned()) {
            actions.add(Action.UPDATE_CSI_DRIVERS);
        }
        return actions;
    }

    static Set<Action> ofPod(PodInfo before, PodInfo after) {
        Set<Action> actions = EnumSet.of(Action.UPDATE);
        if (!before.labels().equals(after.labels())) {
            actions.add(Action.UPDATE_LABEL);
        }
        if (before.state().terminating() != after.state().terminating()) {
            actions.add(Action.UPDATE_TERMINATING);
        }
        Resources held = before.held();
        if (IntStream.range(0, held.size()).anyMatch(i -> after.held().amountAt(held, i) < held.amountAt(i))) {
            actions.add(Action.UPDATE_SCALE_DOWN);
        }
        return actions;
    }
}
