package dev.stowage.estimator.internal.optimize;

import dev.stowage.estimator.Assignment;
import dev.stowage.estimator.groups.NodeGroup;
import dev.stowage.estimator.groups.Offering;
import dev.stowage.estimator.internal.CoreEquivalents;
import dev.stowage.estimator.internal.drain.Cordon;
import dev.stowage.estimator.internal.optimize.PodSums.NodesOfType;
import dev.stowage.estimator.internal.optimize.Replacement.Purchase;
import dev.stowage.snapshot.ClusterSnapshot;
import dev.stowage.snapshot.model.Labels;
import dev.stowage.snapshot.model.NodeInfo;
import dev.stowage.snapshot.model.NodeRules;
import dev.stowage.snapshot.model.PodInfo;
import io.vavr.collection.Vector;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.Set;

/**
 * Nodes to buy when the scheduler misses a packing. It levels all nodes, whatever a packing meant them for, and the last
 * large pod needs a gap on one of them. So these nodes are of one type, and each has such a gap on top of its share,
 * which favours large ones.
 */
final class EvenNodes {
    private static final Vector<Double> GAPS = Vector.of(0.25, 0.5, 1.0, 2.0, 4.0);

    /** What the packing buys from other groups than the chosen ones, which stays as it is. */
    private final Vector<Purchase> others;

    private final PodSums sums;
    private final Vector<NodeInfo> existing;
    private final Vector<Optional<String>> zones;
    private final int fewestNodes;

    /**
     * What to try in place of a packing's purchases, the cheapest first: nodes of its main group beside what it buys from
     * others, or nodes of any one group for all the pods.
     */
    static Vector<Vector<Offering>> inPlaceOf(
            Replacement packed, Baseline baseline, AllowedOfferings allowed, ClusterSnapshot snapshot) {
        Vector<NodeGroup> groups = allowed.inPlaceOf(packed.leaving());
        String main = packed.bought()
                .maxBy(Purchase::price)
                .map(Purchase::group)
                .getOrElse(() -> baseline.groupOf(packed.leaving().head()))
                .name();
        return Vector.of(groups.filter(group -> group.name().equals(main)), groups)
                .distinct()
                .map(some -> new EvenNodes(packed, some, baseline, allowed, snapshot))
                .flatMap(even -> GAPS.flatMap(gap -> even.withGap(gap).stream().toList()))
                .distinct()
                .sortBy(offerings -> offerings
                        .map(offering -> offering.pricePerHour().orElseThrow())
                        .fold(BigDecimal.ZERO, BigDecimal::add));
    }

    private EvenNodes(
            Replacement packed,
            Vector<NodeGroup> groups,
            Baseline baseline,
            AllowedOfferings allowed,
            ClusterSnapshot snapshot) {
        Vector<String> leaving = packed.leaving();
        Vector<String> names = groups.map(NodeGroup::name);
        others = packed.bought()
                .filter(purchase -> !names.contains(purchase.group().name()));
        Set<String> elsewhere = others.map(Purchase::name).toJavaSet();
        Vector<Assignment> seats = packed.packing().filter(seat -> !elsewhere.contains(seat.node()));
        sums = new PodSums(seats.map(Assignment::pod), groups.flatMap(NodeGroup::offerings));

        Set<String> gone = leaving.toJavaSet();
        NodeRules usual = usualRules(sums.pods());
        existing = Vector.ofAll(snapshot.listNodeInfos())
                .filter(node -> Cordon.isOpen(node) && !node.spec().unschedulable() && !gone.contains(node.name()))
                .filter(node -> usual.selects(node.spec()) && usual.tolerates(node.spec()))
                .filter(allowed.suitsPodsOf(leaving));
        zones = leaving.map(name -> baseline.node(name).zone());
        Vector<PodInfo> onNewNodes = seats.filter(
                        seat -> snapshot.getNodeInfo(seat.node()).isEmpty())
                .map(Assignment::pod);
        fewestNodes = Math.max(
                mostThatKeepApart(onNewNodes),
                sums.pods().exists(EvenNodes::mindsItsZone) ? zones.distinct().size() : 1);
    }

    /** The node rules of the greatest part of the requests. */
    private static NodeRules usualRules(Vector<PodInfo> pods) {
        return pods.groupBy(pod -> pod.shape().nodeRules())
                .maxBy(alike -> alike._2
                        .map(pod -> CoreEquivalents.of(pod.shape().requests(), 0))
                        .sum()
                        .doubleValue())
                .map(alike -> alike._1)
                .getOrElse(NodeRules.NONE);
    }

    /** The most replicas of one workload that need a node each. */
    private static int mostThatKeepApart(Vector<PodInfo> pods) {
        return pods.filter(pod -> !pod.shape().hostPorts().isEmpty()
                        || pod.shape().podRules().antiAffinity().stream()
                                .anyMatch(term -> term.topologyKey().equals(Labels.HOSTNAME)))
                .groupBy(PodInfo::labels)
                .values()
                .map(Vector::size)
                .fold(0, Math::max);
    }

    private static boolean mindsItsZone(PodInfo pod) {
        return !pod.volumes().isEmpty() || pod.shape().podRules().hasHardSpread();
    }

    /** The cheapest such nodes with a gap of so many times the largest pod, and the other groups' purchases. */
    private Optional<Vector<Offering>> withGap(double gap) {
        double onExisting = existing.toJavaStream()
                .mapToDouble(node -> sums.shareOn(node.spec().allocatable(), node.requested(), gap))
                .sum();
        return sums.choices(Math.max(0, 1 - onExisting), gap, fewestNodes)
                .headOption()
                .map(cheapest -> others.map(Purchase::offering).appendAll(overTheZones(cheapest)))
                .toJavaOptional();
    }

    /** One node for each zone that is left, and then in their proportions, which keeps spreads and volumes as they are. */
    private Vector<Offering> overTheZones(NodesOfType nodes) {
        Vector<Optional<String>> turns =
                zones.distinct().appendAll(zones.distinct().foldLeft(zones, Vector::remove));
        return Vector.range(0, (int) nodes.count())
                .map(i -> nodes.inZones()
                        .find(offering -> offering.zone().equals(turns.get(i % turns.size())))
                        .getOrElse(nodes.inZones().head()));
    }
}
