package dev.stowage.estimator.internal.optimize;

import static java.util.Objects.requireNonNull;

import dev.stowage.estimator.Settings;
import dev.stowage.estimator.drain.Obstacle;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.estimator.internal.drain.Cordon;
import dev.stowage.estimator.internal.drain.EvictionRules;
import dev.stowage.estimator.internal.drain.NodePoolRules;
import dev.stowage.estimator.internal.drain.Rehearsal;
import dev.stowage.estimator.internal.machines.StartingNodes;
import dev.stowage.estimator.optimize.PricedNode;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.simulator.framework.Verdict;
import dev.stowage.simulator.loop.SchedulerRun;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.FrozenSnapshot;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.internal.Phrases;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeSpec;
import dev.stowage.snapshot.model.ObjectKey;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The cluster before the first step: its nodes with their prices, and which of them may not go. Immutable.
 *
 * <ul>
 *   <li>In its state, pods and nodes are sized by {@link AssumedUse}.
 *   <li>The pending pods that the scheduler would bind today are on their nodes, so that their room is kept.
 *   <li>Nodes that are still starting take those pods, and no others.
 * </ul>
 */
final class Baseline {
    private static final int MOST_PODS_FOR_CARE = 6000;

    private record Member(PricedNode node, Optional<NodeGroup> group, Vector<Obstacle> blockers) {}

    private final Cluster cluster;
    private final NodeGroups groups;
    private final Settings settings;
    private final EvictionRules rules;
    private final Rehearsal rehearsal;
    private final AssumedUse use;
    private final Redundancy redundancy;
    private final FrozenSnapshot state;
    private final Map<String, Member> members = new HashMap<>();
    private final Vector<PricedNode> nodes;
    private final Vector<String> removable;
    private final int movablePods;
    private final Map<ObjectKey, PodInfo> running = new HashMap<>();
    private final List<PodInfo> waiting;
    private final List<NotEvaluated> notEvaluated = new ArrayList<>();

    Baseline(Cluster cluster, NodeGroups groups, Settings settings) {
        this.cluster = cluster;
        this.groups = groups;
        this.settings = settings;
        rules = new EvictionRules(cluster, settings);
        rehearsal = new Rehearsal(cluster, settings, rules);
        use = new AssumedUse(cluster, settings.headroom());
        redundancy = new Redundancy(cluster.snapshot());

        ClusterSnapshot snapshot = cluster.snapshot();
        Vector<NodeInfo> given = Vector.ofAll(snapshot.listNodeInfos()).sortBy(NodeInfo::name);
        given.forEach(node -> node.pods().forEach(pod -> running.put(pod.key(), pod)));
        Vector<String> starting = StartingNodes.complete(snapshot, groups.all(), cluster.pendingPods(), settings);
        // The scheduler binds them by what they request, whatever the headroom.
        SchedulerRun.Settled pending = rehearsal.bindPending(snapshot, cluster.pendingPods());
        waiting = pending.stranded().stream()
                .map(SchedulerRun.Stranded::pod)
                .filter(pod -> !pod.isDaemon())
                .map(this::asAssumed)
                .toList();
        starting.forEach(name -> {
            Cordon.put(snapshot, name);
            snapshot.updateNode(snapshot.nodeInfo(name).spec().toBuilder()
                    .unschedulable(true)
                    .build());
        });
        given.forEach(node -> members.put(node.name(), memberOf(node, starting.contains(node.name()), snapshot)));
        nodes = given.map(node -> node(node.name()));
        removable = nodes.map(PricedNode::name).filter(this::isRemovable);
        movablePods = given.filter(node -> isRemovable(node.name()))
                .map(node -> node.pods().count(EvictionRules::keepsItsNode))
                .sum()
                .intValue();
        snapshot.setClusterState(
                snapshot.listNodeInfos().stream().map(this::asAssumed).toList(), snapshot.objects());
        state = snapshot.freeze();
    }

    private NodeInfo asAssumed(NodeInfo node) {
        NodeSpec spec = node.spec().toBuilder()
                .allocatable(use.usable(node.spec().allocatable()))
                .build();
        return NodeInfo.of(spec, node.pods().toJavaStream().map(this::asAssumed).toList())
                .withSlices(node.slices());
    }

    /** A pod that does not run yet loses its owner, so that it never counts as a workload's second replica. */
    private PodInfo asAssumed(PodInfo pod) {
        return use.of(
                running.containsKey(pod.key()) || pod.isDaemon()
                        ? pod
                        : new PodInfo(
                                pod.key(),
                                pod.labels(),
                                pod.annotations(),
                                null,
                                pod.createdAt(),
                                pod.shape(),
                                pod.volumes(),
                                pod.claims(),
                                pod.state()));
    }

