package dev.stowage.estimator.internal.drain;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.DumpRecord;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.PodState;
import io.vavr.collection.Seq;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which pods leave a node of this cluster, what comes in their place, and what forbids it. A node follows the rules of
 * whoever runs it: Karpenter's if it has a NodePool's label, and otherwise the Cluster Autoscaler's.
 *
 * <ul>
 *   <li>Blockers are sorted: the node's own, and then each pod's, by the pod's name.
 *   <li>A pending pod that a question has placed on the node blocks nothing, but needs a place like the rest.
 *   <li>Room is not judged here; see {@link Rehearsal}.
 * </ul>
 */
public final class EvictionRules {
    private static final Comparator<Obstacle> BY_POD = Comparator.comparing(
            obstacle -> obstacle.pod().map(PodInfo::key).orElse(null),
            Comparator.nullsFirst(Comparator.naturalOrder()));

    private final Cluster cluster;
    private final Settings settings;
    private final BudgetBalance budgets;
    private final AutoscalerRules autoscaler;
    private final KarpenterRules karpenter;
    private final Optional<MissingPods> missing;
    private final Set<ObjectKey> pending;

    public EvictionRules(Cluster cluster, Settings settings) {
        this.cluster = cluster;
        this.settings = settings;
        budgets = BudgetBalance.of(cluster.budgets());
        PodAges ages = new PodAges(settings.at(cluster).now());
        autoscaler = new AutoscalerRules(cluster, settings, budgets, ages);
        karpenter = new KarpenterRules(ages);
        missing = isWhole("Pod") ? Optional.empty() : Optional.of(new MissingPods(cluster));
        pending = cluster.pendingPods().stream().map(PodInfo::key).collect(Collectors.toSet());
    }

    /** Whether the input is known to have all of the cluster's objects of a kind. */
    private boolean isWhole(String kind) {
        return settings.assumesWholeInput() || DumpRecord.of(cluster).listed(kind);
    }

    /** Whether the pod ends with its node, and so is never evicted. */
    public static boolean goesWithNode(PodInfo pod) {
        return pod.isMirror()
                || pod.isDaemon()
                || "true".equals(pod.annotations().get(AutoscalerRules.DAEMON));
    }

    /** Whether the node must stay for as long as the pod is there. One that is terminating is given its time. */
    public static boolean keepsItsNode(PodInfo pod) {
        return pod.state().phase() != PodState.Phase.FINISHED && !goesWithNode(pod);
    }

    /** The pods that a drain of the node evicts, by name. */
    public static Vector<PodInfo> evictedFrom(NodeInfo node) {
        return Vector.ofAll(node.pods()
                .toJavaStream()
                .filter(pod -> keepsItsNode(pod) && !pod.state().terminating())
                .sorted(Comparator.comparing(PodInfo::key)));
    }

    /** The pods that come in the place of evicted ones, under the same names. An expendable pod needs no place, and has none. */
    public List<PodInfo> replacementsFor(Vector<PodInfo> evicted) {
        return evicted.toJavaStream()
                .filter(pod -> pod.priority() >= settings.expendablePodsPriorityCutoff())
                .map(cluster::replacementOf)
                .toList();
    }

    /** Cordons the node, takes off it the pods that a drain evicts, and returns their replacements. */
    public List<PodInfo> evictAll(ClusterSnapshot snapshot, String name) {
        Vector<PodInfo> evicted = evictedFrom(snapshot.nodeInfo(name));
        evicted.forEach(pod -> settings.runner().unschedulePod(snapshot, pod.key(), name));
        Cordon.put(snapshot, name);
        return replacementsFor(evicted);
    }

    /** The disruption budgets before any eviction. */
    public BudgetBalance budgets() {
        return budgets;
    }

    /** What an answer must say if the input has no disruption budget, and cannot show that the cluster has none. */
    public Optional<String> budgetDoubt() {
        return cluster.budgets().isEmpty() && !isWhole("PodDisruptionBudget")
                ? Optional.of("the input has no PodDisruptionBudget, so the answer assumes that the cluster has none; "
                        + "save them too, with stowage dump or kubectl get pdb --all-namespaces")
                : Optional.empty();
    }

