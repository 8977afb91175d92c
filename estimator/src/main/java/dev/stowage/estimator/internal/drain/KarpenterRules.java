package dev.stowage.estimator.internal.drain;

import static dev.stowage.snapshot.model.PodState.DO_NOT_DISRUPT;

import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.drain.Obstacle.Reason;
import dev.stowage.estimator.internal.Durations;
import dev.stowage.snapshot.model.InputException;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.PodInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Karpenter's rules for what keeps a node. It has none against local storage, pods without a controller, or kube-system. */
final class KarpenterRules {
    private static final String INITIALIZED = "karpenter.sh/initialized";

    private final PodAges ages;

    KarpenterRules(PodAges ages) {
        this.ages = ages;
    }

    static boolean runs(NodeInfo node) {
        return node.labels().has("karpenter.sh/nodepool");
    }

    /** DaemonSet and static pods can keep the node too, though they are not evicted. */
    List<Obstacle> against(NodeInfo node) {
        List<Obstacle> found = new ArrayList<>();
        if ("true".equals(node.spec().annotations().get(DO_NOT_DISRUPT))) {
            found.add(Obstacle.of(Reason.DO_NOT_DISRUPT_ANNOTATION, "has " + DO_NOT_DISRUPT + "=true")
                    .liftedBy("remove the node's annotation"));
        }
        if (!node.spec().planned()
                && node.labels().has("karpenter.sh/registered")
                && !node.labels().has(INITIALIZED)) {
            found.add(Obstacle.of(Reason.NOT_INITIALIZED, "does not have the label " + INITIALIZED + " yet")
                    .liftedBy("wait until it is ready, has its devices and has lost its startup taints"));
        }
        node.pods()
                .filter(pod -> !pod.state().terminating())
                .forEach(pod -> against(pod).ifPresent(found::add));
        return found;
    }

    private Optional<Obstacle> against(PodInfo pod) {
        String value = pod.annotations().get(DO_NOT_DISRUPT);
        if (value == null) {
            return Optional.empty();
        }
        Obstacle obstacle = Obstacle.of(Reason.DO_NOT_DISRUPT_ANNOTATION, pod, "has " + DO_NOT_DISRUPT + "=" + value);
        if (value.equals("true")) {
            return Optional.of(obstacle.liftedBy("remove the pod's annotation"));
        }
        return protection(value)
                .filter(span -> !ages.hasRunFor(pod, span))
                .map(span ->
                        obstacle.liftedBy("wait until the pod has run for " + value + ", or remove its annotation"));
    }

    /** Karpenter ignores a value that is no positive duration in Go's form, which has neither days nor bare numbers. */
    private static Optional<Duration> protection(String value) {
        if (!value.matches("([\\d.]+(h|m|s|ms))+")) {
            return Optional.empty();
        }
        try {
            return Optional.of(Durations.parse(value)).filter(span -> !span.isZero());
        } catch (InputException beyondOurLongest) {
            return Optional.of(Durations.LONGEST);
        }
    }
}
