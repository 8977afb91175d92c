package dev.stowage.estimator.drain;

import dev.stowage.estimator.Settings;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The Cluster Autoscaler's rules for the pods that keep their node, in its order. */
final class EvictionRules {
    private static final String PREFIX = "cluster-autoscaler.kubernetes.io/";
    private static final String SAFE_TO_EVICT = PREFIX + "safe-to-evict";
    private static final String SAFE_VOLUMES = PREFIX + "safe-to-evict-local-volumes";
    private static final String DAEMON = PREFIX + "daemonset-pod";
    private static final Set<String> KNOWN_CONTROLLERS =
            Set.of("ReplicaSet", "ReplicationController", "StatefulSet", "Job", "DaemonSet");

    private final Settings settings;
    private final Budgets budgets;
    private final Controllers controllers;

    EvictionRules(Cluster cluster, Settings settings, Budgets budgets) {
        this.settings = settings;
        this.budgets = budgets;
        controllers = new Controllers(cluster);
    }

    /** Whether the pod ends with its node, or is ending already, and so is not evicted. */
    static boolean goesWithNode(PodInfo pod) {
        return pod.isMirror()
                || pod.isDaemon()
                || pod.state().terminating()
                || "true".equals(pod.annotations().get(DAEMON));
    }

    /** Disruption budgets aside. */
    Optional<Obstacle> against(PodInfo pod) {
        if (goesWithNode(pod) || pod.priority() < settings.expendablePodsPriorityCutoff()) {
            return Optional.empty();
        }
        Optional<Obstacle> ofController = settings.protects(Drainer.Evictable.CUSTOM_CONTROLLER_PODS)
                ? controllers.against(pod, settings.minReplicaCount())
                : Optional.empty();
        String safe = pod.annotations().get(SAFE_TO_EVICT);
        if (ofController.isPresent() || "true".equals(safe)) {
            return ofController;
        }
        if ("on-completion".equals(safe)) {
            return Optional.of(Obstacle.of(
                    Obstacle.Reason.NOT_SAFE_TO_EVICT_ANNOTATION,
                    pod,
                    "has " + SAFE_TO_EVICT + "=on-completion, and is still running"));
        }
        return unreplicated(pod).or(() -> system(pod)).or(() -> annotated(pod)).or(() -> localStorage(pod));
    }

    private Optional<Obstacle> unreplicated(PodInfo pod) {
        Owner owner = pod.owner();
        if (owner == null) {
            return Optional.of(
                    Obstacle.of(Obstacle.Reason.NOT_REPLICATED, pod, "has no controller to create it again"));
        }
        return KNOWN_CONTROLLERS.contains(owner.kind()) || !settings.protects(Drainer.Evictable.CUSTOM_CONTROLLER_PODS)
                ? Optional.empty()
                : Optional.of(Obstacle.of(
                        Obstacle.Reason.NOT_REPLICATED,
                        pod,
                        "belongs to a custom controller, " + owner.kind() + " " + owner.name()));
    }

    private Optional<Obstacle> system(PodInfo pod) {
        return pod.namespace().equals("kube-system")
                        && settings.protects(Drainer.Evictable.SYSTEM_PODS)
                        && budgets.selecting(pod).isEmpty()
                ? Optional.of(Obstacle.of(
                        Obstacle.Reason.UNMOVABLE_KUBE_SYSTEM_POD,
                        pod,
                        "is in kube-system and has no disruption budget"))
                : Optional.empty();
    }

    private static Optional<Obstacle> annotated(PodInfo pod) {
        return "false".equals(pod.annotations().get(SAFE_TO_EVICT))
                ? Optional.of(Obstacle.of(
                        Obstacle.Reason.NOT_SAFE_TO_EVICT_ANNOTATION, pod, "has " + SAFE_TO_EVICT + "=false"))
                : Optional.empty();
    }

    private Optional<Obstacle> localStorage(PodInfo pod) {
        if (pod.shape().localVolumes().isEmpty() || !settings.protects(Drainer.Evictable.LOCAL_STORAGE)) {
            return Optional.empty();
        }
        List<String> disposable =
                List.of(Objects.requireNonNullElse(pod.annotations().get(SAFE_VOLUMES), "")
                        .split(",", -1));
        return pod.shape().localVolumes().stream()
                .filter(volume -> !disposable.contains(volume))
                .findFirst()
                .map(volume -> Obstacle.of(
                        Obstacle.Reason.LOCAL_STORAGE_REQUESTED, pod, "would lose the data in its volume " + volume));
    }
}
