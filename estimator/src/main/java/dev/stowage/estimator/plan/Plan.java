package dev.stowage.estimator.plan;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.GroupEstimate;
import dev.stowage.estimator.NewNode;
import dev.stowage.estimator.Unplaced;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.NodeGroups;
import dev.stowage.simulator.NotEvaluated;
import dev.stowage.snapshot.input.Cluster;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.Lazy;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The answer to "which groups should grow, and by how much?". Get one from a {@link Planner}. Immutable. */
public final class Plan {
    static final Plan EMPTY = new Plan(Growth.NONE, Vector.empty(), Lazy.of(Vector::empty), Vector.empty());

    /** What the check against the scheduler adds: who preempts, and the nodes that a packing alone would need. */
    record Checked(Vector<Preemption> preemptions, Vector<NewNode> packedNodes) {}

    private final Growth growth;
    private final Checked checked;
    private final Vector<ScaleUp> scaleUps;
    private final Vector<Assignment> fitOnExisting;
    private final Vector<String> upcomingNodes;
    private final Lazy<Vector<GroupEstimate>> alone;
    private final Vector<PodInfo> gated;
    private final Vector<String> warnings;

    /** The growth accounts for every pod that asks for a place. */
    Plan(Growth growth, Vector<String> upcomingNodes, Lazy<Vector<GroupEstimate>> alone, Vector<String> warnings) {
        this(growth, new Checked(Vector.empty(), growth.newNodes()), upcomingNodes, alone, Vector.empty(), warnings);
    }

    private Plan(
            Growth growth,
            Checked checked,
            Vector<String> upcomingNodes,
            Lazy<Vector<GroupEstimate>> alone,
            Vector<PodInfo> gated,
            Vector<String> warnings) {
        this.growth = growth;
        this.checked = checked;
        this.upcomingNodes = upcomingNodes;
        this.alone = alone;
        this.gated = gated;
        this.warnings = warnings;
        Map<NodeGroup, List<NewNode>> byGroup = growth.newNodes()
                .toJavaStream()
                .collect(Collectors.groupingBy(node -> node.offering().group()));
        scaleUps = Vector.ofAll(byGroup.entrySet())
                .map(nodes -> new ScaleUp(nodes.getKey(), Vector.ofAll(nodes.getValue())))
                .sortBy(scaleUp -> scaleUp.group().name());
        Set<String> added = growth.newNodes().map(NewNode::name).toJavaSet();
        fitOnExisting = growth.placements().filter(placement -> !added.contains(placement.node()));
    }

    /** This plan with what only the whole input knows. */
    Plan about(Cluster cluster, NodeGroups groups) {
        return new Plan(
                growth,
                checked,
                upcomingNodes,
                alone,
                Vector.ofAll(cluster.gatedPods()),
                Vector.ofAll(cluster.warnings()).appendAll(groups.warnings()).appendAll(warnings));
    }

    /** This packed plan, with what the scheduler makes of its pods in place of the packing. */
    Plan replacedBy(Growth scheduled, Checked check, Vector<String> newWarnings) {
        return new Plan(scheduled, check, upcomingNodes, alone, gated, newWarnings);
    }

    Growth growth() {
        return growth;
    }

    /** By group name. */
    public Vector<ScaleUp> scaleUps() {
        return scaleUps;
    }

    /** How many nodes are added in all. */
    public int nodes() {
        return growth.newNodes().size();
    }

    /** In how many steps the nodes are added: see {@link NewNode#wave}. Zero without new nodes. */
    public int waves() {
        return growth.newNodes().map(NewNode::wave).max().getOrElse(0);
    }

    /** To compare with: the nodes that would do if pods landed where they are packed. */
    public Vector<NewNode> packedNodes() {
        return checked.packedNodes();
    }

    /** In the order in which they happen. The replacements of their victims are placed or unplaced like pending pods. */
    public Vector<Preemption> preemptions() {
        return checked.preemptions();
    }

    /** Empty if a node to add has no price. */
    public Optional<BigDecimal> costPerHour() {
        return NewNode.costPerHour(growth.newNodes());
    }

    /** No nodes that hold the pods on the new nodes cost less in an hour. Only with the tight strategy, and if all offerings have prices. */
    public Optional<BigDecimal> costLowerBound() {
        return growth.costLowerBound();
    }

    /** The pods that go to a node which exists or is on its way. */
    public Vector<Assignment> fitOnExisting() {
        return fitOnExisting;
    }

    /**
     * On old nodes and new, in an order in which each passes the filters: wave by wave, and once its victims are gone.
     * They are one of the outcomes that the scheduler may have. In a packed plan a node comes just before its first pod.
     */
    public Vector<Assignment> placements() {
        return growth.placements();
    }

    public Vector<Unplaced> unplaced() {
        return growth.unplaced();
    }

    /** The members that are still starting, and were counted as what they will be. */
    public Vector<String> upcomingNodes() {
        return upcomingNodes;
    }

    /**
     * To compare with: what each group would need by first-fit if it were the only one. It is worked out on the first
     * call, and is empty unless some pod asks for a new node and there are from 2 to 32 groups.
     */
    public Vector<GroupEstimate> alone() {
        return alone.get();
    }

    /** The pods that a scheduling gate holds back, which ask for no node. */
    public Vector<PodInfo> gated() {
        return gated;
    }

    public Vector<NotEvaluated> notEvaluated() {
        return growth.notEvaluated();
    }

    public Vector<String> warnings() {
        return warnings;
    }
}
