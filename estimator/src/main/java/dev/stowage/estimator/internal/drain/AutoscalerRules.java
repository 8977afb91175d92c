package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Drainer.Evictable;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.drain.Obstacle.Reason;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.Owner;
import dev.stowage.snapshot.model.PodInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The Cluster Autoscaler's rules for what keeps a node, in its order. Disruption budgets are {@link BudgetBalance}'s. */
final class AutoscalerRules {
    private static final String PREFIX = "cluster-autoscaler.kubernetes.io/";
    static final String DAEMON = PREFIX + "daemonset-pod";
    private static final String DISABLED = PREFIX + "scale-down-disabled";
    private static final String SAFE_TO_EVICT = PREFIX + "safe-to-evict";
    private static final String SAFE_VOLUMES = PREFIX + "safe-to-evict-local-volumes";
    private static final String MARK_SAFE = "annotate the pod " + SAFE_TO_EVICT + "=true";
    private static final Set<String> KNOWN_CONTROLLERS =
            Set.of("ReplicaSet", "ReplicationController", "StatefulSet", "Job", "DaemonSet");

    /** The default of the autoscaler's {@code --blocking-system-pod-distruption-timeout}. */
    private static final Duration SYSTEM_POD_TIMEOUT = Duration.ofHours(1);

    private final Settings settings;
    private final BudgetBalance budgets;
    private final PodAges ages;
    private final OwnerCheck owners;

    AutoscalerRules(Cluster cluster, Settings settings, BudgetBalance budgets, PodAges ages) {
        this.settings = settings;
        this.budgets = budgets;
        this.ages = ages;
        owners = new OwnerCheck(cluster);
    }

    static Optional<Obstacle> scaleDownDisabled(NodeInfo node) {
        return "true".equals(node.spec().annotations().get(DISABLED))
                ? Optional.of(Obstacle.of(Reason.SCALE_DOWN_DISABLED_ANNOTATION, "has " + DISABLED + "=true")
                        .liftedBy("remove the node's annotation"))
                : Optional.empty();
    }

    /** Every rule that a pod which would be evicted breaks. */
    List<Obstacle> against(PodInfo pod) {
        List<Obstacle> found = new ArrayList<>();
        if (pod.priority() < settings.expendablePodsPriorityCutoff()) {
            return found;
        }
        if (settings.protects(Evictable.CUSTOM_CONTROLLER_PODS)) {
            owners.against(pod, settings.minReplicaCount()).ifPresent(found::add);
        }
        String safe = pod.annotations().get(SAFE_TO_EVICT);
        if ("true".equals(safe)) {
            return found;
        }
        if ("on-completion".equals(safe)) {
            annotated(pod).ifPresent(found::add);
            return found;
        }
        unreplicated(pod).ifPresent(found::add);
        system(pod).ifPresent(found::add);
        annotated(pod).ifPresent(found::add);
        localStorage(pod).ifPresent(found::add);
        return found;
    }

    static Optional<Obstacle> annotated(PodInfo pod) {
        String safe = pod.annotations().get(SAFE_TO_EVICT);
        if (!"false".equals(safe) && !"on-completion".equals(safe)) {
            return Optional.empty();
        }
        return Optional.of(Obstacle.of(Reason.NOT_SAFE_TO_EVICT_ANNOTATION, pod, "has " + SAFE_TO_EVICT + "=" + safe)
                .liftedBy(("false".equals(safe) ? "" : "wait for the pod to finish, or ")
                        + "remove the pod's annotation"));
    }

    private Optional<Obstacle> unreplicated(PodInfo pod) {
        Owner owner = pod.owner();
        if (owner == null) {
            return Optional.of(Obstacle.of(Reason.NOT_REPLICATED, pod, "has no controller to create it again")
                    .liftedBy("delete it, or " + MARK_SAFE));
        }
        if ((owner.isBuiltIn() && KNOWN_CONTROLLERS.contains(owner.kind()))
                || !settings.protects(Evictable.CUSTOM_CONTROLLER_PODS)) {
            return Optional.empty();
        }
        return Optional.of(Obstacle.of(
                        Reason.NOT_REPLICATED,
                        pod,
                        "belongs to a custom controller, " + owner.kind()
                                + (owner.isBuiltIn() ? "" : "." + owner.group()) + " " + owner.name())
                .liftedBy("--skip-nodes-with-custom-controller-pods=false, or " + MARK_SAFE));
    }

    private Optional<Obstacle> system(PodInfo pod) {
        if (!pod.namespace().equals("kube-system")
                || !settings.protects(Evictable.SYSTEM_PODS)
                || !budgets.selecting(pod).isEmpty()
                || ages.hasExistedFor(pod, SYSTEM_POD_TIMEOUT)) {
            return Optional.empty();
        }
        return Optional.of(Obstacle.of(
                        Reason.UNMOVABLE_KUBE_SYSTEM_POD,
                        pod,
                        "is in kube-system, has no disruption budget, and is not known to be an hour old")
                .liftedBy("--skip-nodes-with-system-pods=false, give it a budget, or wait until it is an hour old"));
    }

    private Optional<Obstacle> localStorage(PodInfo pod) {
        if (pod.shape().localVolumes().isEmpty() || !settings.protects(Evictable.LOCAL_STORAGE)) {
            return Optional.empty();
        }
        List<String> disposable =
                List.of(Objects.requireNonNullElse(pod.annotations().get(SAFE_VOLUMES), "")
                        .split(",", -1));
        List<String> kept = pod.shape().localVolumes().stream()
                .filter(volume -> !disposable.contains(volume))
                .toList();
        if (kept.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Obstacle.of(
                        Reason.LOCAL_STORAGE_REQUESTED,
                        pod,
                        "would lose the data in its volume" + (kept.size() == 1 ? " " : "s ") + String.join(", ", kept))
                .liftedBy("--skip-nodes-with-local-storage=false, or annotate the pod " + SAFE_VOLUMES + "="
                        + String.join(",", pod.shape().localVolumes())));
    }
}