    private Member memberOf(NodeInfo info, boolean isStarting, ClusterSnapshot snapshot) {
        Optional<NodeGroup> group = groups.groupOf(info.spec());
        PricedNode node = new PricedNode(info.spec(), group.map(NodeGroup::name), groups.priceOf(info.spec()));
        List<Obstacle> blockers =
                new ArrayList<>(rules.blockersToManualDrainOf(info).asJava());
        if (isStarting) {
            blockers.add(Obstacle.of(Obstacle.Reason.NOT_INITIALIZED, "it is still starting"));
        }
        if (group.isEmpty()) {
            blockers.add(Obstacle.of(Obstacle.Reason.NOT_AUTOSCALED, "it is in none of the groups asked about")
                    .liftedBy("include its group, name that with --group-label, or declare a NodeGroup"));
        }
        group.flatMap(pool -> NodePoolRules.against(pool, info, settings)).ifPresent(blockers::add);
        if (node.pricePerHour().isEmpty()) {
            blockers.add(Obstacle.of(Obstacle.Reason.NO_PRICE, "its price is not known")
                    .liftedBy("give its type in a --catalogue, or its NodeGroup a pricePerHour"));
        }
        if (blockers.isEmpty()) {
            blockers.addAll(doubtsOn(info, snapshot));
        }
        return new Member(node, group, Vector.ofAll(blockers));
    }

    /** The pods for which the filters have no answer on any node, such as those whose volume is not in the input. */
    private List<Obstacle> doubtsOn(NodeInfo node, ClusterSnapshot snapshot) {
        List<Obstacle> doubts = new ArrayList<>();
        for (PodInfo pod : rules.replacementsFor(EvictionRules.evictedFrom(node))) {
            if (pod.volumes().isEmpty()
                    && pod.claims().isEmpty()
                    && pod.shape().unsupported().isEmpty()
                    && !settings.runner().filtersFor(pod).isEmpty()) {
                continue;
            }
            Verdict verdict = settings.runner().startCycle(snapshot, pod).preFilterVerdict();
            if (verdict.outcome() == Verdict.Outcome.NOT_EVALUATED) {
                NotEvaluated doubt = NotEvaluated.of(pod, verdict);
                notEvaluated.add(doubt);
                doubts.add(Obstacle.of(Obstacle.Reason.NOT_EVALUATED, pod, doubt.reason()));
            }
        }
        return doubts;
    }

    NodeGroups groups() {
        return groups;
    }

    Settings settings() {
        return settings;
    }

    EvictionRules rules() {
        return rules;
    }

    Rehearsal rehearsal() {
        return rehearsal;
    }

    AssumedUse use() {
        return use;
    }

    Redundancy redundancy() {
        return redundancy;
    }

    FrozenSnapshot state() {
        return state;
    }

    /** The nodes of the input, by name. */
    Vector<PricedNode> nodes() {
        return nodes;
    }

    /** Those of them that nothing forbids to remove. Each has a group and a price. */
    Vector<String> removable() {
        return removable;
    }

    /** How many pods are on those, other than the ones that go with their node. */
    int movablePods() {
        return movablePods;
    }

    /** Whether the search must spare its work. */
    boolean isLarge() {
        return movablePods > MOST_PODS_FOR_CARE;
    }

    boolean has(String name) {
        return members.containsKey(name);
    }

    boolean isRemovable(String name) {
        Member member = members.get(name);
        return member != null && member.blockers().isEmpty();
    }

    PricedNode node(String name) {
        return member(name).node();
    }

    /** For a node that is in a group, as every removable one is. */
    NodeGroup groupOf(String name) {
        return member(name).group().orElseThrow();
    }

    /** The groups of such nodes, by name. */
    Vector<NodeGroup> groupsOf(Vector<String> names) {
        return names.map(this::groupOf).distinct().sortBy(NodeGroup::name);
    }

    Vector<Obstacle> blockersOf(String name) {
        return member(name).blockers();
    }

    private Member member(String name) {
        return requireNonNull(members.get(name), name);
    }

    /** The pod as the input has it. Empty for a pending pod, which only holds room, and so is never evicted. */
    Optional<PodInfo> running(PodInfo pod) {
        return Optional.ofNullable(running.get(pod.key()));
    }

    /** The pending pods that no node takes today. They will take a new node before any evicted pod does. */
    List<PodInfo> waiting() {
        return waiting;
    }

    Vector<NotEvaluated> notEvaluated() {
        return Vector.ofAll(notEvaluated).sortBy(doubt -> doubt.pod().key());
    }

    Vector<String> warnings() {
        Vector<String> warnings = Vector.ofAll(cluster.warnings())
                .appendAll(groups.warnings())
                .appendAll(
                        NotEvaluated.partialDumpWarning(notEvaluated()).stream().toList());
        Vector<PricedNode> unpriced = nodes.filter(node -> node.pricePerHour().isEmpty());
        if (!unpriced.isEmpty()) {
            warnings = warnings.append("the costs leave out " + Phrases.count(unpriced.size(), "node")
                    + " without a known price: " + Phrases.some(unpriced.toJavaStream()));
        }
        return waiting.isEmpty()
                ? warnings
                : warnings.append("no node is added for the " + Phrases.count(waiting.size(), "pending pod")
                        + " that today's nodes cannot take; stowage plan says what that would cost");
    }
}