    /** The cluster's own warnings, and those about what the input lacks. */
    public Vector<String> warnings(Seq<NotEvaluated> pods) {
        return Vector.ofAll(cluster.warnings())
                .appendAll(NotEvaluated.partialDumpWarning(pods).stream().toList())
                .appendAll(budgetDoubt().stream().toList());
    }

    /** A warning for an answer that follows kubectl, if Karpenter, left to replace these nodes itself, would not start on some. */
    public Optional<String> karpenterWouldWait(Seq<NodeInfo> nodes) {
        Seq<NodeInfo> held = nodes.filter(node -> KarpenterRules.runs(node)
                && karpenter.against(node).stream()
                        .anyMatch(obstacle -> obstacle.reason() == Obstacle.Reason.DO_NOT_DISRUPT_ANNOTATION));
        return held.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "kubectl drain ignores " + PodState.DO_NOT_DISRUPT + ", but Karpenter itself would not replace "
                                + Phrases.some(held.toJavaStream().map(NodeInfo::name)));
    }

    public static boolean isControlPlane(NodeInfo node) {
        return ControlPlaneNodes.markOn(node).isPresent();
    }

    /** Present if the node's pods are evidently not in the input. */
    public Optional<Obstacle> missingPodsOn(NodeInfo node) {
        return missing.flatMap(pods -> pods.on(node));
    }

    /** What keeps an autoscaler from choosing the node of its own accord, though it could be drained on request. */
    public Optional<Obstacle> scaleDownDisabledOn(NodeInfo node) {
        return KarpenterRules.runs(node) ? Optional.empty() : AutoscalerRules.scaleDownDisabled(node);
    }

    /**
     * All that keeps the node from whoever runs it, after the evictions that the balance records. The Cluster Autoscaler
     * needs a budget to cover all the pods that leave together; Karpenter only needs it to allow one.
     */
    public Vector<Obstacle> blockersOn(NodeInfo node, BudgetBalance balance) {
        Vector<PodInfo> evicted = evictedFrom(node);
        return KarpenterRules.runs(node)
                ? sorted(
                        node,
                        karpenter.against(node),
                        budgets.roundsFor(evicted).refused())
                : sorted(
                        node,
                        evicted.flatMap(autoscaler::against),
                        balance.evict(evicted).refused());
    }

    /**
     * All that should keep a person from removing the node with {@code kubectl drain}, whoever runs it: a pod without a
     * controller, either autoscaler's annotations that forbid it, and a budget that no round of evictions gets past.
     */
    public Vector<Obstacle> blockersToManualDrainOf(NodeInfo node) {
        Vector<PodInfo> evicted = evictedFrom(node);
        Vector<Obstacle> found = Vector.ofAll(AutoscalerRules.scaleDownDisabled(node).stream())
                .appendAll(karpenter.against(node))
                .appendAll(evicted.flatMap(pod -> Stream.of(againstKubectl(pod), AutoscalerRules.annotated(pod))
                        .flatMap(Optional::stream)
                        .toList()));
        return sorted(node, found, budgets.roundsFor(evicted).refused());
    }

    /** The one rule of {@code kubectl drain --ignore-daemonsets --delete-emptydir-data} beyond the budgets. */
    public static Optional<Obstacle> againstKubectl(PodInfo pod) {
        return pod.owner() != null
                ? Optional.empty()
                : Optional.of(Obstacle.of(
                                Obstacle.Reason.NOT_REPLICATED,
                                pod,
                                "has no controller to create it again, so kubectl drain refuses it")
                        .liftedBy("delete it, or drain with --force and lose it"));
    }

    private Vector<Obstacle> sorted(NodeInfo node, Iterable<Obstacle> ofRules, Vector<Obstacle> ofBudgets) {
        List<Obstacle> found = new ArrayList<>();
        ControlPlaneNodes.markOn(node)
                .ifPresent(mark -> found.add(Obstacle.of(Obstacle.Reason.CONTROL_PLANE_NODE, mark)));
        missingPodsOn(node).ifPresent(found::add);
        ofRules.forEach(found::add);
        ofBudgets.forEach(found::add);
        found.removeIf(obstacle ->
                obstacle.pod().filter(pod -> pending.contains(pod.key())).isPresent());
        found.sort(BY_POD);
        return Vector.ofAll(found);
    }
}
