package dev.stowage.estimator.changes;

import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.plan.Plan;
import dev.stowage.estimator.plan.ScaleUp;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.input.RefusedPods;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import dev.stowage.snapshot.model.Resources;
import io.vavr.collection.HashMap;
import io.vavr.collection.HashSet;
import io.vavr.collection.Map;
import io.vavr.collection.Set;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * The difference between the plans for a cluster without some changes and with them. Get one from {@link Differ}. What is
 * added is negative where the changes take away. Immutable.
 */
public final class Diff {
    /**
     * A workload whose pods differ in number or in what they request, with a node or without.
     *
     * @param addedRequests by resource, in millicores for CPU; only the amounts that differ
     */
    public record WorkloadChange(
            WorkloadName workload, int podsBefore, int podsAfter, Map<String, Long> addedRequests) {}

    /**
     * A group that the two plans grow differently.
     *
     * @param addedCostPerHour empty if the group has no price
     */
    public record GroupDifference(String group, int addedNodes, Optional<BigDecimal> addedCostPerHour) {}

    /** The workloads whose replica count does not tell how many pods they lack. */
    private static final Set<String> NOT_BY_REPLICAS = HashSet.of("DaemonSet", "Job");

    private final Plan before;
    private final Plan after;
    private final Vector<WorkloadChange> workloads;
    private final Vector<RefusedPods> newlyRefused;

    Diff(Cluster unchanged, Plan before, Cluster changed, Plan after) {
        this.before = before;
        this.after = after;
        Map<WorkloadName, Vector<PodInfo>> was = podsOf(unchanged);
        Map<WorkloadName, Vector<PodInfo>> is = podsOf(changed);
        workloads = was.keySet()
                .union(is.keySet())
                .toVector()
                .sorted()
                .map(name -> change(name, was.getOrElse(name, Vector.empty()), is.getOrElse(name, Vector.empty())))
                .filter(change -> change.podsBefore() != change.podsAfter()
                        || !change.addedRequests().isEmpty());
        Map<WorkloadName, Integer> missing = Vector.ofAll(unchanged.workloads())
                .toMap(
                        WorkloadName::of,
                        workload -> workload.replicas()
                                - was.getOrElse(WorkloadName.of(workload), Vector.empty())
                                        .size());
        Vector<RefusedPods> refused = Vector.ofAll(changed.refused());
        Set<ObjectKey> added = beyond(
                missing.filterKeys(name -> !NOT_BY_REPLICAS.contains(name.kind())),
                HashSet.empty(),
                refused.flatMap(RefusedPods::pods));
        newlyRefused = refused.map(entry -> new RefusedPods(
                        entry.pods().stream()
                                .filter(pod -> added.contains(pod.key()))
                                .toList(),
                        entry.reason()))
                .filter(entry -> !entry.pods().isEmpty());
    }

    private static Map<WorkloadName, Vector<PodInfo>> podsOf(Cluster cluster) {
        return Vector.ofAll(cluster.state().nodes())
                .flatMap(NodeInfo::pods)
                .appendAll(cluster.pendingPods())
                .appendAll(cluster.gatedPods())
                .filter(pod -> !pod.state().terminating())
                .groupBy(WorkloadName::of);
    }

    private static WorkloadChange change(WorkloadName name, Vector<PodInfo> was, Vector<PodInfo> is) {
        Map<String, Long> added = requests(is)
                .merge(requests(was).mapValues(amount -> -amount), Long::sum)
                .filter((resource, amount) -> amount != 0 && !resource.equals(Resources.PODS));
        return new WorkloadChange(name, was.size(), is.size(), added.toSortedMap(entry -> entry));
    }

    private static Map<String, Long> requests(Vector<PodInfo> pods) {
        return HashMap.ofAll(
                pods.map(PodInfo::held).fold(Resources.NONE, Resources::plus).toMap());
    }

    /** The plan for the cluster as it is. */
    public Plan before() {
        return before;
    }

    /** The plan with the changes. */
    public Plan after() {
        return after;
    }

    /** By name. */
    public Vector<WorkloadChange> workloads() {
        return workloads;
    }

    /** By name. */
    public Vector<GroupDifference> groups() {
        return before.scaleUps()
                .appendAll(after.scaleUps())
                .map(scaleUp -> scaleUp.group().name())
                .distinct()
                .sorted()
                .map(name -> new GroupDifference(
                        name,
                        nodes(after, name) - nodes(before, name),
                        cost(after, name).flatMap(is -> cost(before, name).map(is::subtract))))
                .filter(change -> change.addedNodes() != 0
                        || change.addedCostPerHour()
                                .filter(cost -> cost.signum() != 0)
                                .isPresent());
    }

    private static Optional<ScaleUp> scaleUp(Plan plan, String group) {
        return plan.scaleUps()
                .find(scaleUp -> scaleUp.group().name().equals(group))
                .toJavaOptional();
    }

    private static int nodes(Plan plan, String group) {
        return scaleUp(plan, group).map(ScaleUp::nodes).orElse(0);
    }

    private static Optional<BigDecimal> cost(Plan plan, String group) {
        return scaleUp(plan, group).map(ScaleUp::costPerHour).orElse(Optional.of(BigDecimal.ZERO));
    }

    public int addedNodes() {
        return after.nodes() - before.nodes();
    }

    /** Empty if the changes add or save a node that has no price. */
    public Optional<BigDecimal> addedCostPerHour() {
        return groups().foldLeft(
                        Optional.of(BigDecimal.ZERO),
                        (sum, group) ->
                                sum.flatMap(known -> group.addedCostPerHour().map(known::add)));
    }

    /** The pods without a place, beyond as many of each workload as had none before. */
    public Vector<Unplaced> newlyUnplaced() {
        Vector<PodInfo> stuck = before.unplaced().flatMap(Unplaced::pods);
        Set<ObjectKey> added = beyond(
                stuck.groupBy(WorkloadName::of).mapValues(Vector::size),
                stuck.map(PodInfo::key).toSet(),
                after.unplaced().flatMap(Unplaced::pods));
        return after.unplaced()
                .map(entry -> entry.withPods(entry.pods().filter(pod -> added.contains(pod.key()))))
                .filter(entry -> !entry.pods().isEmpty());
    }

    /** The pods that admission refuses, beyond as many of each workload as it lacked before. */
    public Vector<RefusedPods> newlyRefused() {
        return newlyRefused;
    }

    /** The pods without an answer, but for those that are in the cluster already and had none before. */
    public Vector<NotEvaluated> newlyNotEvaluated() {
        Set<PodInfo> known = before.notEvaluated().map(NotEvaluated::pod).toSet();
        return after.notEvaluated().filter(entry -> !known.contains(entry.pod()));
    }

    /**
     * The pods that are left when so many of each workload are excused, the known ones first. Pods are counted by workload,
     * since a rollout renames them and a plan may place any of several replicas.
     */
    private static Set<ObjectKey> beyond(Map<WorkloadName, Integer> excused, Set<ObjectKey> known, Vector<PodInfo> is) {

        return is.groupBy(WorkloadName::of)
                .toVector()
                .flatMap(workload -> workload._2
                        .map(PodInfo::key)
                        .sortBy(key -> !known.contains(key))
                        .drop(excused.getOrElse(workload._1, 0)))
                .toSet();
    }
}
